#include "mgmoments/estimators/solver/hub_coordinates.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>

namespace mgmoments::estimators {
namespace {

constexpr std::size_t kSpareGradientSteps = 200;

double inner(const std::vector<double>& x, const std::vector<double>& y) {
  return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
}

// Adds scale * entry(row) to `out` and returns entry(row) . x, in lanes that can be vectorised.
template <typename Entry>
double scatter_and_gather(const double* __restrict row, const double* __restrict x, double scale,
                          double* __restrict out, std::size_t length, Entry entry) {
  constexpr std::size_t kLanes = 4;
  std::array<double, kLanes> sums{};
  std::size_t b = 0;
  for (; b + kLanes <= length; b += kLanes) {
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      sums[lane] += entry(row[b + lane]) * x[b + lane];
      out[b + lane] += entry(row[b + lane]) * scale;
    }
  }
  double sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  for (; b < length; ++b) {
    sum += entry(row[b]) * x[b];
    out[b] += entry(row[b]) * scale;
  }
  return sum;
}

// For each class of the rest, the sum of entry(mean_ij) x_j over its partners j among the rest.
template <typename Entry>
std::vector<double> rest_product(const HubSplit& split, const ClassMatrix& means,
                                 const std::vector<double>& x, Entry entry) {
  const std::size_t count = split.rest.size();
  std::vector<double> weighted(count);
  for (std::size_t a = 0; a < count; ++a) weighted[a] = split.sizes[a] * x[a];
  std::vector<double> product(count);
  for (std::size_t a = 0; a < count; ++a) {
    product[a] =
        scatter_and_gather(&means(a, 0), weighted.data(), weighted[a], product.data(), a, entry);
    if (split.sizes[a] > 1) product[a] += (split.sizes[a] - 1) * entry(means(a, a)) * x[a];
  }
  return product;
}

std::vector<double> variance_product(const HubSplit& split, const ClassMatrix& means,
                                     const std::vector<double>& x) {
  return rest_product(split, means, x,
                      [law = split.part.law()](double mean) { return law.variance(mean); });
}

}  // namespace

HubSplit::HubSplit(const FreePart& whole)
    : part(whole),
      hub_class(part.classes.size() - 1),
      hub_degree(static_cast<double>(part.classes.back().degree)),
      rest(part.classes),
      rest_edges(static_cast<double>(edge_count(part.classes) - part.classes.back().degree)) {
  if (--rest.back().size == 0) rest.pop_back();
  for (const DegreeClass& entry : rest) {
    sizes.push_back(static_cast<double>(entry.size));
    degrees.push_back(static_cast<double>(entry.degree));
  }
}

HubSplit::HubSplit(const FreePart& whole, const ClassMatrix& means) : HubSplit(whole) {
  degrees = rest_product(*this, means, std::vector(rest.size(), 1.0), std::identity{});
  rest_edges = inner(sizes, degrees) / 2;
  hub_degree = 0;
  for (std::size_t a = 0; a < rest.size(); ++a) {
    degrees[a] += means(hub_class, a);
    hub_degree += sizes[a] * means(hub_class, a);
  }
}

Misfit::Misfit(const HubSplit& split, const ClassMatrix& means, std::span<const double> with_hub)
    : excess(rest_product(split, means, std::vector(split.rest.size(), 1.0), std::identity{})) {
  const auto count_in = [this](double relative_excess) {
    squares += relative_excess * relative_excess;
    largest = std::isnan(squares) ? squares : std::max(largest, std::abs(relative_excess));
  };
  double hub_excess = -split.hub_degree;
  double rest_excess = -split.rest_edges;
  double total_excess = 0;
  for (std::size_t a = 0; a < split.rest.size(); ++a) {
    const double degree = split.degrees[a];
    const double row_excess = excess[a] + with_hub[a] - degree;
    hub_excess += split.sizes[a] * with_hub[a];
    rest_excess += split.sizes[a] * excess[a] / 2;
    excess[a] = split.sizes[a] * row_excess;
    total_excess += excess[a];
    count_in(row_excess / degree);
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
    const double within = size > 1 ? (size - 1) * law.variance(means(a, a)) : 0;
    with_hub_.push_back(law.variance(with_hub[a]));
    diagonal_.push_back(size * (with_hub_[a] + rest_sums_[a] + within));
    hub_variance_ += size * with_hub_[a];
  }
  diagonal_.push_back(inner(split.sizes, rest_sums_) / 2);
}

std::vector<double> DegreeCovariance::times(const std::vector<double>& x) const {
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
  if (split_.part.two_sided) {
    std::transform(residual.begin(), residual.end() - 1, diagonal_.begin(), result.begin(),
                   std::divides{});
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
