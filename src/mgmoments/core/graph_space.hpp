#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "mgmoments/core/degrees.hpp"

namespace mgmoments {

class ForcedEntries;

/// The graphs that a model allows for some degrees: at least one. Its functions of (a, b) are for
/// the cells of pairs() that hold a pair of nodes.
class GraphSpace : public DegreeSequence {
 public:
  /// Each throws InputError, naming the condition that fails, if there is no such graph.
  explicit GraphSpace(std::vector<Degree> degrees, Model model = kMultigraphs);
  GraphSpace(std::vector<Degree> row_degrees, const std::vector<Degree>& column_degrees,
             Model model);

  /// The least and the most edges that any of the graphs has between the nodes of a cell.
  Degree least_weight(std::size_t a, std::size_t b) const;
  Degree most_weight(std::size_t a, std::size_t b) const;

  /// Whether all the graphs agree on that weight.
  bool is_fixed(std::size_t a, std::size_t b) const {
    return least_weight(a, b) == most_weight(a, b);
  }

  /// Whether every weight is fixed.
  bool has_single_graph() const { return has_single_graph_; }

 private:
  void examine();
  /// Of any node but one of each of these classes; 0 if there is none.
  Degree largest_other_degree(std::size_t a, std::size_t b) const;

  bool has_single_graph_ = false;
  std::shared_ptr<const ForcedEntries> forced_;  ///< of simple graphs
  std::vector<std::size_t> largest_classes_;     ///< up to three, by descending degree
};

}  // namespace mgmoments
