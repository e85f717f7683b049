#include "mgmoments/bench/standings.hpp"

#include <gmock/gmock.h>

namespace mgmoments::bench {
namespace {

Outcome<Score> scored_at(double error, bool resolved = true, double floor = 0) {
  Score score;
  score.omega.errors.mean = {resolved ? error : floor, resolved, 2 * floor, error};
  score.omega.errors.noise_floor = floor;
  return score;
}

CaseResult case_of(const Sweep& sweep, Named<Outcome<Score>> estimators) {
  return {.heading = {case_name(sweep)}, .sweep = sweep, .estimators = std::move(estimators)};
}

std::string verdict_on(Named<Outcome<Score>> estimators) {
  return standings_of({case_of({"one", {}}, std::move(estimators))}).verdict;
}

TEST(Verdict, ClaimsNoMoreThanIsResolved) {
  EXPECT_EQ(
      verdict_on({{"a", scored_at(0.25)}, {"b", scored_at(0.01)}, {"exact", scored_at(0)}}),
      "b is the most accurate: its mean error in ω is 1.00%, 25 times smaller than 25.0% for a.");
  EXPECT_EQ(
      verdict_on({{"a", scored_at(0.01, true, 0.001)}, {"b", scored_at(0.00191, false, 0.001)}}),
      "b is the most accurate: its mean error in ω is below 0.20%, at least 4.7 times smaller than "
      "1.00% for a.");
  EXPECT_EQ(verdict_on({{"a", scored_at(0.002, false, 0.001)},
                        {"b", scored_at(0.003, false, 0.001)},
                        {"c", scored_at(0.5)}}),
            "No estimator is clearly the most accurate: the mean error in ω is below 0.20% for a, "
            "and below 0.30% for b.");
  EXPECT_EQ(verdict_on({{"a", scored_at(kUnknown, false)}, {"b", Failure{"no", false}}}), "");
}

TEST(Standings, CountReplicatesOnceAndCompareOnTheSameCases) {
  const auto swept = [](std::int64_t nodes, std::int64_t seed) {
    return Sweep{"zipf", {{"nodes", nodes}, {"seed", seed}}};
  };
  const Outcome<Score> skipped = Failure{"too large", true};
  const Standings standings = standings_of({
      case_of(swept(10, 1), {{"a", scored_at(0.1)}, {"b", scored_at(0.01)}, {"few", scored_at(0)}}),
      case_of(swept(10, 2), {{"a", scored_at(0.3)}, {"b", scored_at(0.01)}, {"few", scored_at(0)}}),
      case_of(swept(20, 1),
              {{"a", scored_at(0.4)}, {"b", scored_at(0.02, false, 0.01)}, {"few", skipped}}),
      case_of(swept(30, 1), {{"a", scored_at(0.5)}, {"b", scored_at(0.03)}, {"few", skipped}}),
  });
  ASSERT_EQ(standings.replicates.size(), 3U);
  EXPECT_EQ(standings.replicates[0].name, "zipf-nodes-10");
  const auto& pooled = std::get<PooledScore>(standings.replicates[0].estimators[0].second);
  EXPECT_DOUBLE_EQ(pooled.mean.error, 0.2);
  EXPECT_EQ(pooled.min, 0.1);
  EXPECT_EQ(pooled.max, 0.3);

  const Standing& a = standings.estimators[0].second;
  EXPECT_EQ(a.typical.error, 0.4);
  EXPECT_EQ(a.worst_case, "zipf-nodes-30");
  const Standing& b = standings.estimators[1].second;
  EXPECT_EQ(b.typical.error, 0.02);
  EXPECT_FALSE(b.typical.resolved);
  EXPECT_TRUE(b.worst.resolved);
  EXPECT_EQ(standings.estimators[2].second.skipped, 2U);
  EXPECT_THAT(standings.verdict, testing::StartsWith("b is the most accurate"));
  EXPECT_THAT(standings.verdict, testing::EndsWith("too few cases to rank: few."));
}

TEST(Verdict, KeepsAnEstimatorThatMissesAFewCases) {
  const Named<Outcome<Score>> both{{"a", scored_at(0.2)}, {"b", scored_at(0.1)}};
  const Standings standings = standings_of({case_of({"x", {}}, both), case_of({"y", {}}, both),
                                            case_of({"z", {}}, {{"a", scored_at(0.01)}})});
  EXPECT_THAT(standings.verdict,
              testing::StartsWith(
                  "b is the most accurate: its typical mean error in ω over 2 of the 3 cases"));
}

}  // namespace
}  // namespace mgmoments::bench
