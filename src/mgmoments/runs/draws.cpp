#include "mgmoments/runs/draws.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "mgmoments/core/error.hpp"
#include "mgmoments/core/parallel.hpp"
#include "mgmoments/core/stopwatch.hpp"
#include "mgmoments/runs/warm_up.hpp"
#include "mgmoments/samplers/starts.hpp"

namespace mgmoments::runs {
namespace {

/// Bounds the graphs held at once, and the work between two looks at the monitor.
constexpr double kEdgesPerBatch = 4e6;

SampleOptions warm_up_options(const DrawOptions& options) {
  SampleOptions warm_up;
  warm_up.sampler = options.sampler;
  warm_up.seed = options.seed;
  warm_up.threads = options.threads;
  return warm_up;
}

/// Chains that give a draw each, round after round. A few pilots warm up and give the first. More
/// chains then branch off them, so that a few draws wait for no more warm-up than they need.
class WarmChains {
 public:
  WarmChains(const GraphSpace& space, const DrawOptions& options,
             const samplers::Registry& samplers, const Monitor& monitor)
      : nodes_(space.node_count()),
        model_(space.model()),
        threads_(options.threads),
        pilots_(space, warm_up_options(options), samplers, Use::kDraws),
        monitor_(monitor) {
    if (!pilots_.has_chains()) {
      only_graph_.emplace(nodes_, samplers::any_graph(space), model_);
      return;
    }
    if (options.count > pilots_.chains) offspring_ = pilots_.offspring();
    WarmUp warm_up;
    monitor.progress(warm_up.progress());
    ensemble_ = std::make_unique<Ensemble>(pilots_, threads_, alone_);
    while (!warm_up.done()) {
      if (monitor.stop_requested()) throw Interrupted();
      monitor.progress(warm_up.progress());
      warm_up.advance(*ensemble_, std::min(warm_up.draws_left_in_window(), steps_at_once()));
    }
    // A correlation that decays exponentially is under 2% after two autocorrelation times. The
    // pilots' longest is the largest of many noisy figures, so this is on the safe side.
    probe_window_ = std::max<std::uint64_t>(
        3, static_cast<std::uint64_t>(std::ceil(warm_up.autocorrelation_time())));
    spacing_ = 2 * probe_window_;
  }

  /// Of the chains that give this round's draws.
  const Setup& setup() const { return rounds_ == 0 ? pilots_ : *offspring_; }
  std::uint64_t round_size() const { return only_graph_ ? kMaxDraws : setup().chains; }
  std::uint64_t spacing() const { return spacing_; }

  std::uint64_t graphs_per_batch() const {
    const double edges = only_graph_ ? static_cast<double>(only_graph_->edges().size() + 1)
                                     : setup().problem->distinct_edges;
    return 1 + static_cast<std::uint64_t>(kEdgesPerBatch / edges);
  }

  /// The first rounds are probed, which measures the spacing far better than the warm-up could.
  void next_round() {
    constexpr std::uint64_t kProbedRounds = samplers::ProbeLog::kWindows / 2;
    if (rounds_ == 0) {
      ensemble_ = std::make_unique<Ensemble>(
          *offspring_, threads_, alone_,
          [&](std::uint64_t chain) { return edges(chain % pilots_.chains); });
    }
    if (++rounds_ <= kProbedRounds) {
      for (int half = 0; half < 2; ++half) {
        ensemble_->next_probe_window();
        advance(probe_window_, true);
      }
      return;
    }
    if (rounds_ == kProbedRounds + 1) {
      spacing_ = samplers::judge_mixing(ensemble_->gather_probes()).spacing;
    }
    advance(spacing_, false);
  }

  /// Any number of threads may call this at once.
  Multigraph graph(std::uint64_t chain) const {
    if (only_graph_) return *only_graph_;
    std::vector<Edge> list = edges(chain);
    const NodeId* const input_node = pilots_.problem->input_node.data();
    for (Edge& edge : list) {
      edge.source = input_node[edge.source];
      edge.target = input_node[edge.target];
    }
    return {nodes_, std::move(list), model_};
  }

 private:
  std::uint64_t steps_at_once() const { return 1 + graphs_per_batch() / setup().chains; }

  void advance(std::uint64_t steps, bool probe) {
    while (steps > 0) {
      if (monitor_.stop_requested()) throw Interrupted();
      const std::uint64_t now = std::min(steps, steps_at_once());
      ensemble_->advance({.draws = now, .probe = probe});
      steps -= now;
    }
  }

  std::vector<Edge> edges(std::uint64_t chain) const {
    const std::size_t per_block = pilots_.plan->design().chains_per_block;
    return ensemble_->block(chain / per_block).edges(chain % per_block);
  }

  std::size_t nodes_;
  Model model_;
  int threads_;
  Setup pilots_;
  std::optional<Setup> offspring_;
  Ranks alone_;
  std::unique_ptr<Ensemble> ensemble_;
  const Monitor& monitor_;
  std::optional<Multigraph> only_graph_;
  std::uint64_t rounds_ = 0;
  std::uint64_t probe_window_ = 0;
  std::uint64_t spacing_ = 0;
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
  const std::uint64_t batch = std::max<std::uint64_t>(
      std::min(chains.graphs_per_batch(), kLeastChains), thread_count(options.threads));
  const auto record = [&](std::uint64_t count) {
    return DrawRecord{count, options.seed, chains.setup().sampler, chains.setup().chains,
                      chains.spacing()};
  };
  const Stopwatch stopwatch;
  for (std::uint64_t done = 0, chain = 0; done < options.count;) {
    if (chain == chains.round_size()) {
      chains.next_round();
      chain = 0;
    }
    if (monitor.stop_requested()) throw Interrupted();
    std::vector<std::optional<Multigraph>> graphs(
        std::min({batch, chains.round_size() - chain, options.count - done}));
    parallel_for(graphs.size(), options.threads, [&](std::size_t index) {
      Multigraph graph = chains.graph(chain + index);
      if (visitor.in_parallel) visitor.in_parallel(done + index, graph);
      if (visitor.in_order) graphs[index] = std::move(graph);
    });
    for (const std::optional<Multigraph>& graph : graphs) {
      if (visitor.in_order) visitor.in_order(done, *graph);
      ++done;
      if (visitor.enough && visitor.enough()) return record(done);
    }
    chain += graphs.size();
    const double fraction = static_cast<double>(done) / static_cast<double>(options.count);
    monitor.progress({"drawing", fmt::format("{} of {}", done, options.count), fraction,
                      stopwatch.wall_seconds() * (1 - fraction) / fraction});
  }
  return record(options.count);
}

}  // namespace mgmoments::runs
