#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <vector>

#include "estimators/cases.hpp"
#include "mgmoments/estimators/exact.hpp"
#include "mgmoments/estimators/omega0.hpp"
#include "mgmoments/estimators/omega1.hpp"
#include "mgmoments/estimators/omega2.hpp"
#include "mgmoments/estimators/stubs/closed_form.hpp"
#include "support/all_graphs.hpp"
#include "support/fixtures.hpp"

namespace mgmoments::estimators {
namespace {

class EveryModel : public testing::TestWithParam<Model> {
 protected:
  /// Tiny, middling, and with degrees near their limit.
  static std::vector<GraphSpace> hard_spaces(std::size_t count) {
    std::vector<GraphSpace> spaces = cases::hard_spaces(GetParam(), count, 5, 4);
    std::ranges::move(cases::hard_spaces(GetParam(), count / 4, 100, 1000),
                      std::back_inserter(spaces));
    std::ranges::move(cases::hard_spaces(GetParam(), count, 8, kMaxDegree / 10),
                      std::back_inserter(spaces));
    return spaces;
  }
};

INSTANTIATE_TEST_SUITE_P(, EveryModel, testing::ValuesIn(kModels),
                         [](const auto& test) { return test::name_of(test.param); });

// The fit is unique, so meeting the degrees with log-odds that are sums proves it right.
void expect_fitted(const GraphSpace& space) {
  SCOPED_TRACE(cases::describe(space));
  Moments found;
  ASSERT_NO_THROW(found = omega1(space));
  EXPECT_LE(cases::degree_misfit(space, found.omega), 1e-10);
  const ClassPairs pairs = space.pairs();
  ClassMatrix log_odds = pairs.table(kNoPair);
  pairs.for_each([&](std::size_t a, std::size_t b) {
    const double mean = found.omega(a, b);
    if (space.is_fixed(a, b)) {
      ASSERT_EQ(mean, space.least_weight(a, b));
      ASSERT_EQ(found.sigma(a, b), 0);
    } else if (mean > 1e-200 && (!space.model().is_simple() || mean < 1 - 1e-6)) {
      log_odds(a, b) = std::log(EntryLaw(space.model()).odds(mean));
    }
  });
  pairs.for_each([&](std::size_t a, std::size_t b) {
    if (b == 0 || a == pairs.layout().first_row) return;
    const double turns = space.model().is_stubs() ? 2 * std::log(2.0) : 0;
    const double gap =
        a == pairs.loop_row()
            ? log_odds(a, b) + log_odds(a, b - 1) + turns - 2 * log_odds(b, b - 1)
            : log_odds(a, b) + log_odds(a - 1, b - 1) - log_odds(a - 1, b) - log_odds(a, b - 1);
    ASSERT_FALSE(std::abs(gap) > 1e-7) << gap;
  });
}

TEST_P(EveryModel, SlowOmega1FitsTheFreeEntries) {
  for (const GraphSpace& space : hard_spaces(40)) expect_fitted(space);
  for (const test::ExactCase& known : test::exact_cases(GetParam())) expect_fitted(known.space);
}

TEST_P(EveryModel, Omega0MeetsTheDegreesIfNoPairIsLeftOut) {
  const bool has_all_pairs = GetParam().has_loops() || GetParam().is_bipartite();
  for (const GraphSpace& space : cases::hard_spaces(GetParam(), 10, 30, 10)) {
    const double misfit = cases::degree_misfit(space, omega0(space).omega);
    EXPECT_EQ(misfit < 1e-12, has_all_pairs) << cases::describe(space);
  }
}

TEST_P(EveryModel, ExactMatchesTheReferenceCases) {
  ASSERT_FALSE(test::exact_cases(GetParam()).empty());
  for (const test::ExactCase& known : test::exact_cases(GetParam())) {
    SCOPED_TRACE(cases::describe(known.space));
    const Estimate found = exact(known.space);
    EXPECT_EQ(found.indicators.at("graphs"), known.graphs);
    for (const MomentField& field : kMomentFields) {
      known.space.pairs().for_each([&](std::size_t a, std::size_t b) {
        EXPECT_NEAR((found.moments.*field.matrix)(a, b), (known.moments.*field.matrix)(a, b),
                    1e-10);
      });
    }
  }
}

TEST_P(EveryModel, SlowExactAgreesWithListingEveryGraph) {
  const bool simple = GetParam().is_simple();
  for (const GraphSpace& space : cases::hard_spaces(GetParam(), 60, simple ? 7 : 5, 3)) {
    if (space.edge_count() > (simple ? 16 : 9)) continue;
    SCOPED_TRACE(cases::describe(space));
    const Estimate counted = exact(space);
    const auto graphs = test::all_graphs(space);
    auto tails =
        space.pairs().table(std::vector<double>(static_cast<std::size_t>(space.max_degree()) + 2));
    double all = 0;
    for (const std::vector<Edge>& graph : graphs) {
      const double odds = test::graph_odds(graph, space.model());
      all += odds;
      for (const Edge& edge : graph) {
        const auto [a, b] = space.cell_of(edge.source, edge.target);
        for (Degree weight = 1; weight <= edge.weight; ++weight) {
          tails(a, b)[static_cast<std::size_t>(weight)] += odds;
        }
      }
    }
    EXPECT_EQ(counted.indicators.at("graphs"), graphs.size());
    space.pairs().for_each([&](std::size_t a, std::size_t b) {
      double mean = 0;
      double square = 0;
      for (std::size_t weight = 1; weight < tails(a, b).size(); ++weight) {
        const double tail =
            tails(a, b)[weight] / all / static_cast<double>(space.pairs().count(a, b));
        ASSERT_NEAR(counted.law->upper_tail(a, b, static_cast<Degree>(weight)), tail, 1e-10 * tail);
        mean += tail;
        square += static_cast<double>(2 * weight - 1) * tail;
      }
      ASSERT_NEAR(counted.moments.omega(a, b), mean, 1e-10);
      ASSERT_NEAR(counted.moments.chi(a, b), counted.law->upper_tail(a, b, 1), 1e-12);
      ASSERT_NEAR(std::pow(counted.moments.sigma(a, b), 2), square - mean * mean, 1e-9);
    });
  }
}

TEST_P(EveryModel, SlowOmega2AndItsRefinementAreSound) {
  for (const GraphSpace& space : hard_spaces(4)) {
    SCOPED_TRACE(cases::describe(space));
    Estimate found;
    ASSERT_NO_THROW(found = omega2(space));
    EXPECT_LE(cases::degree_misfit(space, found.moments.omega), 2e-10);
    space.pairs().for_each([&](std::size_t a, std::size_t b) {
      const double chi = found.moments.chi(a, b);
      ASSERT_TRUE(chi >= 0 && chi <= std::min(1.0, found.moments.omega(a, b) * (1 + 1e-12))) << chi;
      ASSERT_TRUE(std::isfinite(found.moments.sigma(a, b)));
      if (found.moments.omega(a, b) > 1e4) return;
      const double tail = found.law->upper_tail(a, b, space.most_weight(a, b));
      ASSERT_TRUE(tail > 0 && tail <= 1) << tail;
    });
    const FreeParts free(space);
    for (const FreePart& part : free.parts()) {
      if (node_count(part.classes) <= 4 || has_closed_form(part)) continue;
      PartEstimate improved;
      ASSERT_NO_THROW(improved = improved_omega2(part, true, {}).estimate);
      for (const MomentField& field : kMomentFields) {
        part.pairs().for_each([&](std::size_t a, std::size_t b) {
          const double value = (improved.moments.*field.matrix)(a, b);
          const double bound = (improved.bounds.*field.matrix)(a, b);
          ASSERT_TRUE(value >= 0 && bound >= 0 && std::isfinite(value + bound))
              << field.name << " " << value << " " << bound;
        });
      }
    }
  }
}

// The default would count these, and the series is at its worst on them.
TEST_P(EveryModel, SlowBoundsAndTailsCoverTheCounts) {
  const Monitor silent;
  int checked = 0;
  for (const GraphSpace& space : cases::hard_spaces(GetParam(), 25, 14, 2, 5)) {
    SCOPED_TRACE(cases::describe(space));
    const FreeParts free(space);
    for (const FreePart& part : free.parts()) {
      Work work(kCheapCount / 10, silent);
      const PartEstimate truth = count_part(part, work).value_or(PartEstimate{});
      if (!truth.is_exact || part.span() < 6) continue;
      ++checked;
      if (has_closed_form(part)) continue;
      const PartEstimate found = improved_omega2(part, true, {}).estimate;
      part.pairs().for_each([&](std::size_t a, std::size_t b) {
        if (!part.is_free(a, b)) return;
        for (const MomentField& field : kMomentFields) {
          ASSERT_NEAR((found.moments.*field.matrix)(a, b), (truth.moments.*field.matrix)(a, b),
                      (found.bounds.*field.matrix)(a, b) + 1e-9);
        }
        for (Degree weight = 1; weight <= part.limit(a, b); ++weight) {
          ASSERT_GE(found.upper_tail(a, b, weight), truth.upper_tail(a, b, weight) * (1 - 1e-9));
        }
      });
    }
  }
  EXPECT_GT(checked, 2);
}

TEST(Omega2, SlowAgreesWithTheReferencesForRealMargins) {
  struct Real {
    const char* name;
    Law law;
  };
  for (const auto& [name, law] : {Real{"senate108", Law::kSimple},
                                  {"macaque", Law::kSimple},
                                  {"memmott1999", Law::kMultigraph},
                                  {"enron", Law::kMultigraph}}) {
    const GraphSpace space = test::real_margins(name, law);
    const test::ReferenceMoments reference = test::omega_reference(name, space);
    // The largest relative error beyond the reference's noise.
    const auto worst = [&](const ClassMatrix& omega) {
      double error = 0;
      space.pairs().for_each([&](std::size_t a, std::size_t b) {
        const double truth = reference.moments.omega(a, b);
        const double noise = 5 * reference.standard_errors.omega(a, b);
        if (truth > 0) error = std::max(error, (std::abs(omega(a, b) - truth) - noise) / truth);
      });
      return error;
    };
    const Estimate found = omega2(space);
    const double error = worst(found.moments.omega);
    RecordProperty(
        name, testing::PrintToString(std::vector{
                  cases::errors(space, omega1(space).omega, reference.moments.omega).max_error,
                  cases::errors(space, found.moments.omega, reference.moments.omega).max_error}));
    EXPECT_LE(error, found.indicators.at("omega_max_error")) << name;
    EXPECT_LE(error, worst(omega1(space).omega) / 4) << name;
  }
}

// So many classes take the solver's paths for large tables.
TEST(Omega2, SlowMeetsTheDegreesOfThousandsOfDirectedClasses) {
  std::vector<Degree> out;
  std::vector<Degree> in;
  for (Degree node = 0; node < Degree{47} * 47; ++node) {
    out.push_back(node / 47);
    in.push_back(node % 47);
  }
  const GraphSpace space(out, in, {Shape::kDirected, Law::kSimple});
  const Estimate found = omega2(space);
  EXPECT_LE(cases::degree_misfit(space, found.moments.omega), 1e-10);
  EXPECT_TRUE(found.notes.empty());
}

// Samplers plan by these bits. If the solver changes them, so must the streams' version.
TEST(Omega1, HasTheSameBitsEverywhereInEveryModel) {
  std::uint64_t hash = 0;
  for (const Model& model : kModels) {
    const std::vector<Degree> rows{6, 5, 4, 3, 3, 2, 2, 1, 1, 1};
    const std::vector<Degree> columns{5, 1, 6, 4, 4, 3, 2, 2, 1, 0};
    const GraphSpace space(rows, model.is_undirected() ? rows : columns, model);
    const ClassMatrix means = omega1_means(space);
    const ClassMatrix omega = omega1(space).omega;
    space.pairs().for_each([&](std::size_t a, std::size_t b) {
      ASSERT_EQ(means(a, b), omega(a, b));
      hash = hash * 1099511628211U + std::bit_cast<std::uint64_t>(omega(a, b));
    });
  }
  EXPECT_EQ(hash, 9712390943791800126U);
}

}  // namespace
}  // namespace mgmoments::estimators
