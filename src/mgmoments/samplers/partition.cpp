#include "mgmoments/samplers/partition.hpp"

#include <utility>

namespace mgmoments::samplers {

Partition::Partition(std::size_t nodes, std::vector<NodeId> firsts) : bounds_(std::move(firsts)) {
  bounds_.push_back(static_cast<NodeId>(nodes));
  for (std::uint32_t part = 0; part + 1 < bounds_.size(); ++part) {
    part_of_.resize(end(part), part);
  }
}

Partition partition_by_class(const DegreeSequence& degrees) {
  std::vector<NodeId> firsts;
  NodeId first = 0;
  for (const DegreeClass& entry : degrees.classes()) {
    firsts.push_back(first);
    first += static_cast<NodeId>(entry.size);
  }
  return {degrees.node_count(), std::move(firsts)};
}

Partition partition_by_band(const DegreeSequence& degrees) {
  const auto nodes = static_cast<NodeId>(degrees.node_count());
  std::vector<NodeId> firsts{nodes - 1};
  for (NodeId above = 2; above < nodes; above *= above < 4 ? 2 : 4) firsts.push_back(nodes - above);
  firsts.push_back(0);
  std::ranges::reverse(firsts);
  return {degrees.node_count(), std::move(firsts)};
}

}  // namespace mgmoments::samplers
