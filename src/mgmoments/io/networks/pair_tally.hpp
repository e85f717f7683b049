#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "mgmoments/core/degrees.hpp"

namespace mgmoments::io {

inline constexpr std::size_t kMaxPairs = 1'000'000'000;

/// What a file lists between two nodes, low <= high: [0] from low to high, and [1] back.
struct PairSums {
  NodeId low = 0;
  NodeId high = 0;
  std::array<double, 2> edges{};
  std::array<double, 2> arcs{};
};

/// Sums weights by pair and direction, in memory that follows the distinct pairs. Pairs are kept
/// in buckets by their lower node, so that each sort works within the cache.
class PairTally {
 public:
  void add(NodeId source, NodeId target, double weight, bool directed) {
    const NodeId low = source < target ? source : target;
    const NodeId high = source ^ target ^ low;
    if (low >> kLowBits >= buckets_.size()) buckets_.resize((low >> kLowBits) + 1);
    Bucket& bucket = buckets_[low >> kLowBits];
    if (bucket.entries.size() == bucket.entries.capacity()) make_room(bucket);
    const std::uint64_t pair = std::uint64_t{low & kLowMask} << kNodeBits | high;
    bucket.entries.push_back({pair << 2 | (directed ? 2U : 0U) | (source > target), weight});
    // There are more buckets than the processor follows streams.
    const std::size_t ahead = std::min(bucket.entries.size() + 4, bucket.entries.capacity());
    __builtin_prefetch(bucket.entries.data() + ahead, 1);
  }

  /// Ends the adding.
  void settle();

  /// A bound on the number of distinct pairs, once settled.
  std::size_t size() const { return settled_; }
  bool empty() const { return buckets_.empty(); }

  /// Lowers every settled sum to 1.
  void flatten() {
    for (Bucket& bucket : buckets_) {
      for (Entry& entry : bucket.entries) entry.weight = 1;
    }
  }

  /// Tests the settled pairs in ascending order, and stops soon after one fails.
  template <typename Test>
  bool all_of(Test test) const {
    bool passed = true;
    const auto visit = [&](const PairSums& pair) { passed = passed && test(pair); };
    for (std::size_t at = 0; passed && at < buckets_.size(); ++at) visit_bucket(at, visit);
    return passed;
  }

  /// Visits the settled pairs in ascending order.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (std::size_t index = 0; index < buckets_.size(); ++index) visit_bucket(index, visit);
  }

  /// The same, and frees them as it goes.
  template <typename Visit>
  void consume(Visit visit) {
    for (std::size_t index = 0; index < buckets_.size(); ++index) {
      visit_bucket(index, visit);
      buckets_[index] = {};
    }
  }

 private:
  static constexpr int kLowBits = 10;
  static constexpr NodeId kLowMask = (1U << kLowBits) - 1;
  static constexpr int kNodeBits = 27;
  static_assert(kMaxNodes <= std::size_t{1} << kNodeBits);

  struct Entry {
    std::uint64_t key;
    double weight;
  };
  struct Bucket {
    std::vector<Entry> entries;
    std::size_t settled = 0;  ///< the first entries are sorted and distinct
  };

  template <typename Visit>
  void visit_bucket(std::size_t index, Visit& visit) const {
    const std::vector<Entry>& entries = buckets_[index].entries;
    for (std::size_t at = 0; at < entries.size();) {
      const std::uint64_t pair = entries[at].key >> 2;
      PairSums sums{static_cast<NodeId>(index << kLowBits | pair >> kNodeBits),
                    static_cast<NodeId>(pair & ((1U << kNodeBits) - 1))};
      for (; at < entries.size() && entries[at].key >> 2 == pair; ++at) {
        (entries[at].key & 2 ? sums.arcs : sums.edges)[entries[at].key & 1] = entries[at].weight;
      }
      visit(sums);
    }
  }

  void make_room(Bucket& bucket);
  void settle(Bucket& bucket);

  std::vector<Bucket> buckets_;
  std::vector<Entry> pending_;
  std::vector<Entry> scratch_;
  std::size_t settled_ = 0;
};

}  // namespace mgmoments::io
