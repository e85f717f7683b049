#include "mgmoments/io/networks/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {

void Arcs::note_time(NodeId source, NodeId target, std::size_t time_hash) {
  const auto mark = [time_hash](NodeId from, NodeId to) {
    const std::uint64_t mixed = (time_hash ^ (std::uint64_t{from} << 32 | to)) * 0x9E3779B97F4A7C15;
    return (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9;
  };
  time_balance += mark(source, target) - mark(target, source);
}

Listing degree_listing(std::vector<Degree> degrees, std::string description,
                       std::vector<std::string> labels) {
  Listing listing{labels.empty() ? index_labels(degrees.size()) : std::move(labels)};
  listing.degrees = std::move(degrees);
  listing.provenance.reading = std::move(description);
  return listing;
}

std::optional<Sides> marked_sides(const Arcs& arcs, const std::vector<std::uint32_t>& marks,
                                  const std::vector<std::string>& names) {
  if (names.size() != 2 || !arcs.loops.empty() || arcs.pairs.empty()) return std::nullopt;
  const auto crosses = [&](const PairSums& pair) {
    return marks[pair.low] + marks[pair.high] == 3;
  };
  if (!arcs.pairs.all_of(crosses)) return std::nullopt;
  Sides sides{Sides::Basis::kApparent,
              fmt::format("every edge joins a node marked {} to one marked {}", shown(names[0]),
                          shown(names[1]))};
  for (const std::uint32_t mark : marks) sides.is_row.push_back(mark == 1);
  return sides;
}

std::optional<Sides> unmixed_sides(const Listing& listing) {
  std::vector<std::array<NodeId, 2>> neighbours(listing.labels.size());  // out and in
  const auto is_unmixed = [&](const PairSums& pair) {
    for (const std::size_t way : {0U, 1U}) {
      if (pair.edges[way] + pair.arcs[way] == 0) continue;
      ++neighbours[pair.low][way];
      ++neighbours[pair.high][1 - way];
      if (neighbours[pair.low][1 - way] + neighbours[pair.high][way] > 0) return false;
    }
    return true;
  };
  const auto is_of_star = [&](const PairSums& pair) {
    return std::ranges::max(neighbours[pair.low]) == 1 ||
           std::ranges::max(neighbours[pair.high]) == 1;
  };
  const PairTally& pairs = listing.arcs.pairs;
  if (!listing.arcs.loops.empty() || !pairs.all_of(is_unmixed) || pairs.all_of(is_of_star)) {
    return std::nullopt;
  }
  Sides sides{Sides::Basis::kApparent, "none of its sources is among its targets"};
  for (const auto& counts : neighbours) sides.is_row.push_back(counts[1] == 0);
  return sides;
}

std::optional<Sides> unmarked_sides(const Listing& listing) {
  // Union-find on each node as a row, 2 * node, and as a column, 2 * node + 1.
  std::vector<NodeId> parent(2 * listing.labels.size());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](NodeId at) {
    while (parent[at] != at) at = parent[at] = parent[parent[at]];
    return at;
  };
  std::size_t cycles = 0;
  const auto can_cross = [&](const PairSums& pair) {
    const NodeId row = root(2 * pair.low);
    const NodeId column = root(2 * pair.high + 1);
    if (row == (column ^ 1)) return false;
    cycles += row == column;
    parent[std::max(row, column)] = std::min(row, column);
    parent[std::max(row, column) ^ 1] = std::min(row, column) ^ 1;
    return true;
  };
  if (!listing.arcs.loops.empty() || !listing.arcs.pairs.all_of(can_cross) || cycles < 10) {
    return std::nullopt;
  }
  Sides sides{Sides::Basis::kPossible,
              fmt::format("it has {} independent cycles, and none is odd", cycles)};
  for (NodeId at = 0; at < parent.size(); at += 2) sides.is_row.push_back(root(at) % 2 == 0);
  return sides;
}

Sides oblong_sides(std::size_t rows, std::size_t columns) {
  return {Sides::Basis::kDeclared, fmt::format("a matrix of {} by {}", rows, columns)};
}

}  // namespace mgmoments::io
