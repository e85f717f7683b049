#include "mgmoments/samplers/lanes/lanes.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "mgmoments/core/error.hpp"
#include "mgmoments/core/parallel.hpp"
#include "mgmoments/samplers/chance.hpp"
#include "mgmoments/samplers/lanes/kernels.hpp"
#include "mgmoments/samplers/lanes/team_sweep.hpp"
#include "mgmoments/samplers/row_edges.hpp"

namespace mgmoments::samplers {
namespace {

using lanes::kLanes;

/// The cost of measuring a pair with its controls, in lines turned.
constexpr double kMeasuringCost = 3;
constexpr double kMostSweeps = 64;
/// Before copies of a corner are first measured.
constexpr std::size_t kSweepsToPart = 3;
constexpr NodeId kMostLaneNodes = 1 << 15;

/// Enough for an edge to be replaced between draws, more often than not.
double sweeps_per_draw(double partner_presence) {
  return 2.5 / partner_presence;
}

double lines_per_draw(const Problem& problem, double partner_presence) {
  return static_cast<double>(triangle_size(problem.node_count())) *
         (sweeps_per_draw(partner_presence) + kMeasuringCost);
}

struct LanesSchedule {
  explicit LanesSchedule(const Problem& source)
      : problem(source),
        all(problem, 0, 0),
        sweeps(static_cast<std::size_t>(
            std::min(sweeps_per_draw(all.partner_presence()) + 0.5, kMostSweeps))),
        lines(lines_per_draw(problem, all.partner_presence())) {}

  const Problem& problem;
  TeamSweep all;
  std::size_t sweeps;
  double lines;  ///< what a draw costs
};

/// The random numbers of some teams: for their lines, and for their lanes' turns.
struct TeamStreams {
  TeamStreams(std::size_t teams, RandomStream& seeds) : engines(teams) {
    for (lanes::Engines& own : engines) {
      lines.push_back(branch_off(seeds));
      own = lanes::make_engines(seeds);
    }
  }

  template <typename Weight>
  void run(const TeamSweep& sweep, std::size_t sweeps, Weight* weights) {
    sweep.run(sweeps, lines, [&](std::size_t team, std::span<const Stretch> stretches) {
      lanes::turn_lines(stretches, weights, engines[team]);
    });
  }

  std::vector<RandomStream> lines;
  std::vector<lanes::Engines> engines;
};

/// All copies begin alike, so each must run for long enough to forget that.
std::size_t corner_copies(std::size_t repeats, NodeId nodes) {
  constexpr std::size_t kLeastRepeats = 8;
  constexpr NodeId kLeastNodes = 48;
  return nodes < kLeastNodes ? 1 : std::max<std::size_t>(1, repeats / kLeastRepeats);
}

template <typename Weight>
class LanesBlock final : public Block {
 public:
  LanesBlock(const LanesSchedule& schedule, std::uint64_t seed, std::uint64_t first_chain,
             const StartingGraph& start)
      : schedule_(schedule),
        seeds_(seed, first_chain, Purpose::kMoves),
        streams_(schedule.all.team_count(), seeds_),
        weights_(triangle_size(schedule.problem.node_count()) * kLanes) {
    // A large start costs as much as several draws, so lanes share it and then part by their turns.
    const auto starts = static_cast<std::size_t>(
        std::clamp(1e5 / schedule.problem.distinct_edges, 2.0, double{kLanes}));
    // Scattering into one chain's own triangle misses the cache far less than into the lanes.
    const std::size_t cells = weights_.size() / kLanes;
    std::vector<std::vector<Weight>> triangles(starts);
    share_out(starts, [&](std::size_t lane) {
      triangles[lane].resize(cells);
      for (const auto& [i, j, weight] : start(first_chain + lane)) {
        triangles[lane][triangle_index(i, j)] += static_cast<Weight>(weight);
      }
    });
    std::array<const Weight*, kLanes> of_lane{};
    for (std::size_t lane = 0; lane < kLanes; ++lane)
      of_lane[lane] = triangles[lane % starts].data();
    share_ranges(
        0, schedule.problem.node_count(),
        [](std::size_t i) { return 10.0 * static_cast<double>(i); },
        [&](std::size_t first, std::size_t end) {
          for (std::size_t cell = triangle_size(first); cell < triangle_size(end); ++cell) {
            for (std::size_t lane = 0; lane < kLanes; ++lane)
              weights_[cell * kLanes + lane] = of_lane[lane][cell];
          }
        });
  }

  void advance() override { streams_.run(schedule_.all, schedule_.sweeps, weights_.data()); }

  void measure(Tally& tally) const override { lanes::add_step_terms(weights_.data(), tally); }
  void probe(Probes& probes) const override { lanes::add_probes(weights_.data(), probes); }

