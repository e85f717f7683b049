#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace mgmoments {

using Degree = std::int64_t;
using NodeId = std::uint32_t;

inline constexpr Degree kMaxDegree = 1'000'000'000;
inline constexpr std::size_t kMaxNodes = 100'000'000;

/// The nodes that share one degree. They are exchangeable, so they share all their moments.
struct DegreeClass {
  Degree degree = 0;
  std::size_t size = 0;

  bool operator==(const DegreeClass&) const = default;
};

/// Degrees that some loopless multigraph has, in the input's order, with their classes.
class DegreeSequence {
 public:
  /// Throws InputError if no such multigraph exists, or past kMaxDegree or kMaxNodes.
  explicit DegreeSequence(std::vector<Degree> degrees);

  const std::vector<Degree>& degrees() const { return degrees_; }
  std::size_t node_count() const { return degrees_.size(); }
  Degree degree_sum() const { return degree_sum_; }
  Degree edge_count() const { return degree_sum_ / 2; }
  Degree max_degree() const { return classes_.back().degree; }

  /// By ascending degree. Isolated nodes, if there are any, are class 0.
  const std::vector<DegreeClass>& classes() const { return classes_; }
  std::size_t class_count() const { return classes_.size(); }
  std::size_t class_of(std::size_t node) const { return class_of_[node]; }

  /// Unordered pairs of distinct nodes with one in each class: 0 within a class of one.
  std::uint64_t pair_count(std::size_t a, std::size_t b) const {
    const std::uint64_t size = classes_[a].size;
    return a == b ? size * (size - 1) / 2 : size * classes_[b].size;
  }

  /// Whether the degrees leave no choice: a hub holds half of them, or at most three are positive.
  bool has_single_graph() const;
  /// The weight between nodes of two classes in that single graph.
  Degree single_graph_weight(std::size_t a, std::size_t b) const;

  bool operator==(const DegreeSequence& other) const { return degrees_ == other.degrees_; }

 private:
  std::vector<Degree> degrees_;
  std::vector<DegreeClass> classes_;
  std::vector<std::uint32_t> class_of_;
  Degree degree_sum_ = 0;
};

}  // namespace mgmoments
