#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "mgmoments/core/degrees.hpp"

namespace mgmoments::samplers {

/// Nodes cut into runs, whose pairs are measured together.
class Partition {
 public:
  /// Of each node: a part's nodes are consecutive, and no part is empty.
  explicit Partition(std::vector<std::uint32_t> parts);

  std::size_t size() const { return ends_.size(); }
  NodeId node_count() const { return static_cast<NodeId>(part_of_.size()); }
  /// node_count() for the part past the last.
  NodeId first(std::size_t part) const { return firsts_[part]; }
  NodeId end(std::size_t part) const { return ends_[part]; }
  std::size_t part_of(NodeId node) const { return part_of_[node]; }
  const std::vector<std::uint32_t>& parts() const { return part_of_; }

 private:
  std::vector<std::uint32_t> part_of_;
  std::vector<NodeId> firsts_;
  std::vector<NodeId> ends_;
};

/// One part for each class of some degrees that rank_by_degree() has sorted.
Partition partition_by_class(const DegreeSequence& degrees);

/// A few parts of the ranks by degree, which widen from the largest hub down. Their totals are a
/// chain's slowest modes. Columns have bands of their own, after the rows', and so have undirected
/// loops.
class Bands : public Partition {
 public:
  explicit Bands(const DegreeSequence& degrees);

  std::size_t of_source(NodeId source) const { return of_source_[source]; }
  std::size_t of_target(NodeId source, NodeId target) const {
    return source == target ? size() - 1 : of_target_[target];
  }

 private:
  std::vector<std::uint8_t> of_source_;
  std::vector<std::uint8_t> of_target_;
};

/// The places of these degrees, from that of the least. Ties keep their order.
std::vector<NodeId> ascending_order(const std::vector<Degree>& degrees);

}  // namespace mgmoments::samplers
