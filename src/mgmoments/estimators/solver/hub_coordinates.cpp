#include "mgmoments/estimators/solver/hub_coordinates.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>

#include "mgmoments/core/parallel.hpp"

namespace mgmoments::estimators {
namespace {

constexpr std::size_t kSpareGradientSteps = 200;

double inner(const std::vector<double>& x, const std::vector<double>& y) {
  return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
}

// Adds scale * entry(row, level + levels) to `out` and returns that entry . x, in lanes that can be
// vectorised.
template <typename Entry>
double scatter_and_gather(const double* __restrict row, const double* __restrict x, double scale,
                          const double* __restrict levels, double level, double* __restrict out,
                          std::size_t length, Entry entry) {
  constexpr std::size_t kLanes = 4;
  std::array<double, kLanes> sums{};
  std::size_t b = 0;
  for (; b + kLanes <= length; b += kLanes) {
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const double value = entry(row[b + lane], level + levels[b + lane]);
      sums[lane] += value * x[b + lane];
      out[b + lane] += value * scale;
    }
  }
  double sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  for (; b < length; ++b) {
    const double value = entry(row[b], level + levels[b]);
    sum += value * x[b];
    out[b] += value * scale;
  }
  return sum;
}

// For each class of the rest, the sum of entry(mean_ij, level_i + level_j) x_j over its partners j
// among the rest.
template <typename Entry>
std::vector<double> rest_product(const HubSplit& split, const ClassMatrix& means,
                                 const std::vector<double>& x, const std::vector<double>& levels,
                                 Entry entry) {
  const FreePart& part = split.part;
  const std::size_t count = split.rest.size();
  std::vector<double> weighted(count);
  for (std::size_t a = 0; a < count; ++a) weighted[a] = split.sizes[a] * x[a];
  // In shares that follow from the table alone, so that threads do not change the rounding.
  constexpr std::size_t kMostShares = 32;
  const std::size_t cells_per_share = std::max<std::size_t>(50'000, 32 * count);
  std::vector<std::vector<double>> shares(
      std::clamp<std::size_t>(means.cells().size() / cells_per_share, 1, kMostShares));
  share_out(shares.size(), [&](std::size_t share) {
    std::vector<double>& product = shares[share];
    product.resize(count);
    for (std::size_t a = part.columns + share; a < count; a += shares.size()) {
      product[a] =
          scatter_and_gather(&means(a, 0), weighted.data(), weighted[a], levels.data(), levels[a],
                             product.data(), part.has_sides() ? part.columns : a, entry);
      if (const std::size_t twin = part.twin_of(a); twin != FreePart::kNoTwin) {
        const double gap = entry(means(a, twin), levels[a] + levels[twin]);
        product[a] -= gap * x[twin];
        product[twin] -= gap * x[a];
      } else if (!part.has_sides() && split.sizes[a] > 1) {
        product[a] += (split.sizes[a] - 1) * entry(means(a, a), 2 * levels[a]) * x[a];
      }
    }
  });
  for (const std::vector<double>& share : std::span(shares).subspan(1)) {
    std::ranges::transform(shares[0], share, shares[0].begin(), std::plus());
  }
  return std::move(shares[0]);
}

std::vector<double> sums_among_rest(const HubSplit& split, const ClassMatrix& means) {
  const std::vector ones(split.rest.size(), 1.0);
  return rest_product(split, means, ones, ones, [](double mean, double) { return mean; });
}

std::vector<double> variance_product(const HubSplit& split, const ClassMatrix& means,
                                     const std::vector<double>& x) {
  return rest_product(split, means, x, x,
                      [law = split.part.law()](double mean, double) { return law.variance(mean); });
}

}  // namespace

HubSplit::HubSplit(const FreePart& whole)
    : part(whole),
      has_hub(part.has_hub()),
      hub_class(part.classes.size() - (has_hub ? 1 : 0)),
      ends_with_hub(has_hub            ? 1
                    : part.has_sides() ? 0
                                       : 2),
      hub_degree(static_cast<double>(part.classes.back().degree)),
      rest(part.classes),
      rest_edges(static_cast<double>(edge_count(part.classes) - part.classes.back().degree)) {
  if (has_hub && --rest.back().size == 0) rest.pop_back();
  for (const DegreeClass& entry : rest) {
    sizes.push_back(static_cast<double>(entry.size));
    degrees.push_back(static_cast<double>(entry.degree));
  }
}

HubSplit::HubSplit(const FreePart& whole, const ClassMatrix& means) : HubSplit(whole) {
  degrees = sums_among_rest(*this, means);
  rest_edges = inner(sizes, degrees) / 2;
  hub_degree = 0;
  for (std::size_t a = 0; ends_with_hub > 0 && a < rest.size(); ++a) {
    degrees[a] += ends_with_hub * means(hub_class, a);
    hub_degree += sizes[a] * means(hub_class, a);
  }
}

Misfit::Misfit(const HubSplit& split, const ClassMatrix& means, std::span<const double> with_hub)
    : excess(sums_among_rest(split, means)) {
  const auto count_in = [this](double relative_excess) {
    squares += relative_excess * relative_excess;
    largest = std::isnan(squares) ? squares : std::max(largest, std::abs(relative_excess));
  };
  double hub_excess = -split.hub_degree;
  double rest_excess = -split.rest_edges;
  double total_excess = 0;
  for (std::size_t a = 0; a < split.rest.size(); ++a) {
    const double degree = split.degrees[a];
    const double row_excess = excess[a] + split.ends_with_hub * with_hub[a] - degree;
    hub_excess += split.sizes[a] * with_hub[a];
    rest_excess += split.sizes[a] * excess[a] / 2;
    excess[a] = split.sizes[a] * row_excess;
    total_excess += excess[a];
    count_in(row_excess / degree);
  }
  if (!split.has_hub) {
    excess.push_back(0);
    return;
  }
  // Either total follows from the other: trust the smaller, which has less rounding in it.
  if (split.hub_degree < split.rest_edges) rest_excess = (total_excess - hub_excess) / 2;
  excess.push_back(rest_excess);
  count_in(hub_excess / split.hub_degree);
  count_in(rest_excess / split.rest_edges);
}

DegreeCovariance::DegreeCovariance(const HubSplit& split, const ClassMatrix& means,
                                   std::span<const double> with_hub)
    : split_(split),
      means_(means),
      rest_sums_(variance_product(split, means, std::vector(split.rest.size(), 1.0))) {
  const EntryLaw law = split.part.law();
  for (std::size_t a = 0; a < split.rest.size(); ++a) {
    const double size = split.sizes[a];
    const double within =
        size > 1 && !split.part.has_sides() ? (size - 1) * law.variance(means(a, a)) : 0;
    with_hub_.push_back(split.ends_with_hub * split.ends_with_hub * law.variance(with_hub[a]));
    diagonal_.push_back(size * (with_hub_[a] + rest_sums_[a] + within));
    hub_variance_ += size * with_hub_[a];
  }
  diagonal_.push_back(inner(split.sizes, rest_sums_) / 2);
  find_star();
}

void DegreeCovariance::find_star() {
  const FreePart& part = split_.part;
  const auto edges = static_cast<double>(edge_count(part.classes));
  for (std::size_t a = part.columns; a < part.twins.size() && star_.empty(); ++a) {
    const std::size_t twin = part.twins[a];
    if (twin == FreePart::kNoTwin || part.classes[a].size > 1 ||
        split_.degrees[a] + split_.degrees[twin] < 0.9 * edges) {
      continue;
    }
    star_.assign(part.classes.size(), 1);
    star_.push_back(0);
    star_[a] = star_[twin] = -1;
    star_variance_ = inner(star_, times(star_));
  }
}

// No step changes the gap between the two sides' sums, which is rounding alone.
void DegreeCovariance::balance_sides(std::vector<double>& residual) const {
  const auto sign = [&](std::size_t a) { return a < split_.part.columns ? -1.0 : 1.0; };
  double gap = 0;
  double total = 0;
  for (std::size_t a = 0; a < split_.rest.size(); ++a) {
    gap += sign(a) * residual[a];
    total += diagonal_[a];
  }
  for (std::size_t a = 0; a < split_.rest.size(); ++a) {
    residual[a] -= sign(a) * diagonal_[a] * (gap / total);
  }
}

std::vector<double> DegreeCovariance::times(const std::vector<double>& x) const {
  if (!split_.has_hub) {
    // The two ends are added first, so that a heavy entry which stays put adds no rounding.
    std::vector<double> flows = rest_product(
        split_, means_, std::vector(x.size(), 1.0), x,
        [law = split_.part.law()](double mean, double both) { return law.variance(mean) * both; });
    for (std::size_t a = 0; a < flows.size(); ++a) {
      flows[a] = split_.sizes[a] * (flows[a] + with_hub_[a] * x[a]);
    }
    flows.push_back(0);
    return flows;
  }
  std::vector<double> product = variance_product(split_, means_, x);
  double all_pairs = 0;
  for (std::size_t a = 0; a < product.size(); ++a) {
    const double with_rest = product[a] + rest_sums_[a] * (x[a] + x.back());
    all_pairs += split_.sizes[a] * with_rest;
    product[a] = split_.sizes[a] * (with_rest + with_hub_[a] * x[a]);
  }
  product.push_back(all_pairs / 2);
  return product;
}

// Jacobi, plus the direction (1, ..., 1, -2) that moves the hub alone, which Jacobi would miss.
std::vector<double> DegreeCovariance::precondition(const std::vector<double>& residual) const {
  std::vector<double> result(residual.size());
  if (!split_.has_hub) {
    std::transform(residual.begin(), residual.end() - 1, diagonal_.begin(), result.begin(),
                   std::divides{});
    const double along_star = star_.empty() ? 0 : inner(star_, residual) / star_variance_;
    for (std::size_t a = 0; a < star_.size(); ++a) result[a] += along_star * star_[a];
    return result;
  }
  const double along_hub =
      std::accumulate(residual.begin(), residual.end() - 1, -2 * residual.back()) / hub_variance_;
  for (std::size_t a = 0; a < result.size(); ++a) {
    result[a] = residual[a] / diagonal_[a] + (a + 1 < result.size() ? 1 : -2) * along_hub;
  }
  return result;
}

std::vector<double> DegreeCovariance::solve(std::vector<double> right_side,
                                            double tolerance) const {
  std::vector<double>& residual = right_side;
  std::vector<double> solution(residual.size());
  if (split_.part.has_sides()) balance_sides(residual);
  std::vector<double> direction = precondition(residual);
  double norm = inner(residual, direction);
  const double goal = norm * tolerance * tolerance;
  for (std::size_t step = 0; step < solution.size() + kSpareGradientSteps && norm > goal; ++step) {
    const std::vector<double> image = times(direction);
    const double length = norm / inner(direction, image);
    for (std::size_t a = 0; a < solution.size(); ++a) {
      solution[a] += length * direction[a];
      residual[a] -= length * image[a];
    }
    if (split_.part.has_sides()) balance_sides(residual);
    const std::vector<double> steepest = precondition(residual);
    const double next_norm = inner(residual, steepest);
    for (std::size_t a = 0; a < solution.size(); ++a) {
      direction[a] = steepest[a] + next_norm / norm * direction[a];
    }
    norm = next_norm;
  }
  return solution;
}

}  // namespace mgmoments::estimators
