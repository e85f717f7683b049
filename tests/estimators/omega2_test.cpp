#include "mgmoments/estimators/omega2.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "estimators/cases.hpp"
#include "mgmoments/core/random.hpp"
#include "mgmoments/estimators/correction/expansion.hpp"
#include "mgmoments/estimators/exact.hpp"
#include "mgmoments/estimators/omega1.hpp"
#include "support/fixtures.hpp"

namespace mgmoments::estimators {
namespace {

Accuracy chi_sigma_errors(const GraphSpace& space, const Moments& found, const Moments& truth) {
  const Accuracy chi = cases::errors(space, found.chi, truth.chi);
  const Accuracy sigma = cases::errors(space, found.sigma, truth.sigma);
  return {std::max(chi.mean_error, sigma.mean_error), std::max(chi.max_error, sigma.max_error)};
}

// The least ratio of a law's tails to the true ones, at every weight that can occur.
double least_tail_ratio(const cases::Counted& known, const EntryTails& law) {
  double least = 1;
  for_each_class_pair(known.space.classes(), [&](std::size_t a, std::size_t b) {
    for (Degree weight = 1; known.truth.law->upper_tail(a, b, weight) > 0; ++weight) {
      const double ratio = law.upper_tail(a, b, weight) / known.truth.law->upper_tail(a, b, weight);
      least = std::isnan(ratio) ? 0 : std::min(least, ratio);
    }
  });
  return least;
}

// The bounds are the mean errors of the first order alone.
TEST(Omega2, BeatsTheFirstOrderOnSmallSequences) {
  struct Known {
    std::vector<Degree> degrees;
    double omega, chi, sigma;
  };
  for (const Known& known : {Known{{1, 2, 2, 3, 4, 5, 7, 9, 11, 14}, 0.0097, 0.0086, 0.0145},
                             Known{{2, 3, 4, 5, 6, 20, 22}, 0.0143, 0.0112, 0.0224}}) {
    const GraphSpace space(known.degrees);
    const Moments found = omega2(space).moments;
    const Moments truth = exact(space).moments;
    EXPECT_LE(cases::errors(space, found.omega, truth.omega).mean_error, known.omega);
    EXPECT_LE(cases::errors(space, found.chi, truth.chi).mean_error, known.chi);
    EXPECT_LE(cases::errors(space, found.sigma, truth.sigma).mean_error, known.sigma);
  }
}

TEST(Omega2, MeetsItsTargetsOnThePapersData) {
  const GraphSpace space = test::real_sequence("high-school-subset");
  const Moments truth = test::high_school_reference().moments;
  const Estimate found = omega2(space);
  const Accuracy error = cases::errors(space, found.moments.omega, truth.omega);
  EXPECT_LE(error.mean_error,
            cases::errors(space, omega1(space).omega, truth.omega).mean_error / 10);
  EXPECT_LE(error.max_error, 0.006);
  EXPECT_LE(error.max_error, found.indicators.at("omega_max_error"));
  EXPECT_NEAR(found.moments.sigma(135, 134) / truth.sigma(135, 134), 1, 0.05);
  EXPECT_LE(chi_sigma_errors(space, found.moments, truth).mean_error, 0.0025);
  // The safety margin is small where the estimate is good.
  EXPECT_NEAR(found.law->upper_tail(60, 50, 1) / found.moments.chi(60, 50), 1.005, 0.005);
}

TEST(Omega2, SlowKnotsCostFarLessThanTheErrorLeft) {
  for (const char* name : {"high-school-subset", "NDC-classes", "threads-ask-ubuntu"}) {
    const GraphSpace space = test::real_sequence(name);
    const ClassMatrix means = omega1(space).omega;
    std::vector<double> sizes;
    for (const DegreeClass& entry : space.classes())
      sizes.push_back(static_cast<double>(entry.size));
    const Expansion series = expand({space.model(), space.classes()}, sizes, means);
    const ClassMatrix plain = tabulate(space.classes(), [&](std::size_t a, std::size_t b) {
      return means(a, b) + series.first_order(a, b) + 0.7 * series.second_order(a, b);
    });
    const Accuracy error = cases::errors(space, omega2(space).moments.omega, plain);
    EXPECT_LE(error.mean_error, 1e-5) << name;
    EXPECT_LE(error.max_error, 2e-4) << name;
  }
}

TEST(Omega2, IsExactWhereFourNodesAreFree) {
  const Estimate found = omega2(GraphSpace({70000, 70000, 2, 2}));
  EXPECT_NEAR(found.moments.sigma(1, 1), 0.745356, 1e-6);
  EXPECT_EQ(found.indicators.at("chi_sigma_max_error"), 0);
  EXPECT_TRUE(found.law->exact);
}

// The hubs' entry has a geometric variance of 1e10 here, and a true one of about 200.
TEST(Omega2, HoldsWhereTwoHubsDominate) {
  const std::vector<double> law = cases::two_hub_law(100'000, 400'000);
  double mean = 0;
  double variance = 0;
  for (std::size_t w = 0; w < law.size(); ++w) mean += law[w] * static_cast<double>(w);
  for (std::size_t w = 0; w < law.size(); ++w)
    variance += law[w] * std::pow(static_cast<double>(w) - mean, 2);
  const Estimate found = omega2(cases::with_many({100'000, 100'000}, 400'000, 1));
  EXPECT_NEAR(found.moments.omega(1, 1), mean, 0.01);
  EXPECT_NEAR(found.moments.sigma(1, 1) / std::sqrt(variance), 1, 0.01);
}

TEST(Omega2, SaysSoWhereItIsFarOff) {
  const GraphSpace space = cases::with_many({200, 20, 20}, 200, 1);
  const Estimate found = omega2(space);
  ASSERT_GT(cases::errors(space, found.moments.omega, exact(space).moments.omega).max_error, 0.1);
  EXPECT_THAT(found.notes, testing::ElementsAre(testing::HasSubstr("may be off")));
}

// The correction vanishes here, and sigma is off all the same.
TEST(Omega2, IndicatesTheErrorOfSigmaOnRegularDegrees) {
  const GraphSpace space = cases::with_many({}, 5, 30);
  const Estimate found = omega2(space);
  const double error = chi_sigma_errors(space, found.moments, exact(space).moments).max_error;
  EXPECT_LE(found.indicators.at("omega_max_error"), 1e-10);
  EXPECT_NEAR(found.indicators.at("chi_sigma_max_error") / error, 1, 0.3);
}

// The hubs' entries are all but fixed by the degrees. The true sigma is from a long run of `lanes`.
TEST(Omega2, IndicatesTheErrorOfSigmaAmongFourHubs) {
  const Estimate found = omega2(cases::with_many({2275, 2187, 1849, 798}, 147, 9));
  EXPECT_GE(found.indicators.at("chi_sigma_max_error"), found.moments.sigma(3, 2) / 179.1 - 1);
  EXPECT_THAT(found.notes, testing::SizeIs(1));
}

// Thousands of distinct degrees in the tens of thousands meet each way of summing a law.
TEST(Omega2, SlowHasATailForEveryEntryOfLargeHeavyNetworks) {
  RandomStream random(4, 0, Purpose::kTest);
  for (const std::size_t nodes : {1500, 2000, 2500}) {
    std::vector<Degree> degrees(nodes);
    for (Degree& degree : degrees) {
      degree = 2 * static_cast<Degree>(600 + random.below(1 + random.below(2) * 30'000 + 8000));
    }
    const GraphSpace space(degrees);
    const Estimate found = omega2(space);
    EXPECT_LE(cases::degree_misfit(space, found.moments.omega), 1e-10);
    space.pairs().for_each([&](std::size_t a, std::size_t b) {
      if (random.below(20) != 0) return;
      const double ratio = found.law->upper_tail(a, b, 1) / found.moments.chi(a, b);
      ASSERT_TRUE(ratio >= 1 && ratio < 1.1) << a << " " << b << " " << ratio;
    });
  }
}

TEST(Omega2, SlowIndicatorsFollowTheErrors) {
  std::map<std::string, std::vector<double>> ratios;
  int worse_than_omega1 = 0;
  for (const auto& [degrees, truth] : cases::counted_sequences(1000)) {
    const Estimate found = omega2(degrees);
    const Accuracy omega = cases::errors(degrees, found.moments.omega, truth.moments.omega);
    const Accuracy others = chi_sigma_errors(degrees, found.moments, truth.moments);
    worse_than_omega1 +=
        omega.mean_error >
                1e-9 + cases::errors(degrees, omega1(degrees).omega, truth.moments.omega).mean_error
            ? 1
            : 0;
    for (const auto& [name, error] : {std::pair{"omega_mean_error", omega.mean_error},
                                      {"omega_max_error", omega.max_error},
                                      {"chi_sigma_mean_error", others.mean_error},
                                      {"chi_sigma_max_error", others.max_error}}) {
      if (error > 1e-5) ratios[name].push_back(error / found.indicators.at(name));
    }
  }
  RecordProperty("worse_than_omega1", worse_than_omega1);
  EXPECT_LE(worse_than_omega1, 50);
  for (auto& [name, list] : ratios) {
    std::ranges::sort(list);
    const auto quantile = [&sorted = list](double share) {
      return sorted[static_cast<std::size_t>(share * static_cast<double>(sorted.size() - 1))];
    };
    RecordProperty(name,
                   testing::PrintToString(std::vector{quantile(0.5), quantile(0.9), quantile(1)}));
    EXPECT_GE(quantile(0.5), 0.1) << name;
    EXPECT_LE(quantile(0.9), 1) << name;
    EXPECT_LE(quantile(1), 3) << name;
  }
}

TEST(EntryTails, SlowNeverOverstateSignificance) {
  int plain_geometric_fails = 0;
  for (const cases::Counted& known : cases::counted_sequences(1000)) {
    SCOPED_TRACE(cases::describe(known.space));
    const Moments first = omega1(known.space);
    EXPECT_GE(least_tail_ratio(known, *omega2(known.space).law), 1 - 1e-9);
    const EntryTails plain{"", false, [&](std::size_t a, std::size_t b, Degree weight) {
                             return std::pow(first.chi(a, b), weight);
                           }};
    plain_geometric_fails += least_tail_ratio(known, plain) < 1 - 1e-9 ? 1 : 0;
  }
  EXPECT_GT(plain_geometric_fails, 500);
}

}  // namespace
}  // namespace mgmoments::estimators
