#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mgmoments/analysis/null_model.hpp"
#include "mgmoments/analysis/partition.hpp"
#include "mgmoments/core/registry.hpp"

namespace mgmoments::analysis {

/// A number to compare between the observed graph and draws from the null, or several that one
/// pass gives.
struct Statistic {
  std::string name;
  /// Must depend on the graph alone. NaN where it is undefined.
  std::function<double(const Multigraph&)> compute = {};
  /// If false, `compute` is called from many threads at once.
  bool calling_thread_only = false;
  std::string null = {};  ///< for a modularity, the name of the null matrix in it
  std::string note = {};  ///< what a user must know to read its test
  /// If there are several numbers: their names, and in place of `compute` what fills them in.
  std::vector<std::string> parts = {};
  std::function<void(const Multigraph&, std::span<double>)> compute_parts = {};
};

using Statistics = Registry<Statistic>;

struct StatisticChoices {
  std::vector<std::string> names;  ///< by default the model's usual ones, unless there are `own`
  std::optional<Partition> partition;  ///< outside labels, for partition_modularity
  std::uint64_t seed = 1;              ///< of the optimiser behind modularity
  std::vector<Statistic> own = {};     ///< the caller's, which follow the others
  /// The laws that are tested side by side. A name that suits only others of them is left out.
  std::vector<Law> compared = {};
};

/// Every name that StatisticChoices takes.
std::vector<std::string> statistic_names();

/// The chosen statistics, for the graphs of `space`. The usual ones are those that mean, under its
/// model, what their names suggest. Throws InputError for one that the model fixes or lacks.
/// `null` is called only if a modularity is chosen.
Statistics builtin_statistics(const GraphSpace& space, const std::function<NullModel()>& null,
                              const StatisticChoices& choices = {});

}  // namespace mgmoments::analysis
