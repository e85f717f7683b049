#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "mgmoments/core/class_pairs.hpp"

namespace mgmoments {

using NodeId = std::uint32_t;

inline constexpr Degree kMaxDegree = 1'000'000'000;
inline constexpr std::size_t kMaxNodes = 100'000'000;

/// Degrees in the input's order, with their classes. A bipartite graph's nodes are its rows, and
/// then its columns.
class DegreeSequence {
 public:
  /// Of an undirected model, where a loop counts twice. Both constructors throw InputError if there
  /// is no degree or one is negative, or past kMaxDegree or kMaxNodes.
  explicit DegreeSequence(std::vector<Degree> degrees, Model model = kMultigraphs);
  /// The sums of the adjacency matrix's rows and columns: a directed graph's out-degrees and
  /// in-degrees. For an undirected model they must be the same.
  DegreeSequence(std::vector<Degree> row_degrees, const std::vector<Degree>& column_degrees,
                 Model model);

  const Model& model() const { return model_; }

  /// Each node's ends of edges, in either direction.
  const std::vector<Degree>& degrees() const { return degrees_; }
  std::size_t node_count() const { return degrees_.size(); }
  Degree degree_sum() const { return degree_sum_; }
  Degree edge_count() const { return degree_sum_ / 2; }
  Degree max_degree() const { return max_degree_; }

  /// The adjacency matrix has a row for each node below row_count(), and a column for each from
  /// first_column() on: all of them, unless it is bipartite.
  std::size_t row_count() const { return model_.is_bipartite() ? first_column_ : node_count(); }
  std::size_t first_column() const { return first_column_; }
  std::size_t column_count() const { return node_count() - first_column_; }
  std::vector<Degree> row_degrees() const;
  std::vector<Degree> column_degrees() const;

  /// By ascending degree, or out-degree and then in-degree. A bipartite graph has those of its
  /// columns, and then those of its rows.
  const std::vector<DegreeClass>& classes() const { return classes_; }
  std::size_t class_count() const { return classes_.size(); }
  /// Of a bipartite graph, and 0 of any other.
  std::size_t column_class_count() const { return column_class_count_; }
  std::size_t class_of(std::size_t node) const { return class_of_[node]; }

  ClassPairs pairs() const { return ClassPairs(classes_, model_, column_class_count_); }

  /// Whether the model has an entry for a row's node and a column's node, and then its cell.
  bool has_pair(std::size_t source, std::size_t target) const {
    return source != target || model_.has_loops();
  }
  std::array<std::size_t, 2> cell_of(std::size_t source, std::size_t target) const {
    const bool is_loop = source == target && model_.is_undirected();
    return {is_loop ? class_count() : class_of(source), class_of(target)};
  }

  bool operator==(const DegreeSequence&) const = default;

 private:
  /// Of the nodes from `first` to just below `end`, given their in-degrees if they have any.
  void add_classes(std::size_t first, std::size_t end, const Degree* in_degrees);

  Model model_;
  std::vector<Degree> degrees_;
  std::size_t first_column_ = 0;
  std::vector<DegreeClass> classes_;
  std::size_t column_class_count_ = 0;
  std::vector<std::uint32_t> class_of_;
  Degree degree_sum_ = 0;
  Degree max_degree_ = 0;
};

}  // namespace mgmoments
