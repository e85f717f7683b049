#include "mgmoments/estimators/registry.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>

#include "estimators/cases.hpp"
#include "mgmoments/estimators/class_pairs.hpp"
#include "mgmoments/estimators/exact.hpp"
#include "support/fixtures.hpp"

namespace mgmoments::estimators {
namespace {

void expect_sound_moments(const GraphSpace& space, const Moments& moments) {
  for (const auto& [name, field] : kMomentFields) {
    const ClassMatrix& matrix = moments.*field;
    if (matrix.empty() && name != "omega") continue;
    ASSERT_EQ(matrix.side(), space.class_count()) << name;
    const auto absent = std::ranges::count(space.classes(), 1U, &DegreeClass::size);
    EXPECT_EQ(std::ranges::count_if(matrix.cells(), [](double x) { return std::isnan(x); }),
              absent);
    space.pairs().for_each([&, moment = name](std::size_t a, std::size_t b) {
      const double value = matrix(a, b);
      ASSERT_TRUE(std::isfinite(value) && value >= 0) << moment << " " << value;
      ASSERT_FALSE(space.classes()[b].degree == 0 && value > 0) << moment;
      ASSERT_FALSE(moment == "chi" && value > std::min(1.0, moments.omega(a, b))) << value;
    });
  }
  EXPECT_THAT(moments.beta.size(), testing::AnyOf(0, space.class_count()));
  for (const double beta : moments.beta) EXPECT_TRUE(std::isfinite(beta) && beta >= 0);
}

// Only the three largest classes and the smallest, since a law has a tail for each weight.
void expect_sound_law(const GraphSpace& space, const Estimate& found) {
  for_each_class_pair(space.classes(), [&](std::size_t a, std::size_t b) {
    if (a + 3 < space.class_count() || (b > 0 && b + 3 < space.class_count())) return;
    EXPECT_EQ(found.law->upper_tail(a, b, 0), 1);
    double previous = 1;
    for (Degree weight = 1; weight <= space.classes()[b].degree; weight += 1 + weight / 3) {
      const double tail = found.law->upper_tail(a, b, weight);
      ASSERT_LE(tail, previous * (1 + 1e-9)) << a << " " << b << " " << weight;
      ASSERT_GE(tail, 0);
      previous = tail;
    }
  });
}

class EveryEstimator : public testing::TestWithParam<std::string> {
 protected:
  // Counting is left to the inputs where it is cheap: the others would only test its patience.
  static std::vector<GraphSpace> inputs(std::size_t seeded) {
    std::vector<GraphSpace> sequences = cases::hard_sequences(seeded);
    std::ranges::move(cases::hard_simple_sequences(seeded / 2, 150), std::back_inserter(sequences));
    if (GetParam() == "exact") {
      std::erase_if(sequences, [](const GraphSpace& space) { return !exact_if_cheap(space); });
    }
    return sequences;
  }
  static Estimate run(const GraphSpace& space) {
    return builtin_estimators().at(GetParam()).compute(space);
  }
  static void expect_sound(std::size_t seeded) {
    for (const GraphSpace& space : inputs(seeded)) {
      SCOPED_TRACE(cases::describe(space));
      const Estimate found = run(space);
      expect_sound_moments(space, found.moments);
      for (const auto& [name, value] : found.indicators) EXPECT_TRUE(std::isfinite(value)) << name;
      if (found.law) expect_sound_law(space, found);
      if (found.moments.sigma.empty()) continue;
      EXPECT_LE(cases::degree_misfit(space, found.moments.omega), 1e-10);
    }
  }
};

TEST_P(EveryEstimator, IsSoundInTheHardRegion) {
  expect_sound(20);
}

TEST_P(EveryEstimator, SlowIsSoundOnManyHardSequences) {
  expect_sound(600);
}

TEST_P(EveryEstimator, IgnoresOrderAndIsolatedNodes) {
  for (const GraphSpace& space : inputs(10)) {
    if (space.classes()[0].degree == 0) continue;
    std::vector<Degree> changed(space.degrees().rbegin(), space.degrees().rend());
    changed.insert(changed.begin() + 1, 0);
    const Moments before = run(space).moments;
    const Moments after = run(GraphSpace(changed, space.model())).moments;
    for (const MomentField& field : kMomentFields) {
      if ((before.*field.matrix).empty()) continue;
      for_each_class_pair(space.classes(), [&](std::size_t a, std::size_t b) {
        ASSERT_EQ((before.*field.matrix)(a, b), (after.*field.matrix)(a + 1, b + 1))
            << cases::describe(space);
      });
    }
  }
}

TEST_P(EveryEstimator, RefusesTooManyDistinctDegrees) {
  std::vector<Degree> degrees(kMaxClasses + 1);
  std::iota(degrees.begin(), degrees.end(), 0);
  EXPECT_THAT([&] { run(GraphSpace(degrees)); },
              testing::ThrowsMessage<TooLarge>(testing::HasSubstr("limit of 10000")));
}

INSTANTIATE_TEST_SUITE_P(Builtin, EveryEstimator, testing::ValuesIn(builtin_estimators().names()),
                         [](const auto& name) { return name.param; });

TEST(Omega0, IsTheUsualFormula) {
  const Estimate found = builtin_estimators().at("omega0").compute(GraphSpace({2, 2, 3, 5}));
  EXPECT_DOUBLE_EQ(found.moments.omega(0, 0), 4.0 / 12);
  EXPECT_DOUBLE_EQ(found.moments.omega(1, 2), 15.0 / 12);
  EXPECT_TRUE(found.moments.chi.empty());
  EXPECT_FALSE(found.law);
}

TEST(EstimatorChoice, RunsAnOutsideEstimatorForMultigraphsUnlessItSaysMore) {
  Registry estimators = builtin_estimators();
  estimators.add({"mine", "", [](const DegreeSequence& degrees) {
                    return Estimate{{ClassMatrix(degrees.class_count(), 7), {}, {}, {}}};
                  }});
  EXPECT_EQ(run_estimator(GraphSpace({2, 2, 2}), "mine", estimators).moments.omega(0, 0), 7);
  EXPECT_THAT([&] { run_estimator(GraphSpace({2, 2, 2}, kSimpleGraphs), "mine", estimators); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("uniform simple graph")));
  EXPECT_THAT([&] { run_estimator(GraphSpace({2, 2, 2}), "omega9", estimators); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("omega2")));
}

TEST(EstimatorChoice, EachLongOneStopsOnRequest) {
  const Monitor stopping{.stop_requested = [] { return true; }};
  const GraphSpace space = cases::with_many({9, 8, 7}, 200, 4);
  for (const char* name : {"omega1", "omega2", "exact"}) {
    EXPECT_THROW(run_estimator(space, name, builtin_estimators(), stopping), Interrupted) << name;
  }
}

}  // namespace
}  // namespace mgmoments::estimators
