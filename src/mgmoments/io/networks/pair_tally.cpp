#include "mgmoments/io/networks/pair_tally.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "mgmoments/core/error.hpp"

namespace mgmoments::io {
namespace {

/// Stable, so that a pair's weights are summed in the order of the file.
template <typename Entry>
void radix_sort_entries(std::vector<Entry>& entries, std::vector<Entry>& scratch) {
  constexpr int kDigitBits = 11;
  constexpr std::uint64_t kDigitMask = (1U << kDigitBits) - 1;
  std::uint64_t varying = 0;
  for (const Entry& entry : entries) varying |= entry.key ^ entries.front().key;
  scratch.resize(entries.size());
  while (varying != 0) {
    const int shift = std::countr_zero(varying);
    varying &= ~(kDigitMask << shift);
    std::array<std::size_t, kDigitMask + 2> next{};
    for (const Entry& entry : entries) ++next[(entry.key >> shift & kDigitMask) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    for (const Entry& entry : entries) scratch[next[entry.key >> shift & kDigitMask]++] = entry;
    entries.swap(scratch);
  }
}

}  // namespace

void PairTally::make_room(Bucket& bucket) {
  constexpr std::size_t kLeastToSettle = 4096;
  if (bucket.entries.size() >= kLeastToSettle) settle(bucket);
  bucket.entries.reserve(std::max<std::size_t>(16, 2 * bucket.entries.size()));
}

void PairTally::settle(Bucket& bucket) {
  std::vector<Entry>& entries = bucket.entries;
  const auto unsorted = entries.begin() + static_cast<std::ptrdiff_t>(bucket.settled);
  pending_.assign(unsorted, entries.end());
  radix_sort_entries(pending_, scratch_);
  scratch_.resize(entries.size());
  std::ranges::merge(entries.begin(), unsorted, pending_.begin(), pending_.end(), scratch_.begin(),
                     {}, &Entry::key, &Entry::key);
  std::size_t kept = 0;
  for (const Entry& entry : scratch_) {
    if (kept > 0 && entries[kept - 1].key == entry.key) {
      entries[kept - 1].weight += entry.weight;
    } else {
      entries[kept++] = entry;
    }
  }
  entries.resize(kept);
  settled_ += kept - bucket.settled;
  bucket.settled = kept;
  if (settled_ > kMaxPairs) {
    throw InputError("there are more distinct pairs than the limit of {}", kMaxPairs);
  }
}

void PairTally::settle() {
  for (Bucket& bucket : buckets_) settle(bucket);
}

}  // namespace mgmoments::io
