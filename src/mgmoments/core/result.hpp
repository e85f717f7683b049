#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "mgmoments/core/graph_space.hpp"
#include "mgmoments/core/moments.hpp"
#include "mgmoments/core/network.hpp"

namespace mgmoments {

/// The mean, over node pairs, and the largest se / omega: asked for, or reached.
struct Accuracy {
  double mean_error = 0.001;
  double max_error = 0.01;
};

/// The chains of one seed, and how far they ran. A merged result has several.
struct StreamRange {
  std::uint64_t seed = 0;
  std::uint64_t chains = 0;  ///< numbered from 0
  std::uint64_t rounds = 0;  ///< measuring rounds, after warm-up
  std::uint64_t draws = 0;   ///< for each chain, after warm-up
  std::uint64_t warm_up_draws = 0;
  std::uint64_t merges = 0;  ///< how often, after this run, the last two results were pooled
};

/// A run as it stood after one measuring round. Times include warm-up.
struct RoundRecord {
  std::uint64_t draws = 0;
  Accuracy accuracy;
  double max_rhat = 0;
  double wall_seconds = 0;
  double cpu_seconds = 0;
};

/// How the running estimate of omega settled, for one of the slowest pairs of classes.
struct Trace {
  std::uint64_t class_a = 0;
  std::uint64_t class_b = 0;
  std::vector<double> omega;     ///< one for each RoundRecord
  std::vector<double> omega_se;  ///< likewise
};

/// CPU seconds, summed over threads.
struct PhaseSeconds {
  double warm_up = 0;
  double moves = 0;
  double measuring = 0;
  double reducing = 0;
};

/// What a ground truth has and an estimate lacks.
struct Sampling {
  Moments standard_errors;
  ClassMatrix rhat;               ///< of omega, between groups of chains
  ClassMatrix effective_samples;  ///< independent graphs that would give omega's standard error
  Accuracy accuracy;              ///< reached
  std::uint64_t stream_version = 0;
  std::vector<StreamRange> streams;
  std::vector<RoundRecord> history;
  std::vector<Trace> traces;
  PhaseSeconds phases;
};

/// An estimate or a ground truth: what a result file holds, less its /state.
struct Result {
  std::vector<std::string> labels;
  GraphSpace space;
  Provenance provenance;
  std::string method;  ///< the estimator's or sampler's name
  Moments moments;
  bool converged = true;
  double wall_seconds = 0;
  double cpu_seconds = 0;
  std::string program_version;
  std::map<std::string, double> indicators;  ///< an estimator's figures about its own accuracy
  std::vector<std::string> notes;            ///< what a user must know before trusting the numbers
  std::optional<Sampling> sampling;
  /// Of an estimate that may miss its accuracy: how far each entry may be from the truth.
  Moments bounds = {};
};

}  // namespace mgmoments
