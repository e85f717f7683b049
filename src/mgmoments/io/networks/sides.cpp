#include "mgmoments/io/networks/sides.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

/// Each has two sides by a chance of about a half.
constexpr std::size_t kCyclesBeyondChance = 10;

template <typename Test>
SideNodes split_nodes(std::size_t count, Test is_column) {
  SideNodes nodes;
  for (NodeId node = 0; node < count; ++node) nodes[is_column(node) ? 1 : 0].push_back(node);
  return nodes;
}

/// The sources and any isolated nodes, and the targets, if no node is both.
std::optional<SideNodes> unmixed_ends(const Listing& listing) {
  std::vector<bool> is_target(listing.labels.size());
  for (const NodeId node : listing.ends[1]) is_target[node] = true;
  const auto is_column = [&](NodeId node) -> bool { return is_target[node]; };
  if (listing.ends[1].empty() || std::ranges::any_of(listing.ends[0], is_column)) return {};
  return split_nodes(is_target.size(), is_column);
}

bool has_only_stars(const Listing& listing) {
  std::vector<NodeId> neighbours(listing.labels.size());
  listing.arcs.pairs.for_each([&](const PairSums& pair) {
    ++neighbours[pair.low];
    ++neighbours[pair.high];
  });
  return listing.arcs.pairs.all_of([&](const PairSums& pair) {
    return neighbours[pair.low] == 1 || neighbours[pair.high] == 1;
  });
}

struct Colouring {
  SideNodes nodes;
  std::size_t cycles = 0;
  std::size_t components = 0;  ///< with edges
};

/// None if some cycle is odd.
std::optional<Colouring> colour_in_two(const Listing& listing) {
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
  if (!listing.arcs.pairs.all_of(can_cross)) return std::nullopt;
  SideNodes nodes =
      split_nodes(listing.labels.size(), [&](NodeId node) { return root(2 * node) % 2 == 1; });
  std::set<NodeId> roots;
  for (const NodeId column : nodes[1]) roots.insert(root(2 * column));
  return Colouring{std::move(nodes), cycles, roots.size()};
}

}  // namespace

SideNodes rows_then_columns(std::size_t rows, std::size_t columns) {
  return split_nodes(rows + columns, [rows](NodeId node) { return node >= rows; });
}

Sides matrix_sides(std::size_t rows, std::size_t columns, bool is_labelled) {
  return {is_labelled ? Sides::Basis::kDeclared : Sides::Basis::kOblong,
          is_labelled ? "its rows and columns have different labels"
                      : fmt::format("a matrix of {} by {}", rows, columns),
          rows_then_columns(rows, columns)};
}

std::optional<Sides> marked_sides(const Arcs& arcs, std::span<const std::string> marks) {
  std::set<std::string_view> names(marks.begin(), marks.end());
  names.erase("");
  const auto crosses = [&](const PairSums& pair) {
    const std::string& low = marks[pair.low];
    return low != marks[pair.high] && !low.empty() && !marks[pair.high].empty();
  };
  if (names.size() != 2 || arcs.pairs.empty() || !arcs.pairs.all_of(crosses)) return std::nullopt;
  return Sides{Sides::Basis::kMarked,
               fmt::format("every edge joins a node marked {} to one marked {}",
                           shown(*names.begin()), shown(*names.rbegin())),
               split_nodes(marks.size(), [&](NodeId at) { return marks[at] == *names.rbegin(); })};
}

std::optional<Sides> apparent_sides(const Listing& listing) {
  if (listing.sides && listing.sides->basis != Sides::Basis::kPossible) return listing.sides;
  auto unmixed = listing.form == Listing::Form::kList ? unmixed_ends(listing) : std::nullopt;
  if (unmixed && !has_only_stars(listing)) {
    return Sides{Sides::Basis::kMarked, "no source is a target", std::move(*unmixed)};
  }
  // A symmetric matrix is no table of rows by columns, whatever its labels.
  if (listing.sides && listing.form != Listing::Form::kMatrix) return listing.sides;
  auto colouring = colour_in_two(listing);
  if (!colouring || colouring->cycles < kCyclesBeyondChance) return std::nullopt;
  return Sides{Sides::Basis::kPossible,
               fmt::format("it has {} independent cycles, and none is odd", colouring->cycles)};
}

SideNodes required_sides(const Listing& listing) {
  if (listing.sides) return listing.sides->nodes;
  if (auto unmixed = unmixed_ends(listing)) return *unmixed;
  auto colouring = colour_in_two(listing);
  const bool is_table = listing.form != Listing::Form::kGraph && !listing.declares_undirected;
  if (is_table && (!colouring || colouring->cycles < kCyclesBeyondChance)) return listing.ends;
  if (!colouring) throw InputError("the network is not bipartite: it has a cycle of odd length");
  if (colouring->components > 1) {
    throw InputError(
        "nothing says which side is which in each of the {} components; mark the nodes, or list "
        "each edge from its row to its column",
        colouring->components);
  }
  return std::move(colouring->nodes);
}

}  // namespace mgmoments::io
