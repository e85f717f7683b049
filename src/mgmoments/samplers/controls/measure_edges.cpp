#include "mgmoments/samplers/controls/measure_edges.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

namespace mgmoments::samplers {
namespace {

/// One value for each of two chains, which share the work on a cell.
using Both = double __attribute__((vector_size(16)));
using Terms = std::array<Both, kSumCount>;
using TwoGraphs = std::array<std::span<const Edge>, 2>;

/// Adds the terms of `chains` chains, one or two, a row of classes at a time. Each cell starts from
/// what it would hold if all its pairs were absent, to which `start(a, b, terms, sums)` adds, and
/// `add(side, edge, b, terms, sums)` adds to what an edge changes. Rows are summed in doubles,
/// since these two parts nearly cancel.
template <typename Start, typename Add>
void add_by_rows(TwoGraphs graphs, std::size_t first_chain, std::size_t chains, Tally& tally,
                 const Start& start, const Add& add) {
  const ControlModel& model = tally.model();
  const Partition& classes = model.problem.classes;
  const ClassPairs pairs = model.problem.space.pairs();
  thread_local std::vector<Terms> scratch;
  scratch.resize(classes.size());
  Terms* const row = scratch.data();
  const std::size_t stride = tally.stride();
  for (std::size_t a = 0; a < classes.size(); ++a) {
    const CellTerms* const cells = &model.terms(a, 0);
    const std::size_t end = pairs.row_end(a);
    for (std::size_t b = 0; b < end; ++b) {
      const CellTerms& terms = cells[b];
      const double weight = terms.weight;
      const Both count = Both{} + static_cast<double>(static_cast<std::int64_t>(pairs.count(a, b)));
      Terms sums{-count * weight, -count * double{terms.presence},
                 count * (weight * weight - terms.square)};
      start(a, b, terms, sums);
      row[b] = sums;
    }
    const NodeId end_node = classes.end(a);
    const auto add_edges = [&]<std::size_t kSide>() {
      const Edge* edge = graphs[kSide].data();
      const Edge* const last = edge + graphs[kSide].size();
      for (; edge != last && edge->target < end_node; ++edge) {
        const std::size_t b = classes.part_of(edge->source);
        const CellTerms& terms = cells[b];
        const auto excess = static_cast<double>(edge->weight - terms.least);
        std::array<double, kSumCount> sums{excess, 1, excess * (excess - 2.0 * terms.weight)};
        add(kSide, *edge, b, terms, sums);
        for (const Sum sum : {kWeight, kPresence, kSquare}) row[b][sum][kSide] += sums[sum];
      }
      graphs[kSide] = {edge, last};
    };
    add_edges.template operator()<0>();
    add_edges.template operator()<1>();
    for (const Sum sum : {kWeight, kPresence, kSquare}) {
      const std::size_t groups = tally.shape().groups[sum];
      if (groups == 0) continue;
      float* const first = tally.sums(sum, a, 0) + first_chain % groups;
      float* const second = tally.sums(sum, a, 0) + (first_chain + 1) % groups;
      for (std::size_t b = 0; b < end; ++b) {
        first[b * stride] += static_cast<float>(row[b][sum][0]);
        if (chains == 2) second[b * stride] += static_cast<float>(row[b][sum][1]);
      }
    }
  }
}

using FourCounts = std::int32_t __attribute__((vector_size(16)));
using FourFloats = float __attribute__((vector_size(16)));

/// A node's neighbours of each colour.
struct alignas(32) Neighbours {
  std::array<std::int32_t, kEdgeColours> by_colour{};

