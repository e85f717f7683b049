#include "mgmoments/runs/setup.hpp"

#include <algorithm>
#include <utility>

#include "mgmoments/core/error.hpp"
#include "mgmoments/core/machine.hpp"
#include "mgmoments/core/parallel.hpp"
#include "mgmoments/estimators/omega1.hpp"
#include "mgmoments/samplers/paired_plan.hpp"

namespace mgmoments::runs {
namespace {

constexpr std::uint64_t kMostChains = 1 << 20;

void check_ranges(const SampleOptions& options) {
  const auto require_positive = [](double value, std::string_view name) {
    if (!(value > 0)) throw InputError("{} must be above 0, not {}", name, value);
  };
  require_positive(options.accuracy.mean_error, "the mean error");
  require_positive(options.accuracy.max_error, "the largest error");
  require_positive(options.time_limit.value_or(1), "the time limit");
  require_positive(static_cast<double>(options.draws.value_or(1)), "the number of draws");
  if (options.chains && (*options.chains == 0 || *options.chains > kMostChains)) {
    throw InputError("the chains must number from 1 to {}, not {}", kMostChains, *options.chains);
  }
}

/// Before the fit, which alone would take long on so many.
void require_few_cells(const GraphSpace& sorted_degrees) {
  constexpr std::size_t kMostRectangleCells = 10'000'000;
  const PairLayout layout = sorted_degrees.pairs().layout();
  if (layout.is_triangle() || layout.size() <= kMostRectangleCells) return;
  throw InputError(
      "a ground truth holds sums for each pair of classes, and {} by {} are more than its limit of "
      "{} pairs: estimate, draw and test have no such limit",
      layout.side - layout.first_row, layout.columns, kMostRectangleCells);
}

double measuring_bytes(const Setup& setup, std::size_t threads) {
  // The fit, the controls' coefficients, and the matrices of a summary and of a result.
  std::size_t per_cell = 8 + 36 + 80;
  if (setup.problem->space.model().is_simple()) {
    // Each thread counts paths between classes, and each running block holds its chains' terms.
    per_cell += 32 * std::min<std::size_t>(threads, setup.chains) +
                sizeof(float) * setup.tally.chains * std::min(threads, setup.tally_count());
  }
  return setup.tally_bytes() + static_cast<double>(per_cell * setup.problem->fitted.cells().size());
}

/// Rank 0 holds the sums of all chains, and the graphs of its own.
void require_memory(const Setup& setup, std::uint64_t chains, int ranks, double bytes_to_measure) {
  const double needed =
      setup.plan->design().chain_bytes * static_cast<double>(chains) / ranks + bytes_to_measure;
  if (const double memory = usable_memory(); needed > memory) {
    throw InputError(
        "{} chains of {} on {} distinct degrees need {:.1f} GB, and this process may use {:.1f}",
        chains, setup.sampler, setup.problem->class_count(), needed / 1e9, memory / 1e9);
  }
}

/// The chains whose agreement ends the warm-up for draws. Fewer must run for longer to pass the
/// same tests, but do less work in all.
std::uint64_t pilot_chains(const samplers::Problem& problem) {
  return problem.distinct_edges < 2000 ? kLeastChains : 8;
}

std::uint64_t in_whole_blocks(std::uint64_t chains, const samplers::Design& design) {
  return (chains + design.chains_per_block - 1) / design.chains_per_block * design.chains_per_block;
}

/// The fewest chains, from the setup's own up, whose blocks can share tallies that suit them. The
/// same chains asked for again give the same tallies.
void share_tallies(Setup& setup) {
  using Shape = samplers::Tally::Shape;
  const samplers::Problem& problem = *setup.problem;
  if (const samplers::Design& design = setup.plan->design();
      design.chains_per_block == 1 && !design.measuring.controls &&
      !Shape::choose(problem, 1, kLeastChains).suits(kLeastChains)) {
    setup.plan = samplers::in_pairs(setup.plan);
  }
  const std::size_t per_block = setup.plan->design().chains_per_block;
  const std::size_t least_tallies = (kLeastChains + per_block - 1) / per_block;
  for (std::size_t blocks = (setup.chains + per_block - 1) / per_block;; ++blocks) {
    for (std::size_t tallies = blocks; tallies >= least_tallies; --tallies) {
      if (blocks % tallies != 0) continue;
      setup.tally = Shape::choose(problem, per_block, tallies);
      if (!setup.tally.suits(tallies) && tallies > least_tallies) continue;
      setup.chains = blocks * per_block;
      setup.blocks_per_tally = blocks / tallies;
      return;
    }
  }
}

samplers::Problem fitted_problem(GraphSpace sorted_degrees, const Monitor& monitor) {
  ClassMatrix fitted = estimators::omega1_means(sorted_degrees, monitor);
  return {std::move(sorted_degrees), std::move(fitted)};
}

samplers::Problem problem_for(GraphSpace sorted_degrees, Use use, const Monitor& monitor) {
  constexpr std::size_t kMostUnbinnedClasses = 512;
  if (use == Use::kTruth) require_few_cells(sorted_degrees);
  if (use == Use::kTruth || sorted_degrees.class_count() <= kMostUnbinnedClasses) {
    return fitted_problem(std::move(sorted_degrees), monitor);
  }
  const samplers::Problem binned = fitted_problem(samplers::bin_degrees(sorted_degrees), monitor);
  if (!sorted_degrees.model().is_undirected()) return {std::move(sorted_degrees), binned};
  const samplers::Partition classes = samplers::partition_by_class(sorted_degrees);
  const ClassPairs pairs = sorted_degrees.pairs();
  ClassMatrix fitted = pairs.tabulate([&](std::size_t a, std::size_t b) {
    const NodeId source = a == pairs.loop_row() ? classes.first(b) : classes.end(a) - 1;
    const auto [row, column] = binned.space.cell_of(source, classes.first(b));
    return binned.fitted(row, column);
  });
  return {std::move(sorted_degrees), std::move(fitted)};
}

}  // namespace

Setup::Setup(const GraphSpace& space, const SampleOptions& options,
             const samplers::Registry& samplers, Use use, const Monitor& monitor)
    : seed(options.seed) {
  check_ranges(options);
  const bool named = options.sampler != samplers::kAutoSampler;
  const samplers::Sampler* chosen =
      named ? &samplers.at(options.sampler) : &samplers.entries().at(0);
  if (!space.has_single_graph()) {
    with_threads(options.threads, [&] {
      auto [sorted_degrees, nodes] = samplers::rank_by_degree(space);
      samplers::Problem ranked = problem_for(std::move(sorted_degrees), use, monitor);
      if (use == Use::kDraws) ranked.input_node = std::move(nodes);
      problem = std::make_shared<samplers::Problem>(std::move(ranked));
    });
    chosen = &samplers::choose_sampler(samplers, options.sampler, *problem);
    plan = chosen->plan(*problem);
  }
  sampler = chosen->name;
  stream_version = chosen->stream_version;
  if (!has_chains()) return;

  const samplers::Design& design = plan->design();
  const std::uint64_t wanted =
      std::max(kLeastChains, options.chains.value_or(design.default_chains));
  chains = in_whole_blocks(use == Use::kTruth ? wanted : pilot_chains(*problem), design);
  tally = samplers::Tally::Shape::choose(*problem, design.chains_per_block,
                                         chains / design.chains_per_block);
  if (use == Use::kTruth) share_tallies(*this);
  require_memory(
      *this, chains, options.ranks != nullptr ? options.ranks->size() : 1,
      use == Use::kTruth
          ? measuring_bytes(*this, static_cast<std::size_t>(thread_count(options.threads)))
          : 0);
}

Setup Setup::offspring() const {
  Setup other = *this;
  other.seed = RandomStream(seed, kMostChains, Purpose::kStart)();  // which starts no chain
  other.chains = in_whole_blocks(kLeastChains, plan->design());
  require_memory(*this, chains + other.chains, 1, 0);
  return other;
}

}  // namespace mgmoments::runs
