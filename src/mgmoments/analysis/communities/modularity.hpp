#pragma once

#include <span>
#include <vector>

#include "mgmoments/analysis/partition.hpp"
#include "mgmoments/core/multigraph.hpp"

namespace mgmoments::analysis {

/// The matrix that modularity takes from W. A group holds both ends of its edges, so every model is
/// seen as undirected: W stands for the edges between two nodes in either direction, with twice the
/// loops on its diagonal. Q is then also Leicht and Newman's, or Barber's.
class ModularityNull {
 public:
  /// From the model's expected weights. Throws InputError if there are no edges.
  ModularityNull(const DegreeSequence& degrees, const ClassMatrix& omega);
  /// The product of a row's and a column's degree over their total, which by convention keeps its
  /// diagonal.
  static ModularityNull textbook(const DegreeSequence& degrees);

  bool is_textbook() const { return is_textbook_; }
  const DegreeSequence& degrees() const { return degrees_; }
  /// A triangle, for two different nodes of any two classes. No pair uses the own cell of a class
  /// of one, which holds a value that keeps the rank low.
  const ClassMatrix& omega() const { return omega_; }

  /// Q: the sum of W - null over the cells within groups, divided by 2m. `graph` has these degrees.
  double modularity(const Multigraph& graph, const Partition& partition) const;

  /// y = (W - null) x.
  void apply_residual(const Multigraph& graph, std::span<const double> x,
                      std::span<double> y) const;

 private:
  explicit ModularityNull(const DegreeSequence& degrees);

  double expected_within_groups(const Partition& partition) const;

  DegreeSequence degrees_;
  ClassMatrix omega_;
  std::vector<double> diagonal_;  ///< by class
  bool is_textbook_ = false;
};

}  // namespace mgmoments::analysis