  FourFloats half(std::size_t which) const {
    FourCounts counts;
    std::memcpy(&counts, &by_colour[4 * which], sizeof counts);
    return __builtin_convertvector(counts, FourFloats);
  }
};

struct Meeting {
  double unlike_pairs;  ///< ways to take one neighbour from each side, in different colours
  double neighbours;    ///< of both
};

inline Meeting meet(const Neighbours& one, const Neighbours& other) {
  const FourFloats x = one.half(0) + one.half(1);
  const FourFloats y = other.half(0) + other.half(1);
  const FourFloats alike = one.half(0) * other.half(0) + one.half(1) * other.half(1);
  // The three vectors are summed at once.
  const FourFloats totals =
      __builtin_shufflevector(x, y, 0, 4, 1, 5) + __builtin_shufflevector(x, y, 2, 6, 3, 7);
  const FourFloats alikes = alike + __builtin_shufflevector(alike, alike, 1, 0, 3, 2);
  const FourFloats sums = __builtin_shufflevector(totals, alikes, 0, 1, 4, 4) +
                          __builtin_shufflevector(totals, alikes, 2, 3, 6, 6);
  const double first = sums[0];
  const double second = sums[1];
  return {first * second - sums[2], first + second};
}

/// The sums over a class's nodes.
struct ClassCounts {
  std::array<Both, kEdgeColours> of_colour;
  std::array<Both, kEdgeColours> of_other_colours;
  Both with_itself;  ///< the unlike pairs of a node and itself
  Both half_lowering;
};

/// Of two graphs at one level: the pairs that reach its step, among the nodes that count them.
struct LevelCounts {
  NodeId first_node = 0;
  std::array<LargeVector<Neighbours>, 2> nodes;  ///< from `first_node` on
  std::vector<ClassCounts> classes;
  Both all_crossings{};  ///< ordered pairs that join unlike colours
};

/// The earlier nodes are scattered over more memory than the cache holds.
constexpr std::ptrdiff_t kEdgesAhead = 16;

/// `edges` are those that the level counts.
void count_level(std::span<const Edge> edges, std::size_t level, std::size_t chain, Tally& tally,
                 LevelCounts& counts) {
  const Partition& classes = tally.model().problem.classes;
  const std::size_t first_class = tally.model().first_class(level);
  const NodeId first = counts.first_node = classes.first(first_class);
  const std::size_t side = chain % 2;
  counts.nodes[side].assign(classes.node_count() - first, {});
  Neighbours* const nodes = counts.nodes[side].data();
  for (auto edge = edges.begin(); edge != edges.end(); ++edge) {
    if (edges.end() - edge > kEdgesAhead) {
      __builtin_prefetch(&nodes[edge[kEdgesAhead].source - first]);
    }
    const auto [source, target, weight] = *edge;
    ++nodes[source - first].by_colour[target % kEdgeColours];
    ++nodes[target - first].by_colour[source % kEdgeColours];
  }
  counts.classes.resize(classes.size());
  counts.all_crossings[side] = 0;
  for (std::size_t a = first_class; a < classes.size(); ++a) {
    std::array<std::int64_t, kEdgeColours> sums{};
    std::int64_t alike = 0;
    double with_itself = 0;
    for (NodeId node = classes.first(a), end = classes.end(a); node < end; ++node) {
      const Neighbours& own = nodes[node - first];
      std::ranges::transform(sums, own.by_colour, sums.begin(), std::plus());
      alike += own.by_colour[node % kEdgeColours];
      with_itself += meet(own, own).unlike_pairs;
    }
    const std::int64_t all = std::reduce(sums.begin(), sums.end());
    for (std::size_t colour = 0; colour < kEdgeColours; ++colour) {
      counts.classes[a].of_colour[colour][side] = static_cast<double>(sums[colour]);
      counts.classes[a].of_other_colours[colour][side] = static_cast<double>(all - sums[colour]);
    }
    counts.classes[a].with_itself[side] = with_itself;
    tally.crossings(level, a)[chain] += static_cast<double>(all - alike);
    counts.all_crossings[side] += static_cast<double>(all - alike);
  }
}

/// Those of `edges` that a level counts, which may be the last level's `kept`.
std::span<const Edge> keep_reaching(std::span<const Edge> edges, std::size_t level, NodeId first,
                                    std::vector<Edge>& kept) {
  edges = {std::ranges::lower_bound(edges, first, {}, &Edge::target), edges.end()};
  if (kept.size() < edges.size()) kept.resize(edges.size());
  Edge* next = kept.data();
  for (const Edge edge : edges) {
    *next = edge;
    next += NodeId{edge.source >= first} & NodeId{edge.weight >> level != 0};
  }
  return {kept.data(), next};
}

void add_two_chains(const TwoGraphs& graphs, std::span<const LevelCounts> levels,
                    std::size_t first_chain, Tally& tally) {
  std::vector<Both> per_lowering(tally.shape().classes);
  const auto start = [&](std::size_t a, std::size_t b, const CellTerms& terms, Terms& sums) {
    if (terms.gain == 0) return;
    const ClassCounts& row = levels[terms.level].classes[a];
    const ClassCounts& column = levels[terms.level].classes[b];
    Both ordered = row.of_other_colours[0] * column.of_colour[0];
    for (std::size_t colour = 1; colour < kEdgeColours; ++colour) {
      ordered += row.of_other_colours[colour] * column.of_colour[colour];
    }
    if (a == b) ordered = (ordered - row.with_itself) / 2;
    per_lowering[b] = 1 / (row.half_lowering + column.half_lowering);
    const Both raising = per_lowering[b] * ordered;
    const auto step = static_cast<double>(1U << terms.level);
    sums[kWeight] += terms.gain * step * raising;
    sums[kPresence] += double{terms.presence_gain} * raising;
    sums[kSquare] += terms.gain * step * step * raising;
  };
  const auto add = [&](std::size_t side, const Edge& edge, std::size_t b, const CellTerms& terms,
                       std::array<double, kSumCount>& sums) {
    if (terms.gain == 0) return;
    const LevelCounts& counts = levels[terms.level];
    const Neighbours* const nodes = counts.nodes[side].data();
    if (counts.first_node == 0 && &graphs[side].back() - &edge >= kEdgesAhead) {
      __builtin_prefetch(&nodes[(&edge)[kEdgesAhead].source]);
    }
    const auto [i, j, weight] = edge;
    const Neighbours& of_i = nodes[i - counts.first_node];
    const Neighbours& of_j = nodes[j - counts.first_node];
    const auto [if_absent, neighbours] = meet(of_i, of_j);
    const double presence_scale = terms.presence_gain * per_lowering[b][side];
    const Degree whole_steps = weight >> terms.level << terms.level;
    if (whole_steps == 0) {
      sums[kPresence] -= presence_scale * if_absent;
      return;
    }
    const auto step = static_cast<double>(1U << terms.level);
    const auto base = static_cast<double>(whole_steps);
    // The pairs of unlike colours that touch i or j.
    const double touching =
        neighbours - (of_i.by_colour[i % kEdgeColours] + of_j.by_colour[j % kEdgeColours] +
                      static_cast<int>((i ^ j) % kEdgeColours != 0));
    const double raising = if_absent - touching;
    const double balance = if_absent + touching - counts.all_crossings[side];
    const double scale = terms.gain * per_lowering[b][side];
    const double change = base * balance - step * touching;
    sums[kWeight] += scale * change;
    sums[kPresence] += presence_scale * ((whole_steps == weight ? balance : 0) - if_absent);
    sums[kSquare] +=
        scale * (base * base * balance + step * (2 * base * raising - step * touching));
  };
  add_by_rows(graphs, first_chain, 2, tally, start, add);
}

}  // namespace

void sort_by_target(std::vector<Edge>& edges, NodeId node_count) {
  std::vector<std::size_t> next(node_count + 1);
  for (Edge& edge : edges) {
    if (edge.source > edge.target) std::swap(edge.source, edge.target);
    ++next[edge.target + 1];
  }
  if (std::ranges::is_sorted(edges, {}, &Edge::target)) return;
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<Edge> sorted(edges.size());
  for (const Edge& edge : edges) sorted[next[edge.target]++] = edge;
  edges = std::move(sorted);
}

void add_plain_terms(std::span<const Edge> edges, std::size_t chain, Tally& tally) {
  const auto nothing = [](const auto&...) {};
  add_by_rows({edges, {}}, chain, 1, tally, nothing, nothing);
}

void add_step_terms(std::span<const std::vector<Edge>> graphs, Tally& tally) {
  const ControlModel& model = tally.model();
  const Partition& classes = model.problem.classes;
  const std::size_t levels = model.level_count();
  const std::size_t chains = graphs.size();
  const auto is_used = [&](std::size_t level) { return model.first_class(level) < classes.size(); };
  thread_local std::vector<LevelCounts> counts;
  thread_local std::vector<Edge> kept;
  thread_local std::vector<float> halves;
  counts.resize(chains / 2 * levels);
  for (std::size_t chain = 0; chain < chains; ++chain) {
    std::span<const Edge> edges = graphs[chain];
    for (std::size_t level = 0; level < levels; ++level) {
      if (!is_used(level)) continue;
      const NodeId first = classes.first(model.first_class(level));
      if (level > 0 || first > 0) edges = keep_reaching(edges, level, first, kept);
      count_level(edges, level, chain, tally, counts[chain / 2 * levels + level]);
    }
  }
  for (std::size_t level = 0; level < levels; ++level) {
    if (!is_used(level)) continue;
    tally.find_lowering(level, kEdgeColours, halves);
    for (std::size_t chain = 0; chain < chains; ++chain) {
      std::vector<ClassCounts>& of_classes = counts[chain / 2 * levels + level].classes;
      for (std::size_t a = model.first_class(level); a < classes.size(); ++a) {
        of_classes[a].half_lowering[chain % 2] = halves[a * chains + chain];
      }
    }
  }
  for (std::size_t chain = 0; chain < chains; chain += 2) {
    add_two_chains({graphs[chain], graphs[chain + 1]},
                   std::span(counts).subspan(chain / 2 * levels, levels), chain, tally);
  }
}

}  // namespace mgmoments::samplers
