#include "mgmoments/samplers/controls/measure_edges.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace mgmoments::samplers {
namespace {

using Terms = std::array<double, kSumCount>;

/// Adds one chain's terms to the tally, a row of classes at a time. `start(a, row)` gives what the
/// cells (a, b) would hold if all their pairs were absent, and `add(edge, terms, sums)` adds what
/// an edge changes. Rows are summed in doubles, since these two parts nearly cancel.
template <typename Start, typename Add>
void add_by_rows(std::span<const Edge> edges, std::size_t chain, std::size_t first_class,
                 Tally& tally, const Start& start, const Add& add) {
  const ControlModel& model = tally.model();
  const Partition& classes = model.problem.classes;
  const ClassPairs pairs = model.problem.space.pairs();
  std::vector<Terms> row(classes.size());
  auto edge = edges.begin();
  for (std::size_t a = first_class; a < classes.size(); ++a) {
    const CellTerms* const cells = &model.terms(a, 0);
    const std::size_t end = pairs.row_end(a);
    for (std::size_t b = first_class; b < end; ++b) {
      const CellTerms& terms = cells[b];
      const double weight = terms.weight;
      const auto count = static_cast<double>(pairs.count(a, b));
      row[b] = {-count * weight, -count * terms.presence, count * (weight * weight - terms.square)};
    }
    start(a, std::span(row).first(end));
    for (; edge != edges.end() && edge->target < classes.end(a); ++edge) {
      const std::size_t b = classes.part_of(edge->source);
      const CellTerms& terms = cells[b];
      const auto excess = static_cast<double>(edge->weight - terms.least);
      row[b][kWeight] += excess;
      row[b][kPresence] += 1;
      row[b][kSquare] += excess * (excess - 2.0 * terms.weight);
      add(*edge, a, b, terms, row[b]);
    }
    for (const Sum sum : {kWeight, kPresence, kSquare}) {
      const std::size_t groups = tally.shape().groups[sum];
      if (groups == 0) continue;
      float* const sums = tally.sums(sum, a, 0) + chain % groups;
      for (std::size_t b = first_class; b < end; ++b) {
        sums[b * tally.stride()] += static_cast<float>(row[b][sum]);
      }
    }
  }
}

/// The neighbours of a node, or of all nodes of a class, by colour.
template <typename Count>
using ByColour = std::array<Count, kEdgeColours>;

template <typename Count>
Count total(const ByColour<Count>& counts) {
  return std::accumulate(counts.begin(), counts.end(), Count{0});
}

/// Ways to take one neighbour from each side, in different colours.
template <typename Count>
double unlike_pairs(const ByColour<Count>& first, const ByColour<Count>& second) {
  std::array<double, 2> alike{};  // which vectorise, as one running sum would not
  for (std::size_t colour = 0; colour < kEdgeColours; colour += 2) {
    alike[0] += static_cast<double>(first[colour]) * second[colour];
    alike[1] += static_cast<double>(first[colour + 1]) * second[colour + 1];
  }
  return static_cast<double>(total(first)) * total(second) - (alike[0] + alike[1]);
}

/// Of one graph at one level: the pairs that reach its step, among the nodes that count them.
struct LevelCounts {
  NodeId first_node = 0;
  LargeVector<ByColour<std::int32_t>> nodes;  ///< from `first_node` on
  std::vector<ByColour<double>> classes;
  std::vector<double> with_itself;  ///< each class's unlike_pairs() of a node and itself
  double all_crossings = 0;         ///< ordered pairs that join unlike colours

