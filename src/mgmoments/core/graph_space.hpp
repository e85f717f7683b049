#pragma once

#include <cstddef>
#include <vector>

#include "mgmoments/core/degrees.hpp"
#include "mgmoments/core/model.hpp"

namespace mgmoments {

/// The graphs that a model allows for some degrees: at least one. Its functions of two classes are
/// for cells that hold a pair of nodes.
class GraphSpace : public DegreeSequence {
 public:
  /// Throws InputError, naming the condition that fails, if there is no such graph.
  explicit GraphSpace(std::vector<Degree> degrees, Model model = kMultigraphs);

  const Model& model() const { return model_; }

  /// The least and the most edges that any of the graphs has between nodes of two classes.
  Degree least_weight(std::size_t a, std::size_t b) const;
  Degree most_weight(std::size_t a, std::size_t b) const;

  /// Whether all the graphs agree on that weight.
  bool is_fixed(std::size_t a, std::size_t b) const {
    return least_weight(a, b) == most_weight(a, b);
  }

  /// Whether every weight is fixed.
  bool has_single_graph() const { return has_single_graph_; }

  bool operator==(const GraphSpace& other) const {
    return model_ == other.model_ && degrees() == other.degrees();
  }

 private:
  Model model_;
  bool has_single_graph_ = false;
  /// Of simple graphs, for b <= a: (a, b) is always joined if b >= joined_from_[a], and never if
  /// a < apart_below_[b].
  std::vector<std::size_t> joined_from_;
  std::vector<std::size_t> apart_below_;
};

}  // namespace mgmoments
