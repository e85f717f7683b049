#include "mgmoments/samplers/controls/measure_edges.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include "mgmoments/core/parallel.hpp"

namespace mgmoments::samplers {
namespace {

/// One value for each of two chains, which share the work on a cell.
using Both = double __attribute__((vector_size(16)));
/// The same, for two threads to write: setting one element of a vector may write both.
using EachOfTwo = std::array<double, 2>;

Both both(const EachOfTwo& values) {
  return Both{values[0], values[1]};
}

using Terms = std::array<Both, kSumCount>;
using TwoGraphs = std::array<std::span<const Edge>, 2>;

/// The earlier nodes are scattered over more memory than the cache holds.
constexpr std::ptrdiff_t kEdgesAhead = 16;

/// Adds the terms of `chains` chains, one or two, a row of classes at a time. The graphs begin at
/// `first_row`. Each cell starts from what it would hold if all its pairs were absent, to which
/// `controls.start(a, b, terms, sums)` adds, and `controls.add(side, edge, b, terms, sums)` adds to
/// what an edge changes. Rows are summed in doubles, since these two parts nearly cancel.
template <typename Controls>
void add_rows(TwoGraphs graphs, std::size_t first_row, std::size_t end_row, std::size_t first_chain,
              std::size_t chains, Tally& tally, Controls controls) {
  const ControlModel& model = tally.model();
  const Partition& classes = model.problem.classes;
  const ClassPairs pairs = model.problem.space.pairs();
  thread_local std::vector<Terms> scratch;
  scratch.resize(classes.size());
  Terms* const row = scratch.data();
  const std::size_t stride = tally.stride();
  const std::uint32_t* const class_of = classes.parts().data();
  for (std::size_t a = first_row; a < end_row; ++a) {
    const CellTerms* const cells = &model.terms(a, 0);
    const std::size_t end = pairs.row_end(a);
    for (std::size_t b = 0; b < end; ++b) {
      const CellTerms& terms = cells[b];
      const double weight = terms.weight;
      const Both count = Both{} + static_cast<double>(static_cast<std::int64_t>(pairs.count(a, b)));
      Terms sums{-count * weight, -count * double{terms.presence},
                 count * (weight * weight - terms.square)};
      controls.start(a, b, terms, sums);
      row[b] = sums;
    }
    const NodeId end_node = a == pairs.loop_row() ? classes.node_count() + 1 : classes.end(a);
    const auto add_edges = [&]<std::size_t kSide>() {
      const Edge* edge = graphs[kSide].data();
      const Edge* const last = edge + graphs[kSide].size();
      for (; edge != last && edge->target < end_node; ++edge) {
        if (last - edge > kEdgesAhead) __builtin_prefetch(&class_of[edge[kEdgesAhead].source]);
        const std::size_t b = class_of[edge->source];
        const CellTerms& terms = cells[b];
        const auto excess = static_cast<double>(edge->weight - terms.least);
        std::array<double, kSumCount> sums{excess, 1, excess * (excess - 2.0 * terms.weight)};
        controls.add(kSide, *edge, b, terms, sums);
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

/// The same for all rows, which idle threads share, each with a copy of `controls`.
template <typename Controls>
void add_by_rows(const TwoGraphs& graphs, std::size_t first_chain, std::size_t chains, Tally& tally,
                 const Controls& controls) {
  const Partition& classes = tally.model().problem.classes;
  const ClassPairs pairs = tally.model().problem.space.pairs();
  const PairLayout layout = pairs.layout();
  const auto from_row = [&](std::span<const Edge> edges, std::size_t a) -> std::span<const Edge> {
    if (a == layout.first_row) return edges;
    if (a == layout.side) return {};
    const NodeId first = a == pairs.loop_row() ? classes.node_count() : classes.first(a);
    return {std::ranges::lower_bound(edges, first, {}, &Edge::target), edges.end()};
  };
  const auto nanoseconds = [&](std::size_t a) {
    const std::size_t edges = from_row(graphs[0], a).size() - from_row(graphs[0], a + 1).size();
    return static_cast<double>(10 * (pairs.row_end(a) + chains * edges));
  };
  share_ranges(layout.first_row, layout.side, nanoseconds, [&](std::size_t first, std::size_t end) {
    add_rows({from_row(graphs[0], first), from_row(graphs[1], first)}, first, end, first_chain,
             chains, tally, controls);
  });
}

struct NoControls {
  void start(const auto&... /*cell*/) const {}
  void add(const auto&... /*edge*/) const {}
};

using FourCounts = std::int32_t __attribute__((vector_size(16)));
using FourFloats = float __attribute__((vector_size(16)));

/// A node's neighbours of each colour, in its row or its column. Stub matching counts their edges.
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

/// Without the rounding of floats, which counts of edges can outgrow.
inline Meeting meet_exactly(const Neighbours& one, const Neighbours& other) {
  std::array<std::int64_t, 3> sums{};
  for (std::size_t colour = 0; colour < kEdgeColours; ++colour) {
    sums[0] += one.by_colour[colour];
    sums[1] += other.by_colour[colour];
    sums[2] += std::int64_t{one.by_colour[colour]} * other.by_colour[colour];
  }
  return {static_cast<double>(sums[0] * sums[1] - sums[2]), static_cast<double>(sums[0] + sums[1])};
}

/// The sums over a margin's nodes.
struct ClassCounts {
  std::array<EachOfTwo, kEdgeColours> of_colour;
  std::array<EachOfTwo, kEdgeColours> of_other_colours;
  EachOfTwo with_itself;  ///< the unlike pairs of a node and itself
  Both half_lowering;
};

/// Of two graphs at one level: the pairs that reach its step, among the nodes that count them.
struct LevelCounts {
  NodeId first_node = 0;
  /// From `first_node` on. A directed graph has those of its rows, and then those of its columns.
  std::array<LargeVector<Neighbours>, 2> nodes;
  std::vector<ClassCounts> margins;
  EachOfTwo all_crossings{};  ///< the ends of the pairs that join unlike colours
};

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

/// For each of a directed graph's edges, the weight of its reverse.
void find_reverses(std::span<const Edge> edges, NodeId nodes, std::vector<std::int32_t>& reverses) {
  std::vector<std::uint32_t> next(nodes + 2);
  for (const Edge& edge : edges) ++next[edge.source + 2];
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<std::uint32_t> by_source(edges.size());
  for (std::uint32_t at = 0; at < edges.size(); ++at) by_source[next[edges[at].source + 1]++] = at;
  std::vector<std::int32_t> row(nodes);
  reverses.resize(edges.size());
  for (std::size_t node = 0, end = 0; node < nodes; ++node) {
    const std::size_t first = end;
    for (; end < edges.size() && edges[end].target == node; ++end) {
      row[edges[end].source] = static_cast<std::int32_t>(edges[end].weight);
    }
    for (std::uint32_t at = next[node]; at < next[node + 1]; ++at) {
      reverses[by_source[at]] = row[edges[by_source[at]].target];
    }
    for (const Edge& edge : edges.subspan(first, end - first)) row[edge.source] = 0;
  }
}

/// The swaps of a pair that reaches its step.
struct Swaps {
  double if_absent;  ///< those that would raise it, as its cell has counted them already
  double raising;
  double lowering;
};

/// The g for which [W > 0] + exp(-mean) (mean g(W + 1) - W g(W)) is nearly constant.
double presence_factor(double weight, double mean) {
  return (weight + 1 + mean) / (weight * (weight + 1));
}

/// The controls of two chains. docs/methods.md derives them.
template <bool kDirected, bool kStubs>
class StepControls {
 public:
  /// Only a directed graph needs `reverses`, from find_reverses().
  StepControls(const TwoGraphs& graphs, std::span<const std::vector<std::int32_t>> reverses,
               std::span<const LevelCounts> levels, const Problem& problem)
      : graphs_(graphs),
        levels_(levels),
        pairs_(problem.space.pairs()),
        nodes_(problem.node_count()),
        turns_(problem.space.model().is_undirected() ? 2 : 1),
        per_lowering_(problem.class_count()),
        reverses_(reverses) {}

  /// `edges` are those that the level counts.
  static void count_level(std::span<const Edge> edges, std::size_t level, std::size_t chain,
                          Tally& tally, LevelCounts& counts) {
    const Problem& problem = tally.model().problem;
    const Partition& classes = problem.classes;
    const std::size_t first_class = tally.model().first_class(level);
    const NodeId first = counts.first_node;
    const NodeId columns = kDirected ? classes.node_count() : 0;
    const std::size_t side = chain % 2;
    counts.nodes[side].assign(classes.node_count() - first + columns, {});
    Neighbours* const nodes = counts.nodes[side].data();
    for (auto edge = edges.begin(); edge != edges.end(); ++edge) {
      if (edges.end() - edge > kEdgesAhead) {
        __builtin_prefetch(&nodes[edge[kEdgesAhead].source - first + columns]);
      }
      const auto [source, target, weight] = *edge;
      const auto count = static_cast<std::int32_t>(kStubs ? weight : 1);
      nodes[source - first + columns].by_colour[target % kEdgeColours] += count;
      nodes[target - first].by_colour[source % kEdgeColours] += count;
    }
    ClassCounts* const margins = counts.margins.data();
    double all_crossings = 0;
    for (std::size_t margin = first_class; margin < counts.margins.size(); ++margin) {
      const bool is_column = kDirected && margin >= classes.size();
      const std::size_t a = is_column ? margin - classes.size() : margin;
      std::array<std::int64_t, kEdgeColours> sums{};
      std::int64_t alike = 0;
      double with_itself = 0;
      for (NodeId node = classes.first(a), end = classes.end(a); node < end; ++node) {
        const Neighbours& own = nodes[node - first + (is_column ? columns : 0)];
        std::ranges::transform(sums, own.by_colour, sums.begin(), std::plus());
        alike += own.by_colour[node % kEdgeColours];
        if (!is_column) with_itself += meeting_of(own, nodes[node - first + columns]).unlike_pairs;
      }
      const std::int64_t all = std::reduce(sums.begin(), sums.end());
      ClassCounts& found = margins[margin];
      for (std::size_t colour = 0; colour < kEdgeColours; ++colour) {
        found.of_colour[colour][side] = static_cast<double>(sums[colour]);
        found.of_other_colours[colour][side] = static_cast<double>(all - sums[colour]);
      }
      found.with_itself[side] = with_itself;
      tally.crossings(level, a)[chain] += static_cast<double>(all - alike);
      all_crossings += static_cast<double>(all - alike);
    }
    counts.all_crossings[side] = all_crossings;
  }

  void start(std::size_t a, std::size_t b, const CellTerms& terms, Terms& sums) {
    if (terms.gain == 0) return;
    const std::vector<ClassCounts>& margins = levels_[terms.level].margins;
    const bool is_loop = a == pairs_.loop_row();
    const ClassCounts& row = margins[is_loop ? b : a];
    const ClassCounts& column = margins[kDirected ? pairs_.loop_row() + b : b];
    Both ordered = both(row.of_other_colours[0]) * both(column.of_colour[0]);
    for (std::size_t colour = 1; colour < kEdgeColours; ++colour) {
      ordered += both(row.of_other_colours[colour]) * both(column.of_colour[colour]);
    }
    if (a == b) ordered = (ordered - both(row.with_itself)) / turns_;
    if (is_loop) ordered = both(row.with_itself);
    const double share = kStubs && is_loop ? 1 / turns_ : 2 / turns_;
    per_lowering_[b] = share / (row.half_lowering + margins[b].half_lowering);
    const Both raising = per_lowering_[b] * ordered;
    const auto step = static_cast<double>(1U << terms.level);
    sums[kWeight] += terms.gain * step * raising;
    sums[kPresence] +=
        terms.presence_gain * (kStubs ? presence_factor(1, terms.weight) : 1.0) * raising;
    sums[kSquare] += terms.gain * (kStubs ? 1.0 - terms.weight : step * step) * raising;
  }

  [[gnu::always_inline]] void add(std::size_t side, const Edge& edge, std::size_t b,
                                  const CellTerms& terms,
                                  std::array<double, kSumCount>& sums) const {
    if (terms.gain == 0) return;
    const auto [if_absent, raising, lowering] = count_swaps(side, edge, terms.level);
    const double scale = terms.gain * per_lowering_[b][side];
    const double presence_scale = terms.presence_gain * per_lowering_[b][side];
    // The control for g, given at the weight once raised, as it is, and once raised from 0.
    const auto control = [&, up = raising, down = lowering, counted = if_absent](
                             double raised, double now, double from_zero) {
      return up * raised - down * now - counted * from_zero;
    };
    if constexpr (kStubs) {
      const auto weight = static_cast<double>(edge.weight);
      const double mean = terms.weight;
      sums[kWeight] += scale * control(1, 1, 1);
      sums[kPresence] +=
          presence_scale * control(presence_factor(weight + 1, mean), presence_factor(weight, mean),
                                   presence_factor(1, mean));
      sums[kSquare] += scale * control(weight + 1 - mean, weight - mean, 1 - mean);
    } else {
      const Degree whole_steps = edge.weight >> terms.level << terms.level;
      const auto step = static_cast<double>(1U << terms.level);
      const auto base = static_cast<double>(whole_steps);
      const double is_whole = whole_steps == edge.weight ? 1 : 0;
      sums[kWeight] += scale * control(base + step, base, step);
      sums[kPresence] += presence_scale * control(is_whole, is_whole, 1);
      sums[kSquare] += scale * control((base + step) * (base + step), base * base, step * step);
    }
  }

 private:
  static Meeting meeting_of(const Neighbours& one, const Neighbours& other) {
    return kStubs ? meet_exactly(one, other) : meet(one, other);
  }

  [[gnu::always_inline]] Swaps count_swaps(std::size_t side, const Edge& edge,
                                           std::size_t level) const {
    const LevelCounts& counts = levels_[level];
    const Neighbours* const rows = counts.nodes[side].data();
    const Neighbours* const columns = rows + (kDirected ? nodes_ : 0);
    if (counts.first_node == 0 && &graphs_[side].back() - &edge >= kEdgesAhead) {
      __builtin_prefetch(&columns[(&edge)[kEdgesAhead].source]);
    }
    const bool is_loop = edge.target == nodes_;
    const NodeId j = edge.source;
    const NodeId i = is_loop ? j : edge.target;
    const Neighbours& of_i = rows[i - counts.first_node];
    const Neighbours& of_j = columns[j - counts.first_node];
    const auto ways = [&](Degree weight) {
      return static_cast<double>(kStubs ? weight : Degree{weight >> level != 0});
    };
    const auto unlike_ends = [&](const Neighbours& at_i, const Neighbours& at_j, double all) {
      return all - at_i.by_colour[i % kEdgeColours] - at_j.by_colour[j % kEdgeColours];
    };
    const auto [if_absent, neighbours] = meeting_of(of_i, of_j);
    const double own = ways(edge.weight);
    if (own == 0) return {if_absent, if_absent, 0};
    const double ends = unlike_ends(of_i, of_j, neighbours);
    if (is_loop) {
      return {if_absent, if_absent, (kStubs ? 2 * own : 1) * (counts.all_crossings[side] - ends)};
    }
    // The pairs of unlike colours that touch i or j.
    const double is_unlike = (i ^ j) % kEdgeColours != 0 ? 1 : 0;
    const double touching = ends - own * is_unlike;
    double away = counts.all_crossings[side] / 2 - touching;
    if constexpr (kDirected) {
      away -= unlike_ends(columns[i], rows[j], meeting_of(columns[i], rows[j]).neighbours) -
              ways(reverses_[side][&edge - graphs_[side].data()]) * is_unlike;
    }
    return {if_absent, if_absent - own * touching, own * turns_ * away};
  }

  TwoGraphs graphs_;
  std::span<const LevelCounts> levels_;
  ClassPairs pairs_;
  NodeId nodes_;
  double turns_;  ///< the ways to take an edge as (l,k)
  std::vector<Both> per_lowering_;
  std::span<const std::vector<std::int32_t>> reverses_;
};

template <typename Controls>
void add_controlled(std::span<const std::vector<Edge>> graphs, Tally& tally) {
  const ControlModel& model = tally.model();
  const Partition& classes = model.problem.classes;
  const std::size_t levels = model.level_count();
  const std::size_t chains = graphs.size();
  const auto is_used = [&](std::size_t level) { return model.first_class(level) < classes.size(); };
  thread_local std::vector<LevelCounts> scratch;
  thread_local std::vector<float> halves;
  scratch.resize(chains / 2 * levels);
  const std::span<LevelCounts> counts = scratch;
  for (std::size_t at = 0; at < counts.size(); ++at) {
    const std::size_t first_class = model.first_class(at % levels);
    counts[at].first_node = first_class > 0 ? classes.first(first_class) : 0;
    counts[at].margins.resize(model.problem.rows.size());
  }
  std::vector<std::vector<std::int32_t>> reverses(chains);
  share_out(chains, [&](std::size_t chain) {
    thread_local std::vector<Edge> kept;
    std::span<const Edge> edges = graphs[chain];
    if (model.problem.space.model().is_directed())
      find_reverses(edges, classes.node_count(), reverses[chain]);
    edges = {edges.begin(),
             std::ranges::lower_bound(edges, classes.node_count(), {}, &Edge::target)};
    for (std::size_t level = 0; level < levels; ++level) {
      if (!is_used(level)) continue;
      LevelCounts& own = counts[chain / 2 * levels + level];
      if (level > 0 || own.first_node > 0)
        edges = keep_reaching(edges, level, own.first_node, kept);
      Controls::count_level(edges, level, chain, tally, own);
    }
  });
  for (std::size_t level = 0; level < levels; ++level) {
    if (!is_used(level)) continue;
    tally.find_lowering(level, kEdgeColours, halves);
    for (std::size_t chain = 0; chain < chains; ++chain) {
      std::vector<ClassCounts>& margins = counts[chain / 2 * levels + level].margins;
      for (std::size_t a = model.first_class(level); a < classes.size(); ++a) {
        margins[a].half_lowering[chain % 2] = halves[a * chains + chain];
      }
    }
  }
  for (std::size_t chain = 0; chain < chains; chain += 2) {
    const TwoGraphs two{graphs[chain], graphs[chain + 1]};
    add_by_rows(two, chain, 2, tally,
                Controls(two, std::span(reverses).subspan(chain, 2),
                         counts.subspan(chain / 2 * levels, levels), model.problem));
  }
}

}  // namespace

void sort_by_row(std::vector<Edge>& edges, const Problem& problem) {
  const bool is_undirected = problem.space.model().is_undirected();
  for (Edge& edge : edges) {
    if (!is_undirected || edge.source > edge.target) std::swap(edge.source, edge.target);
    if (edge.source == edge.target) edge.target = problem.node_count();
  }
  if (std::ranges::is_sorted(edges, {}, &Edge::target)) return;
  std::vector<std::size_t> next(problem.node_count() + 2);
  for (const Edge& edge : edges) ++next[edge.target + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<Edge> sorted(edges.size());
  for (const Edge& edge : edges) sorted[next[edge.target]++] = edge;
  edges = std::move(sorted);
}

void add_plain_terms(std::span<const Edge> edges, std::size_t chain, Tally& tally) {
  add_by_rows({edges, {}}, chain, 1, tally, NoControls());
}

void add_step_terms(std::span<const std::vector<Edge>> graphs, Tally& tally) {
  const Model& model = tally.model().problem.space.model();
  constexpr std::array kByKind{
      add_controlled<StepControls<false, false>>, add_controlled<StepControls<false, true>>,
      add_controlled<StepControls<true, false>>, add_controlled<StepControls<true, true>>};
  kByKind[(model.is_directed() ? 2 : 0) + (model.is_stubs() ? 1 : 0)](graphs, tally);
}

}  // namespace mgmoments::samplers
