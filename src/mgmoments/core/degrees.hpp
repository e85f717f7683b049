#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "mgmoments/core/class_pairs.hpp"

namespace mgmoments {

using NodeId = std::uint32_t;

inline constexpr Degree kMaxDegree = 1'000'000'000;
inline constexpr std::size_t kMaxNodes = 100'000'000;

/// Degrees in the input's order, with their classes.
class DegreeSequence {
 public:
  /// Throws InputError if there is none or one is negative, or past kMaxDegree or kMaxNodes.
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

  ClassPairs pairs() const { return ClassPairs(classes_); }
  std::uint64_t pair_count(std::size_t a, std::size_t b) const { return pairs().count(a, b); }

  bool operator==(const DegreeSequence& other) const { return degrees_ == other.degrees_; }

 private:
  std::vector<Degree> degrees_;
  std::vector<DegreeClass> classes_;
  std::vector<std::uint32_t> class_of_;
  Degree degree_sum_ = 0;
};

}  // namespace mgmoments