  /// A large corner's repeats are divided among copies of it, and the chains go on from the first.
  void repeat_corner(Tally& tally) override {
    const Problem& problem = schedule_.problem;
    const HeavyCorner& corner = tally.model().corner;
    const NodeId first = problem.classes.first(corner.first_class);
    const NodeId nodes = problem.node_count() - first;
    const std::size_t size = triangle_size(nodes) * kLanes;
    const std::size_t copies = corner_copies(corner.repeats, nodes);
    // Lines drawn freely move a small corner's hubs further than teams do.
    if (!corner_) corner_.emplace(problem, first, first, copies < 8 ? TeamSweep::kMostTeams : 1);
    corners_.resize(copies * size);
    const auto whole_row = [&](NodeId i) {
      return &weights_[triangle_index(first + i, first) * kLanes];
    };
    const auto copied_row = [&](std::size_t copy, NodeId i) {
      return &corners_[copy * size + triangle_size(i) * kLanes];
    };
    std::vector<TeamStreams> streams;
    while (streams.size() < copies) streams.emplace_back(corner_->team_count(), seeds_);
    for (std::size_t done = 0; done < corner.repeats; done += copies) {
      const std::size_t count = std::min(copies, corner.repeats - done);
      share_out(count, [&](std::size_t copy) {
        for (NodeId i = 0; done == 0 && i < nodes; ++i) {
          std::copy_n(whole_row(i), i * kLanes, copied_row(copy, i));
        }
        streams[copy].run(*corner_, done == 0 && copies > 1 ? kSweepsToPart : 1,
                          copied_row(copy, 0));
      });
      lanes::add_corner_terms(std::span<const Weight>(corners_).first(count * size), tally);
    }
    for (NodeId i = 0; i < nodes; ++i) std::copy_n(copied_row(0, i), i * kLanes, whole_row(i));
  }

  std::vector<Edge> edges(std::size_t chain) const override {
    std::vector<Edge> present;
    for (NodeId j = 1; j < schedule_.problem.node_count(); ++j) {
      append_row_edges<kLanes>(&weights_[triangle_size(j) * kLanes + chain], 0, j, present);
    }
    return present;
  }

  std::vector<std::span<std::byte>> state() override {
    return {bytes_of_value(seeds_), bytes_of(streams_.lines), bytes_of(streams_.engines),
            bytes_of(weights_)};
  }

 private:
  const LanesSchedule& schedule_;
  RandomStream seeds_;
  TeamStreams streams_;
  LargeVector<Weight> weights_;
  std::optional<TeamSweep> corner_;
  LargeVector<Weight> corners_;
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
              .default_chains = default_chains(schedule),
              .measuring = {.controls = true,
                            .colours = lanes::kColours,
                            .draw_cost = schedule.lines,
                            .weighs = true},
              .chain_bytes = (is_narrow(schedule.problem) ? 2.0 : 4.0) *
                             static_cast<double>(triangle_size(schedule.problem.node_count())),
              .threads_per_block = schedule.all.team_count()}),
        schedule_(std::move(schedule)) {}

  std::unique_ptr<Block> make_block(std::uint64_t seed, std::uint64_t first_chain,
                                    const StartingGraph& start) const override {
    if (is_narrow(schedule_.problem)) {
      return std::make_unique<LanesBlock<std::uint16_t>>(schedule_, seed, first_chain, start);
    }
    return std::make_unique<LanesBlock<std::int32_t>>(schedule_, seed, first_chain, start);
  }

 private:
  /// More chains use more cores, but each must be warmed up. Heavy weights need many draws, beside
  /// which that costs little.
  static std::size_t default_chains(const LanesSchedule& schedule) {
    constexpr double kHeavyMean = 16;
    const Problem& problem = schedule.problem;
    const bool is_heavy = static_cast<double>(problem.space.edge_count()) >
                          kHeavyMean * static_cast<double>(triangle_size(problem.node_count()));
    return schedule.lines < 3e4 ? 128 : schedule.lines < (is_heavy ? 2e7 : 1e6) ? 64 : 32;
  }

  LanesSchedule schedule_;
};

double lanes_cost(const Problem& problem) {
  if (problem.node_count() > kMostLaneNodes) return std::numeric_limits<double>::infinity();
  constexpr NodeId kMostCachedNodes = 1000;
  const double nanoseconds_per_line = problem.node_count() <= kMostCachedNodes ? 0.6 : 0.85;
  return nanoseconds_per_line * lines_per_draw(problem, Sweep(problem, 0, 0).partner_presence());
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
          .stream_version = 4,
          .cost = lanes_cost,
          .plan = plan_lanes};
}

}  // namespace mgmoments::samplers
