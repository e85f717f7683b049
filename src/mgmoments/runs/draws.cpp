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

/// These bound the graphs held at once, and the work between two looks at the monitor.
constexpr double kEdgesPerBatch = 4e6;
constexpr double kSecondsPerBatch = 0.1;

SampleOptions warm_up_options(const DrawOptions& options) {
  SampleOptions warm_up;
  warm_up.sampler = options.sampler;
  warm_up.seed = options.seed;
  warm_up.threads = options.threads;
  return warm_up;
}

/// Takes a draw and its place in the batch, on any thread.
using Receiver = std::function<void(std::uint64_t place, Multigraph)>;

/// Gives draws batch by batch. Where they cannot be made exactly, chains give one each, round after
/// round. A few pilots warm up and give the first. More chains then branch off them, so that a few
/// draws wait for no more warm-up than they need.
class DrawSource {
 public:
  DrawSource(const GraphSpace& space, const DrawOptions& options,
             const samplers::Registry& samplers, const Monitor& monitor)
      : space_(space),
        threads_(options.threads),
        pilots_(space, warm_up_options(options), samplers, Use::kDraws),
        monitor_(monitor) {
    if (!pilots_.has_chains()) {
      const std::vector<Edge> only = samplers::any_graph(space);
      edges_per_graph_ = static_cast<double>(only.size() + 1);
      exact_draw_ = [only](RandomStream&) { return std::vector(only); };
      return;
    }
    edges_per_graph_ = pilots_.problem->distinct_edges;
    exact_draw_ = pilots_.plan->design().exact_draw;
    if (exact_draw_) return;
    if (options.count > pilots_.chains) offspring_ = pilots_.offspring();
    warm_up();
  }

  DrawRecord record(std::uint64_t count) const {
    return {count, pilots_.seed, pilots_.sampler, exact_draw_ ? 0 : setup().chains, spacing_};
  }

  /// Gets ready for the next draws, and says how many they are: at most `wanted`, and about as many
  /// as are `affordable`. The draws do not depend on their batches.
  std::uint64_t plan_batch(std::uint64_t wanted, std::uint64_t affordable) {
    const std::uint64_t room =
        std::max<std::uint64_t>(std::min(graphs_per_batch(), affordable), thread_count(threads_));
    if (exact_draw_) return std::min(wanted, room);
    if (next_chain_ == setup().chains) {
      next_chain_ = 0;
      in_whole_rounds_ = rounds_ > kProbedRounds && room >= setup().chains;
      if (!in_whole_rounds_) next_round();
    }
    return std::min(wanted, in_whole_rounds_ ? room - room % setup().chains
                                             : std::min(room, setup().chains - next_chain_));
  }

  void make_batch(std::uint64_t count, const Receiver& receive) {
    if (exact_draw_) {
      parallel_for(count, threads_, [&](std::uint64_t place) {
        RandomStream random(pilots_.seed, made_ + place, Purpose::kMoves);
        receive(place, {space_.node_count(), exact_draw_(random), space_.model()});
      });
    } else if (in_whole_rounds_) {
      parallel_for(setup().block_count(), threads_,
                   [&](std::size_t block) { run_rounds(block, count, receive); });
      next_chain_ = setup().chains;
    } else {
      parallel_for(count, threads_,
                   [&](std::uint64_t place) { receive(place, graph(next_chain_ + place)); });
      next_chain_ += count;
    }
    made_ += count;
  }

 private:
  static constexpr std::uint64_t kProbedRounds = samplers::ProbeLog::kWindows / 2;

  /// Of the chains that give this round's draws.
  const Setup& setup() const { return rounds_ == 0 ? pilots_ : *offspring_; }
  std::size_t chains_per_block() const { return pilots_.plan->design().chains_per_block; }

  std::uint64_t graphs_per_batch() const {
    return 1 + static_cast<std::uint64_t>(kEdgesPerBatch / edges_per_graph_);
  }
  std::uint64_t steps_at_once() const { return 1 + graphs_per_batch() / setup().chains; }

  void warm_up() {
    WarmUp warm_up;
    monitor_.progress(warm_up.progress());
    ensemble_ = std::make_unique<Ensemble>(pilots_, threads_, alone_);
    while (!warm_up.done()) {
      if (monitor_.stop_requested()) throw Interrupted();
      monitor_.progress(warm_up.progress());
      warm_up.advance(*ensemble_, std::min(warm_up.draws_left_in_window(), steps_at_once()));
    }
    // A correlation that decays exponentially is under 2% after two autocorrelation times. The
    // pilots' longest is the largest of many noisy figures, so this is on the safe side.
    probe_window_ = std::max<std::uint64_t>(
        3, static_cast<std::uint64_t>(std::ceil(warm_up.autocorrelation_time())));
    spacing_ = 2 * probe_window_;
  }

