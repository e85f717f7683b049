#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <vector>

#include "estimators/cases.hpp"
#include "mgmoments/estimators/omega0.hpp"
#include "mgmoments/estimators/omega1.hpp"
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
  for (const GraphSpace& space : hard_spaces(100))
    expect_fitted(space);
  for (const test::ExactCase& known : test::exact_cases(GetParam())) expect_fitted(known.space);
}

TEST_P(EveryModel, Omega0MeetsTheDegreesIfNoPairIsLeftOut) {
  const bool has_all_pairs = GetParam().has_loops() || GetParam().is_bipartite();
  for (const GraphSpace& space : cases::hard_spaces(GetParam(), 10, 30, 10)) {
    const double misfit = cases::degree_misfit(space, omega0(space).omega);
    EXPECT_EQ(misfit < 1e-12, has_all_pairs) << cases::describe(space);
  }
}

}  // namespace
}  // namespace mgmoments::estimators
