#include "mgmoments/samplers/sparse/stub_graph.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "mgmoments/samplers/row_edges.hpp"

namespace mgmoments::samplers {
namespace {

void append_core_row(const StubGraph& graph, NodeId member, NodeId first_member,
                     std::vector<Edge>& edges) {
  const NodeId origin = graph.layout.first_core_node();
  append_row_edges(&graph.core[triangle_index(member, first_member)], origin + first_member,
                   origin + member, edges);
}

/// Visits each node's joined stubs, in the order of the nodes.
template <typename Visit>
void for_each_row(const StubGraph& graph, const Visit& visit) {
  const StubLayout& layout = graph.layout;
  for (Stub stub = 0; stub < layout.fringe_stubs();) {
    const StubRow row = layout.row_of(stub);
    visit(row);
    stub += row.size;
  }
  for (NodeId member = 0; member < layout.core_size(); ++member) {
    visit(
        StubRow{layout.core_row(member).first, graph.in_use[member], layout.core_row(member).node});
  }
}

/// Finds each edge once, from its later node: the earlier node's stubs, of those from `least` up.
class EarlierMates {
 public:
  std::span<const Stub> of(const StubGraph& graph, const StubRow& row, Stub least) {
    if (found_.size() < row.size) found_.resize(row.size);
    std::size_t count = 0;
    for (Stub stub = row.first; stub < row.first + row.size; ++stub) {
      found_[count] = graph.mate[stub] & ~StubGraph::kPinned;
      count += found_[count] - least < row.first - least ? 1 : 0;
    }
    return std::span(found_).first(count);
  }

 private:
  std::vector<Stub> found_;
};

/// For each fringe node, the last place at which a pass met it as an earlier node, counted from 1.
std::span<std::uint32_t> fresh_places(const StubLayout& layout) {
  thread_local LargeVector<std::uint32_t> places;
  places.assign(layout.first_core_node(), 0);
  return places;
}

}  // namespace

StubGraph::StubGraph(const StubLayout& stub_layout, const std::vector<Edge>& edges)
    : layout(stub_layout),
      mate(layout.stub_count()),
      in_use(layout.core_size()),
      core(triangle_size(layout.core_size())) {
  const NodeId origin = layout.first_core_node();
  std::vector<Stub> next_free;
  for_each_row(*this, [&](const StubRow& row) { next_free.push_back(row.first); });
  for (const Edge& edge : edges) {
    const auto [low, high] = std::minmax(edge.source, edge.target);
    if (low >= origin) {
      core[triangle_index(low - origin, high - origin)] += static_cast<std::uint32_t>(edge.weight);
      continue;
    }
    for (Degree copy = 0; copy < edge.weight; ++copy) {
      if (high >= origin) {
        join_to_core(next_free[low]++, high - origin);
      } else {
        join(next_free[low]++, next_free[high]++);
      }
    }
  }
}

void StubGraph::unpin() {
  for (Stub& stub : mate) stub &= ~kPinned;
}

void StubGraph::repin(RandomStream& random) {
  unpin();

  // A permutation grows by an edge at a time: the w-th starts a cycle of its own with chance 1 / w,
  // and otherwise follows one of the others, which pins both.
  struct Parallel {
    std::uint32_t weight;     ///< so far
    std::uint32_t last_free;  ///< with `next_free`, a list of the pair's unpinned edges
    std::uint32_t next_free;
  };
  constexpr std::uint32_t kNone = ~std::uint32_t{0};
  std::vector<Parallel> parallels;
  const std::span<std::uint32_t> met_at = fresh_places(layout);
  const auto pin = [&](Stub stub) {
    mate[mate[stub]] |= kPinned;
    mate[stub] |= kPinned;
  };
  EarlierMates earlier;
  std::uint32_t met = 0;
  for_each_row(*this, [&](const StubRow& row) {
    if (row.size < 2) return;
    const std::span<const Stub> stubs = earlier.of(*this, row, layout.leaf_stubs());
    if (parallels.size() < stubs.size()) parallels.resize(stubs.size());
    for (std::uint32_t edge = 0; edge < stubs.size(); ++edge) {
      std::uint32_t& place = met_at[layout.row_of(stubs[edge]).node];
      if (place <= met) [[likely]] {
        place = met + edge + 1;
        parallels[edge] = {1, edge, kNone};
        continue;
      }
      Parallel& pair = parallels[place - met - 1];
      std::uint64_t followed = random.below(++pair.weight);
      if (followed + 1 == pair.weight) {
        parallels[edge].next_free = std::exchange(pair.last_free, edge);
        continue;
      }
      pin(stubs[edge]);
      std::uint32_t* link = &pair.last_free;
      for (; *link != kNone && followed > 0; --followed) link = &parallels[*link].next_free;
      if (*link == kNone) continue;
      pin(stubs[*link]);
      *link = parallels[*link].next_free;
    }
    met += static_cast<std::uint32_t>(stubs.size());
  });
}

void StubGraph::list_edges(std::vector<Edge>& edges) const {
  edges.clear();
  const std::span<std::uint32_t> listed_at = fresh_places(layout);
  EarlierMates earlier;
  for_each_row(*this, [&](const StubRow& row) {
    const std::size_t row_start = edges.size();
    for (const Stub stub : earlier.of(*this, row, 0)) {
      const NodeId source = layout.row_of(stub).node;
      if (listed_at[source] > row_start) {
        ++edges[listed_at[source] - 1].weight;
      } else {
        edges.push_back({source, row.node, 1});
        listed_at[source] = static_cast<std::uint32_t>(edges.size());
      }
    }
    if (row.node >= layout.first_core_node()) {
      append_core_row(*this, row.node - layout.first_core_node(), 0, edges);
    }
  });
}

void StubGraph::list_core_edges(NodeId first_member, std::vector<Edge>& edges) const {
  edges.clear();
  for (NodeId member = first_member; member < layout.core_size(); ++member) {
    append_core_row(*this, member, first_member, edges);
  }
}

}  // namespace mgmoments::samplers
