#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "mgmoments/core/degrees.hpp"

namespace mgmoments::samplers {

/// Nodes in order of ascending degree, cut into consecutive parts whose pairs are measured
/// together.
class Partition {
 public:
  /// `firsts` holds each part's first node, ascending from 0.
  Partition(std::size_t nodes, std::vector<NodeId> firsts);

  std::size_t size() const { return bounds_.size() - 1; }
  NodeId node_count() const { return bounds_.back(); }
  NodeId first(std::size_t part) const { return bounds_[part]; }
  NodeId end(std::size_t part) const { return bounds_[part + 1]; }
  std::size_t part_of(NodeId node) const { return part_of_[node]; }
  const std::vector<std::uint32_t>& parts() const { return part_of_; }

 private:
  std::vector<NodeId> bounds_;
  std::vector<std::uint32_t> part_of_;
};

/// One part for each degree.
Partition partition_by_class(const DegreeSequence& degrees);

/// A few parts that widen from the largest hub down. Their totals are a chain's slowest modes.
Partition partition_by_band(const DegreeSequence& degrees);

}  // namespace mgmoments::samplers
