#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "mgmoments/runs/sample.hpp"

namespace mgmoments::test {

/// (estimate - truth) / se over many entries.
struct Scores {
  double count = 0;
  double sum = 0;
  double squares = 0;
  double largest = 0;

  /// An error of 0 claims that the degrees fix the entry, which must then be equal to the truth.
  void add(double estimate, double error, double truth, double truth_error = 0) {
    if (error == 0) {
      if (std::abs(estimate - truth) > 1e-11 * std::max(1.0, truth) + 6 * truth_error) {
        largest = std::numeric_limits<double>::infinity();
      }
      return;
    }
    const double score = (estimate - truth) / std::hypot(error, truth_error);
    count += 1;
    sum += score;
    squares += score * score;
    largest = std::isnan(score) ? std::numeric_limits<double>::infinity()
                                : std::max(largest, std::abs(score));
  }

  /// Every pair of classes for one moment.
  void add(const Result& result, ClassMatrix Moments::* moment, const Moments& truth,
           const Moments* truth_errors = nullptr) {
    result.space.pairs().for_each([&](std::size_t a, std::size_t b) {
      add((result.moments.*moment)(a, b), (result.sampling->standard_errors.*moment)(a, b),
          (truth.*moment)(a, b), truth_errors != nullptr ? (truth_errors->*moment)(a, b) : 0);
    });
  }

  void add(const Result& result, const Moments& truth, const Moments* truth_errors = nullptr) {
    for (const MomentField& field : kMomentFields) add(result, field.matrix, truth, truth_errors);
  }

  double root_mean_square() const { return std::sqrt(squares / count); }
};

/// Student's t with 31 degrees of freedom passes this about once in a million.
inline constexpr double kLargestScore = 6.1;

inline bool same_bits(const Result& first, const Result& second) {
  const auto same = [](const ClassMatrix& left, const ClassMatrix& right) {
    return std::ranges::equal(std::as_bytes(std::span(left.cells())),
                              std::as_bytes(std::span(right.cells())));
  };
  return std::ranges::all_of(kMomentFields, [&](const MomentField& field) {
    return same(first.moments.*field.matrix, second.moments.*field.matrix) &&
           same(first.sampling->standard_errors.*field.matrix,
                second.sampling->standard_errors.*field.matrix);
  });
}

inline runs::SampleOptions sampling(const std::string& sampler, Accuracy accuracy,
                                    std::uint64_t seed = 1) {
  runs::SampleOptions options;
  options.sampler = sampler;
  options.accuracy = accuracy;
  options.seed = seed;
  return options;
}

}  // namespace mgmoments::test
