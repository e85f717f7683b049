#include "mgmoments/samplers/partition.hpp"

#include <numeric>
#include <utility>

namespace mgmoments::samplers {
namespace {

void add_bands(std::size_t nodes, std::vector<std::uint32_t>& parts) {
  std::vector<std::size_t> sizes;
  for (std::size_t above = 1, before = 0; before < nodes; above *= above < 4 ? 2 : 4) {
    sizes.push_back(std::min(above, nodes) - std::exchange(before, above));
  }
  for (; !sizes.empty(); sizes.pop_back()) {
    parts.insert(parts.end(), sizes.back(), parts.empty() ? 0 : parts.back() + 1);
  }
}

std::vector<std::uint32_t> bands_by_rank(const DegreeSequence& degrees) {
  std::vector<std::uint32_t> parts;
  add_bands(degrees.row_count(), parts);
  if (!degrees.model().is_undirected()) {
    add_bands(degrees.column_count(), parts);
  } else if (degrees.model().has_loops()) {
    add_bands(1, parts);
  }
  return parts;
}

}  // namespace

Partition::Partition(std::vector<std::uint32_t> parts)
    : part_of_(std::move(parts)),
      firsts_(std::ranges::max(part_of_) + 2, node_count()),
      ends_(firsts_.size() - 1) {
  for (NodeId node = 0; node < node_count(); ++node) {
    if (std::exchange(ends_[part_of_[node]], node + 1) == 0) firsts_[part_of_[node]] = node;
  }
}

Partition partition_by_class(const DegreeSequence& degrees) {
  std::vector<std::uint32_t> parts(degrees.node_count());
  for (std::size_t node = 0; node < parts.size(); ++node) {
    parts[node] = static_cast<std::uint32_t>(degrees.class_of(node));
  }
  return Partition(std::move(parts));
}

Bands::Bands(const DegreeSequence& degrees)
    : Partition(bands_by_rank(degrees)),
      of_source_(parts().begin(),
                 parts().begin() + static_cast<std::ptrdiff_t>(degrees.row_count())),
      of_target_(of_source_) {
  if (degrees.model().is_undirected()) return;
  of_target_.resize(degrees.node_count());
  auto rank = static_cast<NodeId>(degrees.row_count());
  for (const NodeId column : ascending_order(degrees.column_degrees())) {
    of_target_[degrees.first_column() + column] = static_cast<std::uint8_t>(part_of(rank++));
  }
}

std::vector<NodeId> ascending_order(const std::vector<Degree>& degrees) {
  std::vector<std::uint64_t> keys(degrees.size());
  for (std::size_t place = 0; place < keys.size(); ++place) {
    keys[place] = static_cast<std::uint64_t>(degrees[place]) << 32 | place;
  }
  std::ranges::sort(keys);
  return {keys.begin(), keys.end()};
}

}  // namespace mgmoments::samplers