  const ByColour<std::int32_t>& of(NodeId node) const { return nodes[node - first_node]; }
  double crossings(NodeId node) const { return total(of(node)) - of(node)[node % kEdgeColours]; }
};

/// The earlier nodes are scattered over more memory than the cache holds.
constexpr std::ptrdiff_t kEdgesAhead = 16;

void count_level(std::span<const Edge> edges, std::size_t level, std::size_t chain, Tally& tally,
                 LevelCounts& counts) {
  const Partition& classes = tally.model().problem.classes;
  const std::size_t first_class = tally.model().first_class(level);
  const NodeId first = counts.first_node = classes.first(first_class);
  counts.nodes.assign(classes.node_count() - first, {});
  const auto from = std::ranges::lower_bound(edges, first, {}, &Edge::target);
  for (auto edge = from; edge != edges.end(); ++edge) {
    if (level == 0 && edges.end() - edge > kEdgesAhead) {
      __builtin_prefetch(&counts.of(edge[kEdgesAhead].source));
    }
    if (edge->source < first) continue;
    const int reaches = edge->weight >> level != 0 ? 1 : 0;
    counts.nodes[edge->source - first][edge->target % kEdgeColours] += reaches;
    counts.nodes[edge->target - first][edge->source % kEdgeColours] += reaches;
  }
  counts.classes.assign(classes.size(), {});
  counts.with_itself.assign(classes.size(), 0);
  counts.all_crossings = 0;
  for (std::size_t a = first_class; a < classes.size(); ++a) {
    double crossings = 0;
    for (NodeId node = classes.first(a); node < classes.end(a); ++node) {
      std::ranges::transform(counts.classes[a], counts.of(node), counts.classes[a].begin(),
                             std::plus());
      counts.with_itself[a] += unlike_pairs(counts.of(node), counts.of(node));
      crossings += counts.crossings(node);
    }
    tally.crossings(level, a)[chain] += crossings;
    counts.all_crossings += crossings;
  }
}

void add_chain(std::span<const Edge> edges, std::span<const LevelCounts> levels,
               std::span<const std::vector<float>> halves, std::size_t chain, Tally& tally) {
  const std::size_t chains = tally.shape().chains;
  std::vector<double> per_lowering(tally.shape().classes);
  const auto start = [&](std::size_t a, std::span<Terms> row) {
    for (std::size_t b = 0; b < row.size(); ++b) {
      const CellTerms& terms = tally.model().terms(a, b);
      if (terms.gain == 0) continue;
      const LevelCounts& counts = levels[terms.level];
      const float* const half = &halves[terms.level][chain];
      per_lowering[b] = 1 / (half[a * chains] + half[b * chains]);
      const double ordered = unlike_pairs(counts.classes[a], counts.classes[b]);
      const double raising =
          per_lowering[b] * (a == b ? (ordered - counts.with_itself[a]) / 2 : ordered);
      const auto step = static_cast<double>(1U << terms.level);
      row[b][kWeight] += terms.gain * raising * step;
      row[b][kPresence] += terms.presence_gain * raising;
      row[b][kSquare] += terms.gain * raising * step * step;
    }
  };
  const Edge* const last = edges.data() + edges.size();
  const auto add = [&](const Edge& edge, std::size_t, std::size_t b, const CellTerms& terms,
                       Terms& sums) {
    if (terms.gain == 0) return;
    const LevelCounts& counts = levels[terms.level];
    if (counts.first_node == 0 && last - &edge > kEdgesAhead) {
      __builtin_prefetch(&counts.of((&edge)[kEdgesAhead].source));
    }
    const auto [i, j, weight] = edge;
    const double if_absent = unlike_pairs(counts.of(i), counts.of(j));
    const Degree whole_steps = weight >> terms.level << terms.level;
    if (whole_steps == 0) {
      sums[kPresence] -= terms.presence_gain * per_lowering[b] * if_absent;
      return;
    }
    const auto step = static_cast<double>(1U << terms.level);
    const auto base = static_cast<double>(whole_steps);
    // The pairs of unlike colours that touch i or j.
    const double touching = counts.crossings(i) + counts.crossings(j) -
                            static_cast<double>(i % kEdgeColours != j % kEdgeColours);
    const double raising = if_absent - touching;
    const double balance = raising - (counts.all_crossings - 2 * touching);
    const double control = step * raising + base * balance;
    const double scale = terms.gain * per_lowering[b];
    sums[kWeight] += scale * (control - step * if_absent);
    sums[kPresence] +=
        terms.presence_gain * per_lowering[b] * ((whole_steps == weight ? balance : 0) - if_absent);
    sums[kSquare] += scale * (base * control + step * (raising * (base + step) - step * if_absent));
  };
  add_by_rows(edges, chain, 0, tally, start, add);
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

void add_plain_terms(std::span<const Edge> edges, std::size_t chain, Tally& tally,
                     std::size_t first_class) {
  const auto nothing = [](const auto&...) {};
  add_by_rows(edges, chain, first_class, tally, nothing, nothing);
}

void add_step_terms(std::span<const std::vector<Edge>> graphs, Tally& tally) {
  const ControlModel& model = tally.model();
  const std::size_t levels = model.level_count();
  thread_local std::vector<LevelCounts> counts;
  thread_local std::vector<std::vector<float>> halves;
  counts.resize(graphs.size() * levels);
  halves.resize(levels);
  for (std::size_t level = 0; level < levels; ++level) {
    if (model.first_class(level) == model.problem.class_count()) continue;
    for (std::size_t chain = 0; chain < graphs.size(); ++chain) {
      count_level(graphs[chain], level, chain, tally, counts[chain * levels + level]);
    }
    tally.find_lowering(level, kEdgeColours, halves[level]);
  }
  for (std::size_t chain = 0; chain < graphs.size(); ++chain) {
    add_chain(graphs[chain], std::span(counts).subspan(chain * levels, levels), halves, chain,
              tally);
  }
}

}  // namespace mgmoments::samplers
