#include "mgmoments/estimators/solver/hub_coordinates.hpp"

#include <array>
#include <numeric>
#include <utility>

namespace mgmoments::estimators {
namespace {

constexpr int kMaxGradientSteps = 200;

double inner(const std::vector<double>& x, const std::vector<double>& y) {
  return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
}

// Adds scale * row to `out` and returns row . x, in four lanes that the compiler can vectorise.
double scatter_and_gather(const double* __restrict row, const double* __restrict x, double scale,
                          double* __restrict out, std::size_t length) {
  constexpr std::size_t kLanes = 4;
  std::array<double, kLanes> sums{};
  std::size_t b = 0;
  for (; b + kLanes <= length; b += kLanes) {
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      sums[lane] += row[b + lane] * x[b + lane];
      out[b + lane] += row[b + lane] * scale;
    }
  }
  double sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  for (; b < length; ++b) {
    sum += row[b] * x[b];
    out[b] += row[b] * scale;
  }
  return sum;
}

}  // namespace

HubSplit::HubSplit(Classes classes)
    : hub_class(classes.size() - 1),
      hub_degree(static_cast<double>(classes.back().degree)),
      rest(classes.begin(), classes.end()),
      rest_edges(static_cast<double>(edge_count(classes) - classes.back().degree)) {
  if (--rest.back().size == 0) rest.pop_back();
  for (const DegreeClass& entry : rest) sizes.push_back(static_cast<double>(entry.size));
}

std::vector<double> rest_product(const HubSplit& split, const ClassMatrix& matrix,
                                 const std::vector<double>& x) {
  const std::size_t count = split.rest.size();
  std::vector<double> weighted(count);
  for (std::size_t a = 0; a < count; ++a) weighted[a] = split.sizes[a] * x[a];
  std::vector<double> product(count);
  for (std::size_t a = 0; a < count; ++a) {
    product[a] = scatter_and_gather(&matrix(a, 0), weighted.data(), weighted[a], product.data(), a);
    if (split.sizes[a] > 1) product[a] += (split.sizes[a] - 1) * matrix(a, a) * x[a];
  }
  return product;
}

DegreeCovariance::DegreeCovariance(const HubSplit& split, const ClassMatrix& variances,
                                   std::vector<double> with_hub)
    : split_(split),
      variances_(variances),
      with_hub_(std::move(with_hub)),
      rest_sums_(rest_product(split, variances, std::vector(split.rest.size(), 1.0))) {
  for (std::size_t a = 0; a < split.rest.size(); ++a) {
    const double size = split.sizes[a];
    const double within = size > 1 ? (size - 1) * variances(a, a) : 0;
    diagonal_.push_back(size * (with_hub_[a] + rest_sums_[a] + within));
    hub_variance_ += size * with_hub_[a];
  }
  diagonal_.push_back(inner(split.sizes, rest_sums_) / 2);
}

std::vector<double> DegreeCovariance::times(const std::vector<double>& x) const {
  std::vector<double> product = rest_product(split_, variances_, x);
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
  const double along_hub =
      std::accumulate(residual.begin(), residual.end() - 1, -2 * residual.back()) / hub_variance_;
  std::vector<double> result(residual.size());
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
  for (int step = 0; step < kMaxGradientSteps && norm > goal; ++step) {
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
