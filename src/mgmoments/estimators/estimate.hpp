#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "mgmoments/core/error.hpp"
#include "mgmoments/core/graph_space.hpp"
#include "mgmoments/core/moments.hpp"
#include "mgmoments/core/monitor.hpp"

namespace mgmoments::estimators {

/// The most distinct degrees that an estimator takes: each ClassMatrix then holds 400 MB.
inline constexpr std::size_t kMaxClasses = 10'000;

/// A relative error is reported as at most this, where next to nothing is known.
inline constexpr double kMostRelativeError = 1000;

/// The input is valid, but too large for this estimator.
class TooLarge : public InputError {
 public:
  using InputError::InputError;
};

/// P(W_ij >= weight) for the nodes of a cell, as DegreeSequence::cell_of() gives it.
using TailFunction = std::function<double(std::size_t a, std::size_t b, Degree weight)>;

/// The distribution of each entry of W.
struct EntryTails {
  std::string name;  ///< for users, such as "damped geometric"
  bool exact = false;
  /// Accurate in relative terms, and never rounded to 0 for a weight that can occur. A law that is
  /// not exact errs on the high side, so this can serve as a p-value. Safe to call from many
  /// threads at once.
  TailFunction upper_tail;
};

/// What an estimator makes of a space of graphs.
struct Estimate {
  Moments moments;
  std::map<std::string, double> indicators = {};  ///< finite figures about its own accuracy
  std::vector<std::string> notes = {};            ///< what a user must know before trusting it
  std::optional<EntryTails> law = {};
  Moments bounds = {};  ///< as in Result
};

/// Shows how far an estimator has come. Throws Interrupted if a stop is requested.
inline void report(const Monitor& monitor, std::string stage, std::string detail = {}) {
  monitor.progress({std::move(stage), std::move(detail), {}, {}});
  if (monitor.stop_requested()) throw Interrupted();
}

}  // namespace mgmoments::estimators
