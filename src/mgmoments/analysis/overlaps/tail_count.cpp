#include "mgmoments/analysis/overlaps/tail_count.hpp"

#include <algorithm>
#include <cmath>

namespace mgmoments::analysis {
namespace {

constexpr double kHitsForPrecision = 400;
/// Of a two-sided 99% interval.
constexpr double kIntervalScore = 2.576;

/// Byar's approximation to a limit on the mean of a Poisson count.
double poisson_limit(double count, double score) {
  const double root = std::max(0.0, 1 - 1 / (9 * count) + score / (3 * std::sqrt(count)));
  return count * root * root * root;
}

}  // namespace

TailCount::TailCount(std::uint64_t hits, double squares, std::uint64_t samples,
                     std::uint64_t samples_per_draw)
    : hits_(static_cast<double>(hits)), samples_(static_cast<double>(samples)) {
  if (samples_per_draw == 1 || samples <= samples_per_draw || hits == 0 || hits == samples) return;
  const double draws = samples_ / static_cast<double>(samples_per_draw);
  const double variance = (squares - hits_ * hits_ / draws) * draws / (draws - 1);
  clumping_ = std::max(1.0, variance / (hits_ * (1 - hits_ / samples_)));
}

double TailCount::standard_error() const {
  const double share = (hits_ + 1) / (samples_ + 2);
  return std::sqrt(clumping_ * share * (1 - share) / samples_);
}

bool TailCount::is_precise() const {
  return hits_ >= kHitsForPrecision * clumping_;
}

double TailCount::least_p() const {
  if (is_precise()) return p();
  return hits_ == 0 ? 0 : poisson_limit(hits_ / clumping_, -kIntervalScore) * clumping_ / samples_;
}

double TailCount::most_p() const {
  if (is_precise()) return p();
  return std::min(1.0, poisson_limit(hits_ / clumping_ + 1, kIntervalScore) * clumping_ / samples_);
}

}  // namespace mgmoments::analysis
