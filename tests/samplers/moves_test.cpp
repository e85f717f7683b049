#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <cstring>
#include <utility>

#include "mgmoments/samplers/lanes/kernels.hpp"
#include "mgmoments/samplers/registry.hpp"
#include "mgmoments/samplers/starts.hpp"
#include "mgmoments/samplers/swap/pair_weights.hpp"
#include "support/fixtures.hpp"
#include "support/sampling.hpp"

namespace mgmoments::samplers {
namespace {

/// Engine e starts from (1 + e, 2, 3, 4).
lanes::Engines numbered_engines() {
  lanes::Engines engines{};
  for (std::size_t word = 0; word < engines.words.size(); ++word)
    engines.words[word].fill(word + 1);
  for (std::size_t engine = 0; engine < lanes::Engines::kCount; ++engine) {
    engines.words[0][engine] += engine;
  }
  return engines;
}

TEST(Engines, GiveThePublishedOutput) {
  // Of the authors' xoshiro256plusplus.c from (1, 2, 3, 4), as Rust's rand_xoshiro records it.
  const std::array<std::uint64_t, 6> published{
      41943041U,           58720359U, 3588806011781223U, 3591011842654386U, 9228616714210784205U,
      9973669472204895162U};
  RandomStream scalar({1, 2, 3, 4});
  for (const std::uint64_t value : published) EXPECT_EQ(scalar(), value);

  test::on_every_target([](const char* target) {
    lanes::Engines engines = numbered_engines();
    std::vector<std::uint64_t> words(lanes::Engines::kCount * 20);
    lanes::generate(engines, std::span(words).first(words.size() / 2));
    lanes::generate(engines, std::span(words).last(words.size() / 2));
    for (std::size_t engine = 0; engine < lanes::Engines::kCount; ++engine) {
      RandomStream twin({1 + engine, 2, 3, 4});
      for (std::size_t word = engine; word < words.size(); word += lanes::Engines::kCount) {
        ASSERT_EQ(words[word], twin()) << target;
      }
    }
  });
}

/// The plain twin of lanes::turn_lines: one lane at a time, with the ring spelled out.
template <typename Weight>
void turn_plainly(std::span<const Stretch> stretches, Weight* weights, lanes::Engines& engines) {
  std::size_t lines = 0;
  for (const Stretch& stretch : stretches)
    lines += stretch.mirrors ? 0 : stretch.end - stretch.from;
  const std::size_t per_step = lanes::Engines::kCount;
  std::vector<std::uint64_t> words((lines * 4 + per_step - 1) / per_step * per_step);
  lanes::generate(engines, words);
  const auto* next = reinterpret_cast<const char*>(words.data());
  const auto next_share = [&] {
    std::uint16_t bits = 0;
    std::memcpy(&bits, std::exchange(next, next + sizeof bits), sizeof bits);
    return bits;
  };
  for (const Stretch& stretch : stretches) {
    stretch.for_each_line([&](const Line& line) {
      for (std::size_t lane = 0; lane < lanes::kLanes; ++lane) {
        const auto cell = [&](std::size_t index) -> Weight& {
          return weights[index * lanes::kLanes + lane];
        };
        const std::int64_t place = std::min(cell(line.ij), cell(line.kl));
        const std::int64_t length = place + std::min(cell(line.ik), cell(line.jl)) + 1;
        const std::int64_t goal =
            stretch.mirrors ? length - 1 - place : (place + next_share() * length / 65536) % length;
        const std::int64_t change = goal - place;
        for (const std::size_t index : {line.ij, line.kl})
          cell(index) += static_cast<Weight>(change);
        for (const std::size_t index : {line.ik, line.jl})
          cell(index) -= static_cast<Weight>(change);
      }
    });
  }
}

template <typename Weight>
void expect_lanes_to_turn_plainly(const std::vector<Degree>& degrees) {
  const Problem problem = test::problem_of(GraphSpace(degrees));
  LargeVector<Weight> start(triangle_size(problem.node_count()) * lanes::kLanes);
  for (std::size_t lane = 0; lane < lanes::kLanes; ++lane) {
    for (const auto& [i, j, weight] : dispersed_start(problem, 1, lane)) {
      start[triangle_index(i, j) * lanes::kLanes + lane] += static_cast<Weight>(weight);
    }
  }
  const auto swept = [&](const auto& turn) {
    LargeVector<Weight> weights = start;
    lanes::Engines engines = numbered_engines();
    RandomStream random(1, 0, Purpose::kTest);
    for (int sweep = 0; sweep < 10; ++sweep) {
      Sweep(problem, 0, 0).run(random, [&](auto lines) { turn(lines, weights.data(), engines); });
    }
    return weights;
  };
  const LargeVector<Weight> plain = swept(turn_plainly<Weight>);
  EXPECT_NE(plain, start);
  test::on_every_target([&](const char* target) {
    EXPECT_EQ(swept([](auto&&... given) { lanes::turn_lines(given...); }), plain) << target;
  });
}

TEST(Lanes, TurnLinesAsThePlainTwinDoes) {
  // Enough nodes for whole stretches, which are turned in registers.
  std::vector<Degree> many(40, 30);
  many.resize(44, 600);
  expect_lanes_to_turn_plainly<std::uint16_t>(many);
  many.resize(48, 1'000'000);
  expect_lanes_to_turn_plainly<std::int32_t>(many);
  expect_lanes_to_turn_plainly<std::uint16_t>({1, 2, 3, 5, 8, 13, 65534, 65534, 65534, 65534});
  expect_lanes_to_turn_plainly<std::int32_t>(
      {1, 2, 3, 70000, kMaxDegree, kMaxDegree, kMaxDegree, kMaxDegree});
}

/// Up to 40 nodes, with degrees of every scale up to `largest`, and often a near-star.
GraphSpace random_degrees(RandomStream& random, Degree largest) {
  while (true) {
    std::vector<Degree> degrees(4 + random.below(37));
    Degree sum = 0;
    for (Degree& degree : std::span(degrees).subspan(1)) {
      degree = 1 + static_cast<Degree>(random.below(1 + (largest >> random.below(20))));
      sum += degree;
    }
    degrees[0] =
        random.below(3) == 0 ? sum - 2 * (1 + static_cast<Degree>(random.below(3))) : 2 + sum % 2;
    if (degrees[0] > 0 && 2 * std::ranges::max(degrees) < sum + degrees[0])
      return GraphSpace(degrees);
  }
}

/// Of a graph in which heavy nodes are nearly sure to be joined and light ones nearly sure not to.
GraphSpace random_simple_degrees(RandomStream& random) {
  while (true) {
    std::vector<Degree> degrees(4 + random.below(140));
    const std::uint64_t noise = 1 + random.below(3 * degrees.size());
    const std::uint64_t threshold = random.below(2 * degrees.size() + noise);
    for (std::size_t i = 0; i < degrees.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        if (i + j + random.below(noise) < threshold) continue;
        ++degrees[i];
        ++degrees[j];
      }
    }
    if (GraphSpace space(degrees, kSimpleGraphs); !space.has_single_graph()) return space;
  }
}

TEST(Samplers, StartAndStayOnTheDegreesSlow) {
  RandomStream random(1, 0, Purpose::kTest);
  const Registry registry = builtin_samplers();
  for (int trial = 0; trial < 225; ++trial) {
    const Problem problem =
        test::problem_of(trial % 3 == 2 ? random_simple_degrees(random)
                                        : random_degrees(random, trial % 10 == 0 ? 70000 : 60));
    const auto degrees_of = [&](const std::vector<Edge>& edges) {
      return Multigraph(problem.node_count(), edges).degrees();
    };
    const auto start = [&](std::uint64_t chain) { return dispersed_start(problem, 1, chain); };
    ASSERT_EQ(degrees_of(start(trial)), problem.space.degrees());
    for (const Sampler& sampler : registry.entries()) {
      if (!sampler.supports(problem.space.model())) continue;
      const auto plan = sampler.plan(problem);
      const auto block = plan->make_block(1, 0, start);
      for (int draw = 0; draw < 3; ++draw) block->advance();
      const std::vector<Edge> edges = block->edges(plan->design().chains_per_block - 1);
      ASSERT_EQ(degrees_of(edges), problem.space.degrees()) << sampler.name;
      ASSERT_EQ(Multigraph(problem.node_count(), edges).edges().size(), edges.size());
      for (const auto& [i, j, weight] : edges) {
        ASSERT_LE(weight, problem.space.most_weight(problem.classes.part_of(i),
                                                    problem.classes.part_of(j)));
      }
    }
  }
}

TEST(Samplers, AutoSuitsTheShapeSlow) {
  const Registry registry = builtin_samplers();
  const auto chosen = [&](const GraphSpace& space) {
    return choose_sampler(registry, "auto", test::problem_of(space)).name;
  };
  EXPECT_EQ(chosen(test::real_sequence("high-school-subset")), "lanes");
  EXPECT_EQ(chosen(test::real_sequence("threads-ask-ubuntu")), "sparse");
  EXPECT_EQ(chosen(GraphSpace(std::vector<Degree>(1000, 4))), "sparse");
  EXPECT_EQ(chosen(GraphSpace(std::vector<Degree>(1000, 1000))), "lanes");
  std::vector<Degree> two_hubs(4500, 20);
  two_hubs.insert(two_hubs.end(), {50'000, 60'000});
  EXPECT_EQ(chosen(GraphSpace(two_hubs)), "sparse");
  EXPECT_EQ(chosen(test::real_sequence("polblogs", kSimpleGraphs)), "rewire");
  EXPECT_EQ(chosen(GraphSpace(std::vector<Degree>(200, 180), kSimpleGraphs)), "curveball");
  std::vector<Degree> core_and_fringe(3000, 2);
  core_and_fringe.resize(3050, 5000);
  EXPECT_EQ(chosen(GraphSpace(core_and_fringe)), "sparse");
}

TEST(Starts, OfHeavyNetworksLieNearTheFitOnEitherSide) {
  std::vector<Degree> degrees(400);
  for (std::size_t node = 0; node < degrees.size(); ++node)
    degrees[node] = 1000 + 40 * static_cast<Degree>(node);
  const Problem problem = test::problem_of(GraphSpace(degrees));
  for (std::uint64_t chain = 0; chain < 8; ++chain) {
    const Multigraph start(degrees.size(), dispersed_start(problem, 1, chain));
    const double excess = static_cast<double>(start.edges().size()) - problem.distinct_edges;
    EXPECT_EQ(excess > 0, chain % 2 == 1) << chain;
    EXPECT_LT(std::abs(excess), 0.1 * problem.distinct_edges);
  }
}

TEST(PairWeights, HashedEqualDense) {
  const GraphSpace space(std::vector<Degree>(20, 2));
  DenseWeights dense(20, space.edge_count());
  HashedWeights hashed(20, space.edge_count());
  RandomStream random(1, 0, Purpose::kTest);
  std::vector<Edge> held(space.edge_count());
  for (int step = 0; step < 3000; ++step) {
    Edge& edge = held[random.below(held.size())];
    const auto add = [&](int change) {
      dense.add(edge.source, edge.target, change);
      hashed.add(edge.source, edge.target, change);
    };
    if (edge.weight > 0) add(-1);
    edge = {static_cast<NodeId>(10 + random.below(10)), static_cast<NodeId>(random.below(10)), 1};
    add(1);
    ASSERT_EQ(Multigraph(20, hashed.edges()), Multigraph(20, dense.edges()));
  }
}

}  // namespace
}  // namespace mgmoments::samplers
