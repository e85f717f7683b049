#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <vector>

#include "estimators/cases.hpp"
#include "mgmoments/estimators/exact.hpp"
#include "mgmoments/estimators/omega2.hpp"
#include "mgmoments/estimators/refinement/row_law.hpp"

namespace mgmoments::estimators {
namespace {

// The law of one entry of kind `own`, by convolving all the others.
std::vector<double> convolved_law(const std::vector<RowEntries>& entries, std::size_t own,
                                  std::size_t degree) {
  std::vector<double> others(degree + 1);
  others[0] = 1;
  for (std::size_t k = 0; k < entries.size(); ++k) {
    const double odds = std::exp(entries[k].log_odds);
    for (int copy = k == own ? 1 : 0; copy < entries[k].count; ++copy) {
      for (std::size_t sum = 1; sum <= degree; ++sum) others[sum] += odds * others[sum - 1];
    }
  }
  std::vector<double> law;
  double total = 0;
  for (std::size_t weight = 0; weight <= degree; ++weight) {
    const double log_chance = entries[own].log_odds * static_cast<double>(weight);
    total += law.emplace_back(std::exp(log_chance) * others[degree - weight]);
  }
  for (double& chance : law) chance /= total;
  return law;
}

TEST(RowLaw, AgreesWithConvolution) {
  struct Row {
    std::vector<RowEntries> entries;
    std::size_t degree;
  };
  for (const auto& [entries, degree] :
       {Row{{{200, -7}, {2, -3}, {1, -0.2}}, 1}, Row{{{40, -3}, {1, -0.05}}, 12},
        Row{{{3, -0.002}, {1, -0.001}}, 2500}, Row{{{100, -0.5}, {1, -0.001}}, 1500},
        Row{{{100, -0.1}, {1, -0.004}}, 1150}, Row{{{30, -4}, {2, -0.002}}, 900},
        Row{{{150, -0.2}, {5, -0.1}}, 700}}) {
    SCOPED_TRACE(degree);
    const std::vector<EntryInRow> found =
        condition_row(EntryLaw(kMultigraphs), entries, static_cast<double>(degree));
    for (std::size_t own = 0; own < entries.size(); ++own) {
      const std::vector<double> law = convolved_law(entries, own, degree);
      double mean = 0;
      double variance = 0;
      for (std::size_t w = 0; w <= degree; ++w) mean += law[w] * static_cast<double>(w);
      for (std::size_t w = 0; w <= degree; ++w) {
        variance += law[w] * std::pow(static_cast<double>(w) - mean, 2);
      }
      EXPECT_NEAR(found[own].mean / mean, 1, 1e-4);
      EXPECT_NEAR(found[own].presence / (1 - law[0]), 1, 1e-4);
      EXPECT_NEAR(found[own].variance / variance, 1, 1e-4);
    }
  }
}

// A node of degree 1 picks its neighbour in proportion to the odds.
TEST(RowLaw, GivesALeafOfASimpleGraphItsOdds) {
  const std::vector<RowEntries> entries{{300, -6}, {2, 0.5}, {1, 4}};
  const double total = 300 * std::exp(-6) + 2 * std::exp(0.5) + std::exp(4);
  const std::vector<EntryInRow> found = condition_row(EntryLaw(kSimpleGraphs), entries, 1);
  for (std::size_t own = 0; own < entries.size(); ++own) {
    EXPECT_NEAR(found[own].mean * total / std::exp(entries[own].log_odds), 1, 1e-6);
  }
}

// Beside n leaves of odds x, a row of degree d has l loops in proportion to y^l x^(d - 2 l) C(n, d
// - 2 l).
TEST(RowLaw, CountsALoopTwice) {
  const std::vector<EntryInRow> found =
      condition_row(EntryLaw(kSimpleGraphs), {{10, -1}, {1, 0.5, 2}}, 4);
  const double with_loop = std::exp(0.5 - 2) * 45;
  EXPECT_NEAR(found[1].mean, with_loop / (with_loop + std::exp(-4) * 210), 1e-5);
}

// The largest error, over its bound.
double worst_against_bounds(const FreePart& part, const PartEstimate& found, const Moments& truth) {
  double worst = 0;
  for (const MomentField& field : kMomentFields) {
    part.pairs().for_each([&](std::size_t a, std::size_t b) {
      const double error = (found.moments.*field.matrix)(a, b) - (truth.*field.matrix)(a, b);
      worst = std::max(std::abs(error) / (found.bounds.*field.matrix)(a, b), worst);
    });
  }
  return worst;
}

TEST(Refinement, SlowMendsTheRowsOfANearStar) {
  const GraphSpace space = cases::with_many({200, 20, 20}, 200, 1);
  const Moments truth = exact(space).moments;
  const FreeParts free(space);
  const auto [found, refined, nanoseconds] = improved_omega2(free.parts()[0], false, {});
  EXPECT_TRUE(refined);
  EXPECT_GT(cases::errors(space, omega2(space).moments.omega, truth.omega).max_error, 0.2);
  EXPECT_LE(cases::errors(space, found.moments.omega, truth.omega).max_error, 0.02);
  EXPECT_LE(worst_against_bounds(free.parts()[0], found, truth), 1);
}

TEST(Refinement, MendsTheRowsOfASimpleGraphWithAHub) {
  std::vector<Degree> degrees{150, 12, 12};
  degrees.insert(degrees.end(), 120, 1);
  degrees.insert(degrees.end(), 50, 2);
  const GraphSpace space(degrees, kSimpleGraphs);
  const Moments truth = exact(space).moments;
  const FreeParts free(space);
  const PartEstimate found = improved_omega2(free.parts()[0], false, {}).estimate;
  EXPECT_LE(cases::errors(space, found.moments.omega, truth.omega).max_error,
            cases::errors(space, omega2(space).moments.omega, truth.omega).max_error / 4);
  EXPECT_LE(worst_against_bounds(free.parts()[0], found, truth), 1);
}

TEST(Refinement, MendsSigmaBetweenHubs) {
  const GraphSpace space = cases::with_many({21, 21, 20}, 50, 1);
  const Moments truth = exact(space).moments;
  const FreeParts free(space);
  const PartEstimate found = improved_omega2(free.parts()[0], false, {}).estimate;
  EXPECT_GT(cases::errors(space, omega2(space).moments.sigma, truth.sigma).max_error, 0.06);
  EXPECT_LE(cases::errors(space, found.moments.sigma, truth.sigma).max_error, 0.03);
}

TEST(Refinement, SlowBoundsCoverTheErrors) {
  int bounded = 0;
  for (const cases::Counted& known : cases::counted_sequences(1000)) {
    const FreeParts free(known.space);
    // Fewer nodes are always counted or sampled.
    if (free.parts().empty() || node_count(free.parts()[0].classes) < 12) continue;
    const FreePart& part = free.parts()[0];
    const auto [found, refined, nanoseconds] = improved_omega2(part, false, {});
    const Monitor silent;
    Work work(kCheapCount, silent);
    const std::optional<PartEstimate> truth = count_part(part, work);
    if (!refined || !truth) continue;
    ++bounded;
    EXPECT_LE(worst_against_bounds(part, found, truth->moments), 1) << cases::describe(known.space);
  }
  EXPECT_GT(bounded, 100);
}

TEST(Refinement, SlowIsSoundOnHardSequences) {
  std::vector<GraphSpace> spaces = cases::hard_sequences(200);
  std::ranges::move(cases::hard_simple_sequences(200, 300), std::back_inserter(spaces));
  for (const GraphSpace& space : spaces) {
    const FreeParts free(space);
    if (free.parts().size() != 1 || node_count(free.parts()[0].classes) < 5) continue;
    SCOPED_TRACE(cases::describe(space));
    const PartEstimate found = improved_omega2(free.parts()[0], true, {}).estimate;
    EXPECT_LE(cases::degree_misfit(space, free.restore(std::vector{found.moments}).omega), 1e-10);
    for (const MomentField& field : kMomentFields) {
      free.parts()[0].pairs().for_each([&](std::size_t a, std::size_t b) {
        const double value = (found.moments.*field.matrix)(a, b);
        const double bound = (found.bounds.*field.matrix)(a, b);
        ASSERT_TRUE(value >= 0 && bound >= 0 && std::isfinite(value + bound))
            << value << " " << bound;
      });
    }
  }
}

}  // namespace
}  // namespace mgmoments::estimators
