#pragma once

#include <span>

#include "mgmoments/analysis/class_operator.hpp"
#include "mgmoments/analysis/partition.hpp"
#include "mgmoments/core/multigraph.hpp"

namespace mgmoments::analysis {

/// The matrix that modularity takes from W.
class ModularityNull {
 public:
  /// Expected weights, with zero diagonal. Throws InputError if there are no edges.
  ModularityNull(const DegreeSequence& degrees, ClassMatrix omega);
  /// d_i d_j / 2m, which by convention keeps its diagonal.
  static ModularityNull textbook(const DegreeSequence& degrees);

  bool is_textbook() const { return is_textbook_; }
  const DegreeSequence& degrees() const { return off_diagonal_.degrees(); }
  const ClassMatrix& omega() const { return off_diagonal_.values(); }

  /// Q: the sum of W - null over the cells within groups, divided by 2m. `graph` has these degrees.
  double modularity(const Multigraph& graph, const Partition& partition) const;

  /// y = (W - null) x.
  void apply_residual(const Multigraph& graph, std::span<const double> x,
                      std::span<double> y) const;

 private:
  double diagonal(std::size_t node) const;
  double expected_within_groups(const Partition& partition) const;

  ClassOperator off_diagonal_;
  bool is_textbook_ = false;
};

}  // namespace mgmoments::analysis
