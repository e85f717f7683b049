#include "mgmoments/samplers/statistics/cell_correlation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>

#include "mgmoments/core/parallel.hpp"

namespace mgmoments::samplers {
namespace {

/// The mean squared correlation of some cells, from products of groups, which are far fewer.
class SquaredCorrelation {
 public:
  void add(std::span<const double> means, double weight) {
    groups_ = std::min(means.size(), kMostGroups);
    const double centre =
        std::accumulate(means.data(), means.data() + groups_, 0.0) / static_cast<double>(groups_);
    Groups offsets{};
    for (std::size_t group = 0; group < groups_; ++group) offsets[group] = means[group] - centre;
    const double square = std::inner_product(offsets.begin(), offsets.end(), offsets.begin(), 0.0);
    if (!(square > 0)) return;
    total_ += weight;
    for (std::size_t row = 0; row < groups_; ++row) {
      const double factor = weight * offsets[row] / square;
      for (std::size_t column = 0; column < kMostGroups; ++column) {
        products_[row][column] += factor * offsets[column];
      }
    }
  }

  void add(const SquaredCorrelation& other) {
    groups_ = std::max(groups_, other.groups_);
    total_ += other.total_;
    for (std::size_t row = 0; row < groups_; ++row) {
      std::ranges::transform(products_[row], other.products_[row], products_[row].begin(),
                             std::plus());
    }
  }

  /// Less what chance alone gives so few groups. 1 if they cannot tell.
  double mean() const {
    if (total_ == 0 || groups_ < 8) return 1;
    double sum = 0;
    for (const Groups& row : products_) {
      sum = std::inner_product(row.begin(), row.end(), row.begin(), sum);
    }
    const double chance = 1 / static_cast<double>(groups_ - 1);
    return (sum / (total_ * total_) - chance) / (1 - chance);
  }

 private:
  static constexpr std::size_t kMostGroups = 32;
  using Groups = std::array<double, kMostGroups>;

  std::array<Groups, kMostGroups> products_{};
  std::size_t groups_ = 0;
  double total_ = 0;
};

/// Over a systematic sample of the cells by `share`, so that a large table costs no more.
template <typename Share>
double squared_correlation(const ClassPairs& pairs, const GroupMeans& groups, const Share& share) {
  constexpr double kPicks = 4096;
  constexpr std::size_t kParts = 16;
  const auto for_each_in_part = [&](std::size_t part, const auto& visit) {
    for (std::size_t a = part; a < pairs.layout().side; a += kParts)
      pairs.for_each_in_row(a, visit);
  };
  std::array<double, kParts + 1> before{};
  share_out(kParts, [&](std::size_t part) {
    double sum = 0;
    for_each_in_part(part, [&](std::size_t a, std::size_t b) { sum += share(a, b); });
    before[part + 1] = sum;
  });
  std::partial_sum(before.begin(), before.end(), before.begin());
  const double picks_per_share = kPicks / before.back();
  if (!(picks_per_share > 0) || !std::isfinite(picks_per_share)) return 1;
  std::vector<SquaredCorrelation> parts(kParts);
  share_out(kParts, [&](std::size_t part) {
    double position = std::fmod(0.5 + picks_per_share * before[part], 1);
    for_each_in_part(part, [&](std::size_t a, std::size_t b) {
      position += picks_per_share * share(a, b);
      if (position < 1) return;
      const double picks = std::floor(position);
      position -= picks;
      parts[part].add(groups(a, b), picks);
    });
  });
  SquaredCorrelation correlation;
  for (const SquaredCorrelation& part : parts) correlation.add(part);
  return std::clamp(correlation.mean(), 1 / kPicks, 1.0);
}

}  // namespace

double independent_cells(const ClassPairs& pairs, const ClassMatrix& omega,
                         const ClassMatrix& omega_se, const GroupMeans& groups) {
  const auto in_sum_of = [&](const auto& term) {
    return squared_correlation(pairs, groups, [&](std::size_t a, std::size_t b) {
      if (!(omega(a, b) > 0)) return 0.0;
      return static_cast<double>(pairs.count(a, b)) * term(omega_se(a, b), omega(a, b));
    });
  };
  return 1 / std::max({in_sum_of([](double se, double value) { return se / value; }),
                       in_sum_of([](double se, double value) { return se * se / (value * value); }),
                       in_sum_of([](double se, double) { return se; })});
}

}  // namespace mgmoments::samplers
