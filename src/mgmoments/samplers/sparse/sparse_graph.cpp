#include "mgmoments/samplers/sparse/sparse_graph.hpp"

#include <algorithm>

#include "mgmoments/core/pair_table.hpp"
#include "mgmoments/core/parallel.hpp"

namespace mgmoments::samplers {
namespace {

Edge* copy_links(std::span<const Link> links, Edge* next) {
  for (const Link link : links) *next++ = {link.source, link.target, link.weight()};
  return next;
}

using BandSums = PairTable<std::array<Degree, 2>>;

void sum_links(std::span<const Link> links, const Partition& bands, BandSums& sums) {
  const std::uint32_t* const band_of = bands.parts().data();
  for (std::size_t band = 0; band < bands.size(); ++band) {
    std::array<Degree, 2>* const row = &sums(band, 0);
    for (const Link link : take_before(bands.end(band), links)) {
      auto& [total, count] = row[band_of[link.source]];
      total += link.weight();
      ++count;
    }
  }
}

void sum_core(const SparseGraph& graph, const Partition& bands, BandSums& sums) {
  for (NodeId k = graph.origin; k < graph.node_count; ++k) {
    const std::uint32_t* const row = &graph.core[triangle_size(k - graph.origin)];
    for (std::size_t band = bands.part_of(graph.origin); band <= bands.part_of(k); ++band) {
      std::uint32_t total = 0;  // which is at most a degree
      std::uint32_t count = 0;
      const std::size_t end = std::min(bands.end(band), k) - graph.origin;
      for (std::size_t l = std::max(bands.first(band), graph.origin) - graph.origin; l < end; ++l) {
        total += row[l];
        count += row[l] > 0 ? 1 : 0;
      }
      sums(bands.part_of(k), band)[0] += total;
      sums(bands.part_of(k), band)[1] += count;
    }
  }
}

}  // namespace

std::span<const Link> take_before(NodeId end, std::span<const Link>& links) {
  const std::span<const Link> taken(links.begin(),
                                    std::ranges::lower_bound(links, end, {}, &Link::target));
  links = links.subspan(taken.size());
  return taken;
}

SparseGraph::SparseGraph(NodeId nodes, NodeId first_member, std::size_t most_links)
    : node_count(nodes),
      origin(first_member),
      room(most_links + 1),
      core(triangle_size(nodes - first_member)) {}

void SparseGraph::list_edges(std::vector<Edge>& edges) const {
  // `edges` keeps its length from one graph to the next, or nearly, so little is filled twice.
  const auto joined = std::ranges::count_if(core, [](std::uint32_t weight) { return weight > 0; });
  edges.resize(inner.count + outer.count + static_cast<std::size_t>(joined) + 1);
  share_out(2, [&](std::size_t part) {
    if (part == 1) {
      copy_links(links(inner), edges.data());
      return;
    }
    Edge* next = edges.data() + inner.count;
    std::span<const Link> left = links(outer);
    for (NodeId member = origin; member < node_count; ++member) {
      next = copy_links(take_before(member + 1, left), next);
      // Every pair is written and only the present ones kept: a branch would be a coin toss.
      const NodeId row = member - origin;
      NodeId other = origin;
      for (const std::uint32_t weight : std::span(core).subspan(triangle_size(row), row)) {
        *next = {other++, member, weight};
        next += weight > 0 ? 1 : 0;
      }
    }
  });
  edges.pop_back();
}

void SparseGraph::probe(Probes& probes, std::size_t chain) const {
  const Partition& bands = probes.bands();
  std::array<BandSums, 2> sums;
  share_out(sums.size(), [&](std::size_t part) {
    sums[part] = BandSums(bands.size());
    sum_links(links(part == 0 ? outer : inner), bands, sums[part]);
    if (part == 1) sum_core(*this, bands, sums[part]);
  });
  for (std::size_t a = 0; a < bands.size(); ++a) {
    for (std::size_t b = 0; b <= a; ++b) {
      probes.weights(a, b)[chain] += static_cast<double>(sums[0](a, b)[0] + sums[1](a, b)[0]);
      probes.edges(a, b)[chain] += static_cast<double>(sums[0](a, b)[1] + sums[1](a, b)[1]);
    }
  }
}

}  // namespace mgmoments::samplers