  /// The first rounds are probed, which measures the spacing far better than the warm-up could.
  void next_round() {
    if (rounds_ == 0) {
      ensemble_ =
          std::make_unique<Ensemble>(*offspring_, threads_, alone_, [&](std::uint64_t chain) {
            chain %= pilots_.chains;
            return ensemble_->block(chain / chains_per_block()).edges(chain % chains_per_block());
          });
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

  void advance(std::uint64_t steps, bool probe) {
    while (steps > 0) {
      if (monitor_.stop_requested()) throw Interrupted();
      const std::uint64_t now = std::min(steps, steps_at_once());
      ensemble_->advance({.draws = now, .probe = probe});
      steps -= now;
    }
  }

  /// One block's part of a batch of rounds, while it is in the cache.
  void run_rounds(std::size_t block, std::uint64_t count, const Receiver& receive) const {
    const std::uint64_t first = block * chains_per_block();
    samplers::Block& chains = ensemble_->block(block);
    for (std::uint64_t round = 0; round + first < count; round += setup().chains) {
      for (std::uint64_t step = 0; step < spacing_; ++step) chains.advance();
      share_out(std::min<std::uint64_t>(chains_per_block(), count - round - first),
                [&](std::size_t own) { receive(round + first + own, graph(chains, own)); });
    }
  }

  Multigraph graph(std::uint64_t chain) const {
    return graph(ensemble_->block(chain / chains_per_block()), chain % chains_per_block());
  }

  Multigraph graph(const samplers::Block& block, std::size_t chain) const {
    if (std::vector<Edge> sorted = block.sorted_input_edges(chain); !sorted.empty()) {
      return Multigraph::of_sorted(space_.node_count(), std::move(sorted), space_.model());
    }
    std::vector<Edge> list = block.edges_in_any_parts(chain);
    const NodeId* const input_node = pilots_.problem->input_node.data();
    for (Edge& edge : list) {
      edge.source = input_node[edge.source];
      edge.target = input_node[edge.target];
    }
    return {space_.node_count(), std::move(list), space_.model()};
  }

  const GraphSpace& space_;
  int threads_;
  Setup pilots_;
  const Monitor& monitor_;
  double edges_per_graph_ = 0;
  samplers::ExactDraw exact_draw_;
  std::uint64_t made_ = 0;

  std::optional<Setup> offspring_;
  Ranks alone_;
  std::unique_ptr<Ensemble> ensemble_;
  std::uint64_t rounds_ = 0;
  std::uint64_t next_chain_ = 0;
  bool in_whole_rounds_ = false;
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
  DrawSource source(space, options, samplers, monitor);
  const Stopwatch stopwatch;
  std::uint64_t affordable = 1;
  for (std::uint64_t done = 0; done < options.count;) {
    const Stopwatch of_batch;
    const std::uint64_t count = source.plan_batch(options.count - done, affordable);
    if (monitor.stop_requested()) throw Interrupted();
    std::vector<std::optional<Multigraph>> graphs(visitor.in_order ? count : 0);
    source.make_batch(count, [&](std::uint64_t place, Multigraph graph) {
      if (visitor.in_parallel) visitor.in_parallel(done + place, graph);
      if (visitor.in_order) graphs[place] = std::move(graph);
    });
    for (std::uint64_t place = 0; (visitor.in_order || visitor.enough) && place < count; ++place) {
      if (monitor.stop_requested()) throw Interrupted();
      if (visitor.in_order) visitor.in_order(done + place, *graphs[place]);
      if (visitor.enough && visitor.enough(done + place)) return source.record(done + place + 1);
    }
    done += count;
    affordable = static_cast<std::uint64_t>(static_cast<double>(count) * kSecondsPerBatch /
                                            std::max(of_batch.wall_seconds(), 1e-4));
    const double fraction = static_cast<double>(done) / static_cast<double>(options.count);
    monitor.progress({"drawing", fmt::format("{} of {}", done, options.count), fraction,
                      stopwatch.wall_seconds() * (1 - fraction) / fraction});
  }
  return source.record(options.count);
}

}  // namespace mgmoments::runs
