#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <cstring>
#include <map>

#include "mgmoments/samplers/lanes/kernels.hpp"
#include "mgmoments/samplers/registry.hpp"
#include "mgmoments/samplers/sparse/corner.hpp"
#include "mgmoments/samplers/sparse/cycles.hpp"
#include "mgmoments/samplers/sparse/hub_moves.hpp"
#include "mgmoments/samplers/sparse/sparse.hpp"
#include "mgmoments/samplers/starts.hpp"
#include "mgmoments/samplers/swap/pair_weights.hpp"
#include "support/all_graphs.hpp"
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
  for (const Stretch& stretch : stretches) lines += stretch.end - stretch.from;
  const std::size_t per_step = lanes::Engines::kCount;
  std::vector<std::uint64_t> words((lines * 2 * sizeof(Weight) + per_step - 1) / per_step *
                                   per_step);
  lanes::generate(engines, words);
  const auto* next = reinterpret_cast<const char*>(words.data());
  for (const Stretch& stretch : stretches) {
    stretch.for_each_line([&](const Line& line) {
      for (std::size_t lane = 0; lane < lanes::kLanes; ++lane, next += sizeof(Weight)) {
        const auto cell = [&](std::size_t index) -> Weight& {
          return weights[index * lanes::kLanes + lane];
        };
        Weight bits = 0;
        std::memcpy(&bits, next, sizeof bits);
        const std::int64_t place = std::min(cell(line.ij), cell(line.kl));
        const std::int64_t length = place + std::min(cell(line.ik), cell(line.jl)) + 1;
        const std::int64_t turn =
            sizeof(Weight) == 2 ? bits * length / 65536
                                : static_cast<std::int64_t>(static_cast<float>(bits & 0xFFFFFF) *
                                                            (static_cast<float>(length) / 0x1p24F));
        const std::int64_t change = (place + std::min(turn, length)) % length - place;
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

TEST(Cycles, AreThoseOfARandomPermutation) {
  // The 24 permutations of four edges, by their cycles of length 1 and 2.
  const std::map<std::pair<std::size_t, std::size_t>, double> ways{
      {{4, 0}, 1}, {{2, 1}, 6}, {{1, 0}, 8}, {{0, 2}, 3}, {{0, 0}, 6}};
  const std::vector<Link> links{{0, 1, 4}};
  RandomStream random(1, 0, Purpose::kTest);
  constexpr int kTrials = 12000;
  std::map<std::pair<std::size_t, std::size_t>, double> seen;
  Cycles cycles;
  for (int trial = 0; trial < kTrials; ++trial) {
    cycles.clear();
    cycles.split(links, 2, random);
    ++seen[{cycles.inner.size(), cycles.pools[2].size()}];
  }
  double chi_square = 0;
  for (const auto& [type, count] : ways) {
    const double expected = kTrials * count / 24;
    chi_square += (seen[type] - expected) * (seen[type] - expected) / expected;
  }
  EXPECT_EQ(seen.size(), ways.size());
  EXPECT_LT(chi_square, test::chi_square_limit(4));
}

TEST(Cycles, AddUpToTheLinksThatWereSplit) {
  RandomStream random(1, 0, Purpose::kTest);
  SparseGraph graph(60, 50, 2000);
  std::vector<Link> links;
  std::vector<Edge> expected;
  for (NodeId target = 1; target < graph.node_count; ++target) {
    for (NodeId source = 0; source < std::min(target, graph.origin); ++source) {
      const auto weight = static_cast<std::uint32_t>(random.below(2 + (64U >> random.below(12))));
      if (weight > 0) links.push_back({source, target, weight});
      expected.push_back({source, target, weight});
    }
  }
  Cycles cycles;
  cycles.split(links, graph.origin, random);
  cycles.gather(graph);
  std::vector<Edge> edges;
  graph.list_edges(edges);
  EXPECT_EQ(edges.size(), links.size());
  EXPECT_TRUE(std::ranges::is_sorted(edges, {}, &Edge::target));
  EXPECT_EQ(Multigraph(60, edges), Multigraph(60, expected));
}

/// The chi-square of the graphs that `sparse` draws with that core, as a share of its limit.
double sparse_misfit(const std::vector<Degree>& degrees, std::size_t core_class) {
  const Problem problem = test::problem_of(GraphSpace(degrees));
  const auto plan = plan_sparse(problem, core_class);
  const auto block = plan->make_block(
      1, 0, [&](std::uint64_t chain) { return dispersed_start(problem, 1, chain); });
  std::map<std::vector<Edge>, double> seen;
  for (const std::vector<Edge>& graph : test::all_graphs(problem.space)) seen[graph] = 0;
  const auto graphs = static_cast<double>(seen.size());
  double draws = 0;
  while (draws < 5000 + 20 * graphs) {
    for (int step = 0; step < 20; ++step) block->advance();
    for (std::size_t chain = 0; chain < 2; ++chain, ++draws) {
      ++seen.at(Multigraph(problem.node_count(), block->edges(chain)).edges());
    }
  }
  double squares = 0;
  for (const auto& [graph, count] : seen) squares += count * count;
  return (squares * graphs / draws - draws) / test::chi_square_limit(graphs - 1);
}

TEST(Sparse, EachMoveWithHubsDrawsEveryGraphEquallyOftenSlow) {
  const auto is_near_star = [](const std::vector<Degree>& degrees, std::size_t core_class) {
    const Problem problem = test::problem_of(GraphSpace(degrees));
    return HubMoves(problem, core_class).is_near_star();
  };
  // Ends are rehung, with one member and with two, and then exchanged too.
  for (const std::size_t core_class : {3, 2}) {
    const std::vector<Degree> near_star{1, 1, 3, 3, 5, 9};
    ASSERT_TRUE(is_near_star(near_star, core_class));
    EXPECT_LT(sparse_misfit(near_star, core_class), 1);
  }
  // Members change, with unequal odds.
  ASSERT_FALSE(is_near_star({1, 1, 2, 3, 5, 6}, 2));
  EXPECT_LT(sparse_misfit({1, 1, 2, 3, 5, 6}, 2), 1);
  // Cycles of every length move, and the longest are held.
  EXPECT_LT(sparse_misfit({12, 12, 12, 12}, 1), 1);
}

TEST(CornerCopies, MeasureTheUniformLawOfFourEqualNodesSlow) {
  // Their three pairings share the degree d evenly at random, so each weight has mean d / 3 and
  // variance d (d + 3) / 18, and is 0 with chance 2 / (d + 2). Weights are narrow, and then wide.
  for (const Degree degree : {6, 60'000, 600'000'000}) {
    const Problem problem = test::problem_of(GraphSpace(std::vector<Degree>(4, degree)));
    ControlModel model(problem, {});
    model.corner = {.first_class = 0, .repeats = 60};
    const CornerCopies copies(model, 0);
    Tally tally(Tally::Shape::choose(problem, 1, 1), model);
    RandomStream random(1, 0, Purpose::kTest);
    SparseGraph graph(4, 0, 0);
    const Sweep sweep(problem, 0, 0);
    graph.core_weight(0, 1) = graph.core_weight(2, 3) = static_cast<std::uint32_t>(degree);
    constexpr int kDraws = 400;
    for (int draw = 0; draw < kDraws; ++draw) {
      for (int stir = 0; stir < 4; ++stir) {
        sweep.run(random, [&](auto lines) { turn_lines(lines, graph.core.data(), random); });
      }
      copies.add(copies.measure(graph, random), 0, tally);
      tally.end_draw();
    }
    const auto mean = [&](Sum sum, float offset) {
      double total = 0;
      tally.read(sum, 0, 0, &total);
      return offset + total / (6.0 * 60 * kDraws);
    };
    const auto d = static_cast<double>(degree);
    const CellTerms& terms = model.terms(0, 0);
    // Four standard errors, if only the 16 lanes of each draw were independent.
    const double tolerance = 4 / std::sqrt(16.0 * kDraws);
    EXPECT_NEAR(mean(kWeight, terms.weight) / (d / 3), 1, 1e-6);
    EXPECT_NEAR(mean(kPresence, terms.presence), d / (d + 2), tolerance / 2);
    EXPECT_NEAR(mean(kSquare, terms.square) / (d * (d + 3) / 18), 1, tolerance);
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
