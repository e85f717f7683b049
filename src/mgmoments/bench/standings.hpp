#pragma once

#include <string>
#include <vector>

#include "mgmoments/bench/results.hpp"

/// What a suite's cases say together, by the mean error in omega.
namespace mgmoments::bench {

/// An error that stands for one or more measured ones.
struct PooledError {
  double error = kUnknown;  ///< an upper bound, unless it is resolved
  bool resolved = false;
  double least = 0;  ///< what is left of it, were all the truth's noise to have added to it
};

/// One estimator on the replicates of one case.
struct PooledScore {
  PooledError mean;
  double min = kUnknown;  ///< these two are over the replicates' errors, or bounds
  double max = kUnknown;
  double measured = 0;  ///< the mean, resolved or not
  double noise_floor = 0;
  double wall_seconds = 0;
  double cpu_seconds = 0;
};

/// The cases that differ only in their seeds: often just one.
struct Replicates {
  std::string name;
  Sweep sweep;                     ///< without the seeds
  std::vector<std::size_t> cases;  ///< places among the suite's
  /// A Failure if any replicate has one.
  Named<Outcome<PooledScore>> estimators = {};
};

/// One estimator over a suite, in which replicates count as one case.
struct Standing {
  std::uint64_t cases = 0;  ///< that it has a score on
  std::uint64_t resolved = 0;
  std::uint64_t skipped = 0;
  std::uint64_t failed = 0;
  PooledError typical = {};  ///< the median
  PooledError worst = {};
  std::string worst_case = {};
  double wall_seconds = kUnknown;  ///< the median
};

struct Standings {
  std::vector<Replicates> replicates;
  Named<Standing> estimators;
  /// Which estimator is best, and by how much. Empty if none has a score.
  std::string verdict;
};

Standings standings_of(const std::vector<CaseResult>& cases);

/// Two digits, rounded up: "0.031%".
std::string bound_text(double ratio);

}  // namespace mgmoments::bench
