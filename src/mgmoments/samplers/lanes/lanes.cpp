#include "mgmoments/samplers/lanes/lanes.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "mgmoments/core/error.hpp"
#include "mgmoments/samplers/lanes/kernels.hpp"
#include "mgmoments/samplers/row_edges.hpp"

namespace mgmoments::samplers {
namespace {

using lanes::kLanes;

/// The cost of measuring a pair with its controls, in lines turned.
constexpr double kMeasuringCost = 3;
constexpr double kMostSweeps = 64;
constexpr NodeId kMostLaneNodes = 1 << 15;

/// Enough for an edge to be replaced between draws, more often than not.
double sweeps_per_draw(const Sweep& sweep) {
  return 2.5 / sweep.partner_presence();
}

double lines_per_draw(const Problem& problem, const Sweep& sweep) {
  return static_cast<double>(triangle_size(problem.node_count())) *
         (sweeps_per_draw(sweep) + kMeasuringCost);
}

struct LanesSchedule {
  explicit LanesSchedule(const Problem& source)
      : problem(source),
        all(problem, 0, 0),
        sweeps(static_cast<std::size_t>(std::min(sweeps_per_draw(all) + 0.5, kMostSweeps))) {}

  const Problem& problem;
  Sweep all;
  std::size_t sweeps;
};

template <typename Weight>
class LanesBlock final : public Block {
 public:
  LanesBlock(const LanesSchedule& schedule, std::uint64_t seed, std::uint64_t first_chain,
             const StartingGraph& start)
      : schedule_(schedule),
        line_random_(seed, first_chain, Purpose::kSchedule),
        weights_(triangle_size(schedule.problem.node_count()) * kLanes) {
    for (std::size_t engine = 0; engine < lanes::Engines::kCount; ++engine) {
      RandomStream random(seed, first_chain + engine, Purpose::kMoves);
      for (auto& word : engines_.words) word[engine] = random();
    }
    // A large start costs as much as several draws, so lanes share it and then part by their turns.
    const auto starts = static_cast<std::size_t>(
        std::clamp(1e5 / schedule.problem.distinct_edges, 2.0, double{kLanes}));
    // Scattering into one chain's own triangle misses the cache far less than into the lanes.
    const std::size_t cells = weights_.size() / kLanes;
    std::vector<Weight> triangles(starts * cells);
    std::array<const Weight*, kLanes> of_lane{};
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      Weight* const triangle = &triangles[lane % starts * cells];
      of_lane[lane] = triangle;
      if (lane >= starts) continue;
      for (const auto& [i, j, weight] : start(first_chain + lane)) {
        triangle[triangle_index(i, j)] += static_cast<Weight>(weight);
      }
    }
    for (std::size_t cell = 0; cell < cells; ++cell) {
      for (std::size_t lane = 0; lane < kLanes; ++lane)
        weights_[cell * kLanes + lane] = of_lane[lane][cell];
    }
  }

  void advance() override {
    for (std::size_t sweep = 0; sweep < schedule_.sweeps; ++sweep) run(schedule_.all);
  }

  void measure(Tally& tally) const override { lanes::add_step_terms(weights_.data(), tally); }
  void probe(Probes& probes) const override { lanes::add_probes(weights_.data(), probes); }

  void repeat_corner(Tally& tally) override {
    const std::size_t first_class = tally.model().corner.first_class;
    if (!corner_)
      corner_.emplace(schedule_.problem, schedule_.problem.classes.first(first_class), 0);
    run(*corner_);
    lanes::add_plain_terms(weights_.data(), first_class, tally);
  }

  std::vector<Edge> edges(std::size_t chain) const override {
    std::vector<Edge> present;
    for (NodeId j = 1; j < schedule_.problem.node_count(); ++j) {
      append_row_edges<kLanes>(&weights_[triangle_size(j) * kLanes + chain], 0, j, present);
    }
    return present;
  }

  std::vector<std::span<std::byte>> state() override {
    return {bytes_of_value(engines_), bytes_of_value(line_random_), bytes_of(weights_)};
  }

 private:
  void run(const Sweep& sweep) {
    sweep.run(line_random_, [this](std::span<const Stretch> stretches) {
      lanes::turn_lines(stretches, weights_.data(), engines_);
    });
  }

  lanes::Engines engines_{};
  const LanesSchedule& schedule_;
  RandomStream line_random_;
  LargeVector<Weight> weights_;
  std::optional<Sweep> corner_;
};

/// No weight passes the second largest degree, and no line's length passes it by more than one.
bool is_narrow(const Problem& problem) {
  return problem.space.degrees()[problem.node_count() - 2] <
         std::numeric_limits<std::uint16_t>::max();
}

class LanesPlan final : public Plan {
 public:
  explicit LanesPlan(LanesSchedule schedule)
      : Plan({.chains_per_block = kLanes,
              .default_chains = default_chains(lines_per_draw(schedule.problem, schedule.all)),
              .measuring = {.controls = true,
                            .colours = lanes::kColours,
                            .draw_cost = lines_per_draw(schedule.problem, schedule.all),
                            .weighs = true},
              .chain_bytes = (is_narrow(schedule.problem) ? 2.0 : 4.0) *
                             static_cast<double>(triangle_size(schedule.problem.node_count()))}),
        schedule_(std::move(schedule)) {}

  std::unique_ptr<Block> make_block(std::uint64_t seed, std::uint64_t first_chain,
                                    const StartingGraph& start) const override {
    if (is_narrow(schedule_.problem)) {
      return std::make_unique<LanesBlock<std::uint16_t>>(schedule_, seed, first_chain, start);
    }
    return std::make_unique<LanesBlock<std::int32_t>>(schedule_, seed, first_chain, start);
  }

 private:
  /// More chains use more cores, but each must be warmed up.
  static std::size_t default_chains(double lines) {
    return lines < 3e4 ? 128 : lines < 1e6 ? 64 : 32;
  }

  LanesSchedule schedule_;
};

double lanes_cost(const Problem& problem) {
  if (problem.node_count() > kMostLaneNodes) return std::numeric_limits<double>::infinity();
  constexpr double kNanosecondsPerLine = 0.6;
  return kNanosecondsPerLine * lines_per_draw(problem, Sweep(problem, 0, 0));
}

std::unique_ptr<Plan> plan_lanes(const Problem& problem) {
  if (problem.node_count() > kMostLaneNodes) {
    throw InputError("lanes holds every pair, and {} nodes are more than its limit of {}",
                     problem.node_count(), kMostLaneNodes);
  }
  return std::make_unique<LanesPlan>(LanesSchedule(problem));
}

}  // namespace

Sampler lanes_sampler() {
  return {.name = "lanes",
          .description = "chains in vector lanes, for dense networks",
          .stream_version = 2,
          .cost = lanes_cost,
          .plan = plan_lanes};
}

}  // namespace mgmoments::samplers
