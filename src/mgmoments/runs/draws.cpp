#include "mgmoments/runs/draws.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "mgmoments/core/error.hpp"
#include "mgmoments/core/parallel.hpp"
#include "mgmoments/core/stopwatch.hpp"
#include "mgmoments/runs/warm_up.hpp"
#include "mgmoments/samplers/simple/nested_graph.hpp"

namespace mgmoments::runs {
namespace {

/// A correlation that decays exponentially falls to e^-4, under 2%, in two autocorrelation times.
constexpr double kSpacingInAutocorrelationTimes = 2;
/// Bounds the graphs held at once, and the work between two looks at the monitor.
constexpr double kEdgesPerBatch = 4e6;

Multigraph the_only_graph(const GraphSpace& space) {
  if (space.model().is_simple()) return {space.node_count(), samplers::nested_graph(space, true)};
  std::vector<NodeId> hubs;  // every edge touches one of the two largest nodes
  for (NodeId node = 0; node < space.node_count(); ++node) {
    hubs.push_back(node);
    std::ranges::sort(hubs, std::greater{}, [&](NodeId hub) { return space.degrees()[hub]; });
    if (hubs.size() > 2) hubs.pop_back();
  }
  std::vector<Edge> edges;
  for (const NodeId hub : hubs) {
    for (NodeId node = 0; node < space.node_count(); ++node) {
      if (node == hub || node == hubs[0]) continue;
      edges.push_back({hub, node, space.least_weight(space.class_of(hub), space.class_of(node))});
    }
  }
  return {space.node_count(), std::move(edges)};
}

SampleOptions warm_up_options(const DrawOptions& options) {
  SampleOptions warm_up;
  warm_up.sampler = options.sampler;
  warm_up.seed = options.seed;
  warm_up.chains = kLeastChains;
  warm_up.threads = options.threads;
  return warm_up;
}

/// Chains that have warmed up, and move on together from one set of draws to the next.
class WarmChains {
 public:
  WarmChains(const GraphSpace& space, const DrawOptions& options,
             const samplers::Registry& samplers, const Monitor& monitor)
      : nodes_(space.node_count()),
        setup_(space, warm_up_options(options), samplers, Use::kDraws),
        ensemble_(setup_, options.threads, alone_),
        monitor_(monitor) {
    if (!setup_.has_chains()) only_graph_ = the_only_graph(space);
    while (!only_graph_ && !warm_up_.done()) {
      if (monitor.stop_requested()) throw Interrupted();
      monitor.progress(warm_up_.progress());
      warm_up_.advance(ensemble_, std::min(warm_up_.draws_left_in_window(), steps_at_once()));
    }
  }

  const Setup& setup() const { return setup_; }

  std::uint64_t spacing() const {
    if (only_graph_) return 0;
    return static_cast<std::uint64_t>(
        std::ceil(kSpacingInAutocorrelationTimes * warm_up_.autocorrelation_time()));
  }

  std::uint64_t graphs_per_batch() const {
    const double edges = only_graph_ ? static_cast<double>(only_graph_->edges().size() + 1)
                                     : setup().problem->distinct_edges;
    return 1 + static_cast<std::uint64_t>(kEdgesPerBatch / edges);
  }

  void advance() {
    for (std::uint64_t left = spacing(); left > 0;) {
      if (monitor_.stop_requested()) throw Interrupted();
      const std::uint64_t steps = std::min(left, steps_at_once());
      ensemble_.advance({.draws = steps});
      left -= steps;
    }
  }

  /// Any number of threads may call this at once.
  Multigraph graph(std::uint64_t chain) {
    if (only_graph_) return *only_graph_;
    const std::size_t per_block = setup().plan->design().chains_per_block;
    std::vector<Edge> edges = ensemble_.block(chain / per_block).edges(chain % per_block);
    for (Edge& edge : edges) {
      edge = {setup().input_node[edge.source], setup().input_node[edge.target], edge.weight};
    }
    return {nodes_, std::move(edges)};
  }

 private:
  std::uint64_t steps_at_once() const { return 1 + graphs_per_batch() / setup_.chains; }

  std::size_t nodes_;
  Setup setup_;
  Ranks alone_;
  Ensemble ensemble_;
  WarmUp warm_up_;
  const Monitor& monitor_;
  std::optional<Multigraph> only_graph_;
};

}  // namespace

void check_draw_options(const DrawOptions& options, const samplers::Registry& samplers) {
  if (options.count == 0 || options.count > kMaxDraws) {
    throw InputError("the draws must number from 1 to {}, not {}", kMaxDraws, options.count);
  }
  if (options.sampler != samplers::kAutoSampler) samplers.at(options.sampler);
}

DrawRecord for_each_draw(const GraphSpace& space, const DrawOptions& options,
                         const samplers::Registry& samplers, const DrawVisitor& visitor,
                         const Monitor& monitor) {
  check_draw_options(options, samplers);
  WarmChains chains(space, options, samplers, monitor);
  const std::uint64_t round = std::max(chains.setup().chains, kLeastChains);
  const std::uint64_t batch =
      std::max<std::uint64_t>(chains.graphs_per_batch(), thread_count(options.threads));
  const Stopwatch stopwatch;
  for (std::uint64_t done = 0; done < options.count;) {
    if (done % round == 0) chains.advance();
    if (monitor.stop_requested()) throw Interrupted();
    std::vector<std::optional<Multigraph>> graphs(
        std::min({batch, round - done % round, options.count - done}));
    parallel_for(graphs.size(), options.threads, [&](std::size_t index) {
      Multigraph graph = chains.graph(done % round + index);
      if (visitor.in_parallel) visitor.in_parallel(done + index, graph);
      if (visitor.in_order) graphs[index] = std::move(graph);
    });
    for (const std::optional<Multigraph>& graph : graphs) {
      if (visitor.in_order) visitor.in_order(done, *graph);
      ++done;
    }
    const double fraction = static_cast<double>(done) / static_cast<double>(options.count);
    monitor.progress({"drawing", fmt::format("{} of {}", done, options.count), fraction,
                      stopwatch.wall_seconds() * (1 - fraction) / fraction});
  }
  return {options.count, options.seed, chains.setup().sampler, chains.setup().chains,
          chains.spacing()};
}

}  // namespace mgmoments::runs
