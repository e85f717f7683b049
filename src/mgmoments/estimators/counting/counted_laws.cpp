#include "mgmoments/estimators/counting/counted_laws.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <utility>

namespace mgmoments::estimators {

PartEstimate CountedLaws::estimate(std::optional<Count> graphs) const {
  const ClassMatrix zeros = part_.pairs().tabulate([](std::size_t, std::size_t) { return 0.0; });
  Moments moments{zeros, zeros, zeros, {}};
  auto tails = part_.pairs().table(std::vector<double>());
  part_.pairs().for_each([&](std::size_t a, std::size_t b) {
    if (!part_.is_free(a, b)) return;
    const std::vector<Count>& law = laws_(a, b);
    Count all;
    for (const Count& with_weight : law) all += with_weight;
    std::vector<double>& tail = tails(a, b);
    tail.resize(law.size() - 1);
    double above = 0;
    for (std::size_t weight = tail.size(); weight > 0; --weight) {
      above += law[weight] / all;
      tail[weight - 1] = std::clamp(above, std::numeric_limits<double>::min(), 1.0);
      moments.omega(a, b) += tail[weight - 1];
    }
    double variance = 0;
    for (std::size_t weight = 0; weight < law.size(); ++weight) {
      const double deviation = static_cast<double>(weight) - moments.omega(a, b);
      variance += law[weight] / all * deviation * deviation;
    }
    moments.chi(a, b) = tail.at(0);
    moments.sigma(a, b) = std::sqrt(variance);
  });
  return {std::move(moments), listed_tails(std::move(tails)), true, graphs};
}

TailFunction listed_tails(PairTable<std::vector<double>> tails) {
  return [shared = std::make_shared<const decltype(tails)>(std::move(tails))](
             std::size_t a, std::size_t b, Degree weight) {
    const std::vector<double>& tail = (*shared)(a, b);
    const auto index = static_cast<std::size_t>(weight - 1);
    return index < tail.size() ? tail[index] : 0.0;
  };
}

}  // namespace mgmoments::estimators
