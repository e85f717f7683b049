#pragma once

#include <string>
#include <vector>

#include "mgmoments/bench/report/data/figure_table.hpp"
#include "mgmoments/core/result.hpp"

/// The tables that come from result files. docs/report.md describes their columns. Each function
/// always gives the same tables, without rows where they do not apply.
namespace mgmoments::bench::report {

struct NamedMoments {
  std::string name;
  Moments moments;
};

/// A case's ground truth, and estimates for the same degrees.
struct CaseMoments {
  Result truth;
  std::vector<NamedMoments> estimates;
};

/// How many node pairs were seen with each weight.
struct ObservedWeights {
  std::vector<double> weights;
  std::vector<double> pairs;
};

/// Each estimator's signed relative error in omega, over bins of nodes sorted by degree.
FigureTables error_map_tables(const CaseMoments& moments);

/// The distributions of degrees and weights, and the relations between beta, chi, omega and sigma.
FigureTables moment_tables(const CaseMoments& moments, const ObservedWeights& observed);

/// Accuracy by round, R-hat, and traces of the slowest entries.
FigureTables convergence_tables(const Result& truth);

}  // namespace mgmoments::bench::report
