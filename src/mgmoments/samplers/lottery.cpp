#include "mgmoments/samplers/lottery.hpp"

#include <numeric>

namespace mgmoments::samplers {

Lottery::Lottery(const std::vector<double>& weights) {
  constexpr double kTicketsPerItem = 12;
  const double tickets_per_weight = kTicketsPerItem * static_cast<double>(weights.size()) /
                                    std::accumulate(weights.begin(), weights.end(), 0.0);
  for (std::size_t item = 0; item < weights.size(); ++item) {
    tickets_.push_back(1 + static_cast<std::uint32_t>(weights[item] * tickets_per_weight));
    table_.insert(table_.end(), tickets_.back(), static_cast<std::uint16_t>(item));
  }
}

}  // namespace mgmoments::samplers
