#include "mgmoments/io/networks/listing.hpp"

#include <fmt/format.h>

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
  bool all_cross = true;
  arcs.pairs.for_each(
      [&](const PairSums& pair) { all_cross &= marks[pair.low] + marks[pair.high] == 3; });
  if (!all_cross) return std::nullopt;
  Sides sides{Sides::Basis::kApparent,
              fmt::format("every edge joins a node marked {} to one marked {}", shown(names[0]),
                          shown(names[1]))};
  for (const std::uint32_t mark : marks) sides.is_row.push_back(mark == 1);
  return sides;
}

Sides oblong_sides(std::size_t rows, std::size_t columns) {
  return {Sides::Basis::kDeclared, fmt::format("a matrix of {} by {}", rows, columns)};
}

}  // namespace mgmoments::io
