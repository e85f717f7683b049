#include "mgmoments/estimators/exact.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "estimators/cases.hpp"
#include "mgmoments/core/random.hpp"
#include "mgmoments/estimators/class_pairs.hpp"
#include "support/fixtures.hpp"

namespace mgmoments::estimators {
namespace {

// Visits every graph, as its upper triangle row by row.
void enumerate_graphs(std::vector<Degree>& left, std::size_t i, std::size_t j,
                      std::vector<Degree>& weights, const std::function<void()>& visit) {
  if (i == left.size()) return visit();
  if (j == left.size()) {
    if (left[i] == 0) enumerate_graphs(left, i + 1, i + 2, weights, visit);
    return;
  }
  for (Degree weight = 0; weight <= std::min(left[i], left[j]); ++weight) {
    left[i] -= weight;
    left[j] -= weight;
    weights.push_back(weight);
    enumerate_graphs(left, i, j + 1, weights, visit);
    weights.pop_back();
    left[i] += weight;
    left[j] += weight;
  }
}

TEST(Exact, CountsRegularMultigraphs) {
  const auto graphs = [](std::size_t nodes, Degree degree) {
    return exact(cases::with_many({}, nodes, degree)).indicators.at("graphs");
  };
  std::size_t nodes = 2;
  for (const double known : {1, 1, 6, 22, 130, 822, 6202, 52552, 499194})
    EXPECT_EQ(graphs(nodes++, 2), known);
  nodes = 0;
  for (const double known : {1, 10, 760, 190050, 103050570})
    EXPECT_EQ(graphs(nodes += 2, 3), known);
}

TEST(Exact, AgreesWithListingEveryGraph) {
  RandomStream random(3, 0, Purpose::kTest);
  for (int done = 0; done < 150;) {
    std::vector<Degree> left(4 + random.below(3));
    for (Degree& degree : left)
      degree = static_cast<Degree>(random.below(random.below(2) == 0 ? 4 : 11));
    const Degree sum = std::accumulate(left.begin(), left.end(), Degree{0});
    if (sum % 2 != 0 || 2 * std::ranges::max(left) > sum) continue;
    ++done;
    const GraphSpace space(left);
    SCOPED_TRACE(cases::describe(space));
    std::vector<Degree> weights;
    std::vector<double> with_weight(12);  // between the first two nodes
    double graphs = 0;
    enumerate_graphs(left, 0, 1, weights, [&] {
      ++graphs;
      ++with_weight[static_cast<std::size_t>(weights[0])];
    });

    const Estimate found = exact(space);
    const std::size_t a = space.class_of(0);
    const std::size_t b = space.class_of(1);
    EXPECT_EQ(found.indicators.at("graphs"), graphs);
    double tail = 0;
    double mean = 0;
    double square = 0;
    for (Degree weight = 11; weight >= 0; --weight) {
      const double chance = with_weight[static_cast<std::size_t>(weight)] / graphs;
      tail += chance;
      mean += chance * static_cast<double>(weight);
      square += chance * static_cast<double>(weight * weight);
      EXPECT_NEAR(found.law->upper_tail(a, b, weight), tail, 1e-13 * tail) << weight;
    }
    EXPECT_NEAR(found.moments.omega(a, b), mean, 1e-12);
    EXPECT_NEAR(found.moments.chi(a, b), 1 - with_weight[0] / graphs, 1e-12);
    EXPECT_NEAR(std::pow(found.moments.sigma(a, b), 2), square - mean * mean, 1e-11);
  }
}

TEST(Exact, ReachesHugeDegreesOnFewNodes) {
  const Estimate hubs = exact(GraphSpace({70000, 70000, 2, 2}));
  EXPECT_DOUBLE_EQ(hubs.moments.omega(1, 1), 69998 + 2.0 / 3);
  EXPECT_NEAR(hubs.moments.sigma(1, 1), 0.745356, 1e-6);
  EXPECT_EQ(hubs.law->upper_tail(1, 1, 69998), 1);
  EXPECT_DOUBLE_EQ(hubs.law->upper_tail(1, 1, 70000), 1.0 / 6);
  EXPECT_NEAR(exact(GraphSpace({500, 500, 500, 500})).moments.sigma(0, 0), 118.2, 0.01);
  EXPECT_EQ(
      exact(GraphSpace({kMaxDegree, kMaxDegree / 2, kMaxDegree / 2, 1, 1})).indicators.at("graphs"),
      6);
}

TEST(Exact, CountsPastTheRangeOfADouble) {
  const Estimate matchings = exact(cases::with_many({}, 2000, 1));
  const double log_count = std::lgamma(2001.0) - std::lgamma(1001.0) - 1000 * std::log(2.0);
  EXPECT_NEAR(matchings.indicators.at("log10_graphs"), log_count / std::log(10.0), 1e-9);
  EXPECT_FALSE(matchings.indicators.contains("graphs"));
  EXPECT_NEAR(matchings.moments.omega(0, 0), 1.0 / 1999, 1e-17);
}

TEST(Exact, GivesFarTailsInRelativeTerms) {
  const Estimate found = exact(cases::with_many({20, 20}, 200, 1));
  const std::vector<double> law = cases::two_hub_law(20, 200);
  double tail = 0;
  for (Degree weight = 20; weight > 0; --weight) {
    tail += law[static_cast<std::size_t>(weight)];
    EXPECT_NEAR(found.law->upper_tail(1, 1, weight) / tail, 1, 1e-10);
  }
  EXPECT_EQ(found.law->upper_tail(1, 1, 21), 0);
}

double graphs_of(const GraphSpace& space) {
  return exact(space).indicators.at("graphs");
}

// From Miller and Harrison (2013), and OEIS.
TEST(Exact, HasThePublishedCountsOfMatrices) {
  EXPECT_EQ(graphs_of({{10, 62, 13, 11, 39}, {65, 25, 45}, {Shape::kBipartite}}), 239'382'173);
  const auto expect_counts = [](Model model, std::size_t nodes, const std::vector<double>& counts) {
    for (const double known : counts) {
      const std::vector<Degree> twos(nodes++, 2);
      EXPECT_EQ(graphs_of({twos, twos, model}), known) << model.words();
    }
  };
  expect_counts({Shape::kBipartite, Law::kSimple}, 2, {1, 6, 90, 2040, 67950});
  expect_counts({Shape::kBipartite, Law::kMultigraph}, 2, {3, 21, 282, 6210, 202410});
  expect_counts({Shape::kDirected, Law::kSimple}, 3, {1, 9, 216, 7570, 357435});
}

TEST(Exact, SlowCountsTheFinches) {
  EXPECT_NEAR(graphs_of(test::real_margins("finches", Law::kSimple)) / 67'149'106'137'567'626.0, 1,
              1e-14);
}

TEST(Exact, SlowCountsHairAgainstEyeColour) {
  EXPECT_EQ(graphs_of(test::real_margins("hair-eye", Law::kMultigraph)), 1'225'914'276'768'514);
}

// The tails must sum to the moments, which come from formulas of their own.
TEST(Exact, MatchesStubsAtAnySize) {
  const Model loops{Shape::kUndirected, Law::kStubs, Loops::kKeep};
  for (const GraphSpace& space :
       {GraphSpace({900, 700}, loops), GraphSpace({900, 700, 1, 1}, loops),
        GraphSpace({900, 700, 40, 2}, loops),
        GraphSpace({kMaxDegree, kMaxDegree - 301, 300, 1}, loops),
        GraphSpace({900, 300, 1}, {800, 400, 1}, {Shape::kBipartite, Law::kStubs})}) {
    const Estimate found = exact(space);
    space.pairs().for_each([&](std::size_t a, std::size_t b) {
      if (space.most_weight(a, b) > 1000 || space.is_fixed(a, b)) return;
      double mean = 0;
      double square = 0;
      for (Degree weight = 1; weight <= space.most_weight(a, b); ++weight) {
        const double tail = found.law->upper_tail(a, b, weight);
        ASSERT_GT(tail, 0);
        mean += tail;
        square += static_cast<double>(2 * weight - 1) * tail;
      }
      EXPECT_NEAR(mean / found.moments.omega(a, b), 1, 1e-12);
      EXPECT_NEAR(std::sqrt(square - mean * mean) / found.moments.sigma(a, b), 1, 1e-7);
    });
  }
}

TEST(Exact, RefusesWhatIsTooLarge) {
  EXPECT_THROW(exact(test::real_sequence("high-school-subset")), TooLarge);
  EXPECT_THROW(exact(cases::with_many({}, 5, kMaxDegree - 2)), TooLarge);
  EXPECT_FALSE(exact_if_cheap(cases::with_many({}, 200, 4)));
}

}  // namespace
}  // namespace mgmoments::estimators
