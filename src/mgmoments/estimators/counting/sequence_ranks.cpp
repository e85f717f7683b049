#include "mgmoments/estimators/counting/sequence_ranks.hpp"

#include <algorithm>

namespace mgmoments::estimators {

std::optional<SequenceRanks> SequenceRanks::under(Classes top, std::uint64_t limit) {
  SequenceRanks ranks;
  std::size_t position = node_count(top);
  std::size_t tall_enough = position;
  ranks.starts_ = {0, 0};
  for (const auto& [degree, size, in_degree] : top) {
    while (static_cast<Degree>(ranks.starts_.size()) <= degree + 1) {
      ranks.starts_.push_back(ranks.starts_.back() + tall_enough + 1);
    }
    tall_enough -= size;
  }
  ranks.sums_.resize(ranks.starts_.back());

  std::vector<std::uint64_t> later{1};  // [v]: fillings of the later positions with degrees <= v
  std::vector<std::uint64_t> here;
  for (const auto& [degree, size, in_degree] : top) {
    for (std::size_t node = 0; node < size; ++node) {
      --position;
      here.assign(1, 1);
      for (std::size_t value = 1; value <= static_cast<std::size_t>(degree); ++value) {
        std::uint64_t* sum = &ranks.sums_[ranks.starts_[value] + position];
        sum[0] = sum[1] + here.back();
        here.push_back(here.back() + later[std::min(value, later.size() - 1)]);
        if (here.back() > limit) return std::nullopt;
      }
      later.swap(here);
    }
  }
  return ranks;
}

}  // namespace mgmoments::estimators
