#include "mgmoments/estimators/rare/marked_chain.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace mgmoments::estimators {
namespace {

constexpr std::size_t kWarmUpTradesOfNode = 200;
constexpr double kNanosecondsOfStep = 80;
constexpr double kNanosecondsOfNeighbour = 9;
constexpr double kNanosecondsOfWord = 3;

}  // namespace

MarkedChain::MarkedChain(const FreePart& part, std::span<const Edge> graph, bool of_gaps)
    : part_(part),
      words_((node_count(part.classes) + 63) / 64),
      bits_(node_count(part.classes) * words_),
      random_(1, of_gaps ? 1 : 0, Purpose::kMoves) {
  for (std::size_t a = 0; a < part.classes.size(); ++a) {
    firsts_.push_back(class_of_.size());
    class_of_.insert(class_of_.end(), part.classes[a].size, a);
  }
  const std::size_t nodes = class_of_.size();
  for (std::size_t i = 0; i < nodes; ++i) {
    const std::size_t twin = part.twin_of(class_of_[i]);
    barred_.push_back(twin == FreePart::kNoTwin ? i : firsts_[twin] + i - firsts_[class_of_[i]]);
  }
  for (const Edge& edge : graph) toggle(edge.source, edge.target);
  for (std::size_t i = 0; of_gaps && i < nodes; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (may_meet(i, j)) toggle(i, j);
    }
  }
  for (std::size_t trade = 0; trade < kWarmUpTradesOfNode * nodes; ++trade) {
    const std::size_t i = trade % nodes;
    const std::size_t to = nearby_class(class_of_[i]);
    if (to == part.classes.size()) continue;
    const std::size_t k = any_node(to);
    deal(i, k, list_unshared(i, k).first);
  }
  do {
    moving_ = random_.below(nodes);
    staying_ = random_.below(nodes);
  } while (!has(moving_, staying_) || !part.is_free(class_of_[moving_], class_of_[staying_]));
}

MarkedChain::Offer MarkedChain::step(const ClassMatrix& guess) {
  if (random_() >> 63 != 0) std::swap(moving_, staying_);
  const std::size_t from = class_of_[moving_];
  Offer offer{from, nearby_class(from), class_of_[staying_], 0, kNanosecondsOfStep / 2};
  if (offer.to == part_.classes.size()) return offer;
  const std::size_t i = moving_;
  const std::size_t k = any_node(offer.to);
  Split split = list_unshared(i, k);
  offer.nanoseconds = kNanosecondsOfStep + kNanosecondsOfWord * static_cast<double>(words_) +
                      kNanosecondsOfNeighbour * static_cast<double>(unshared_.size());
  const bool is_shared = has(k, staying_);
  const double there = may_meet(k, staying_) ? either_way(guess, offer.to, offer.other) : 0;
  if (there > 0) {
    // The deals that give either node the marked neighbour are in proportion to its share.
    const double goes =
        either_way(guess, from, offer.other) * static_cast<double>(is_shared ? 1 : split.second);
    offer.chance = goes / (goes + there * static_cast<double>(is_shared ? 1 : split.first));
  }
  if (static_cast<double>(random_() >> 11) * 0x1p-53 < offer.chance) moving_ = k;
  if (std::erase(unshared_, staying_) > 0) {
    if (moving_ == i) {
      --split.first;
    } else {
      toggle(i, staying_);
      toggle(k, staying_);
    }
  }
  deal(i, k, split.first);
  return offer;
}

void MarkedChain::toggle(std::size_t i, std::size_t j, bool really) {
  bits_[i * words_ + j / 64] ^= std::uint64_t{really} << (j % 64);
  bits_[j * words_ + i / 64] ^= std::uint64_t{really} << (i % 64);
}

bool MarkedChain::may_meet(std::size_t i, std::size_t j) const {
  return barred_[i] != j &&
         (!part_.has_sides() || (class_of_[i] < part_.columns) != (class_of_[j] < part_.columns));
}

// Each class is as likely from another as that one is from it.
std::size_t MarkedChain::nearby_class(std::size_t a) {
  constexpr std::array<int, 15> kOffsets{0, 1, -1, 1, -1, 1, -1, 1, -1, 2, -2, 2, -2, 3, -3};
  const std::size_t first = a < part_.columns ? 0 : part_.columns;
  const std::size_t end = a < part_.columns ? part_.columns : part_.classes.size();
  const std::uint64_t pick = random_() >> 60;
  if (pick == kOffsets.size()) return first + random_.below(end - first);
  const std::size_t near = a + static_cast<std::size_t>(kOffsets.at(pick));
  return near >= first && near < end ? near : part_.classes.size();
}

MarkedChain::Split MarkedChain::list_unshared(std::size_t i, std::size_t k) {
  unshared_.clear();
  std::size_t of_first = 0;
  for (std::size_t word = 0; word < words_; ++word) {
    const std::uint64_t own = bits_[i * words_ + word];
    for (std::uint64_t left = own ^ bits_[k * words_ + word]; left != 0; left &= left - 1) {
      const int bit = std::countr_zero(left);
      const std::size_t j = 64 * word + static_cast<std::size_t>(bit);
      if (j == barred_[i] || j == barred_[k]) continue;
      unshared_.push_back(j);
      of_first += own >> bit & 1;
    }
  }
  return {of_first, unshared_.size() - of_first};
}

void MarkedChain::deal(std::size_t i, std::size_t k, std::size_t for_first) {
  const std::size_t all = unshared_.size();
  if (2 * for_first > all) {
    std::swap(i, k);
    for_first = all - for_first;
  }
  for (std::size_t dealt = 0; dealt < for_first; ++dealt) {
    std::swap(unshared_[dealt], unshared_[dealt + random_.below(all - dealt)]);
  }
  // With no branch, which would be a coin's toss.
  for (std::size_t dealt = 0; dealt < all; ++dealt) {
    const std::size_t j = unshared_[dealt];
    const bool moves = has(i, j) != (dealt < for_first);
    toggle(i, j, moves);
    toggle(k, j, moves);
  }
}

}  // namespace mgmoments::estimators
