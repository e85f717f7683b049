#include "mgmoments/runs/best_estimate.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>
#include <thread>

#include "mgmoments/core/random.hpp"
#include "mgmoments/estimators/exact.hpp"
#include "mgmoments/estimators/omega2.hpp"
#include "mgmoments/runs/best_estimate_sampling.hpp"
#include "mgmoments/runs/sample.hpp"
#include "support/fixtures.hpp"

namespace mgmoments::runs {
namespace {

GraphSpace hubs_among(std::vector<Degree> hubs, std::size_t count, Degree degree) {
  hubs.insert(hubs.end(), count, degree);
  return GraphSpace(std::move(hubs));
}

// Half of the nodes are a clique, and see a staircase of the others that is `blur` steps wide.
GraphSpace blurred_staircase(Degree half, Degree blur) {
  std::vector<Degree> degrees;
  for (Degree step = 1; step <= half; ++step) {
    const Degree across = std::clamp(step, blur, half + 1 - blur);
    degrees.insert(degrees.end(), {across, half - 1 + across});
  }
  return GraphSpace(degrees, kSimpleGraphs);
}

// The largest error beyond four of the truth's standard errors, over what the promise allows.
double share_of_promise(const GraphSpace& space, const Moments& found, const Moments& truth,
                        const Moments& standard_errors = {}) {
  double worst = 0;
  for (const MomentField& field : kMomentFields) {
    space.pairs().for_each([&](std::size_t a, std::size_t b) {
      const ClassMatrix& noise = standard_errors.*field.matrix;
      const double value = (truth.*field.matrix)(a, b);
      const double error = std::abs((found.*field.matrix)(a, b) - value);
      if (value == 0 && error == 0) return;
      const double share = (error - (noise.empty() ? 0 : 4 * noise(a, b))) /
                           (estimators::promised_error(field) * value);
      worst = std::isnan(share) ? 1e9 : std::max(worst, share);
    });
  }
  return worst;
}

TEST(BestEstimate, UsesTheCheapestMeansThatKeepThePromise) {
  const auto method = [](const GraphSpace& space) { return best_estimate(space).method; };
  EXPECT_EQ(method(GraphSpace({1, 2, 2, 3, 4, 5, 7, 9, 11, 14})), "exact");
  EXPECT_EQ(method(GraphSpace({70000, 70000, 2, 2})), "exact");
  EXPECT_EQ(method(GraphSpace({3, 1, 1, 1}, kSimpleGraphs)), "exact");
  EXPECT_EQ(method(hubs_among({}, 100, 1000)), "omega2");
  EXPECT_EQ(method(test::real_sequence("polblogs", kSimpleGraphs)), "omega2");
  EXPECT_EQ(method(hubs_among({4000}, 100, 50)), "omega2");
  EXPECT_EQ(method(hubs_among({3000, 400}, 500, 6)), "refined");
  EXPECT_EQ(method(GraphSpace({9000, 8000, 5000, 4000, 2000, 1000})), "sampled");
}

TEST(BestEstimate, SlowKeepsThePromiseWhereOmega2IsFarOff) {
  const GraphSpace star = hubs_among({200, 20, 20}, 200, 1);
  const Moments truth = estimators::exact(star).moments;
  EXPECT_GT(share_of_promise(star, estimators::omega2(star).moments, truth), 10);
  EXPECT_LE(share_of_promise(star, best_estimate(star).estimate.moments, truth), 1);

  const estimators::Estimate hubs =
      best_estimate(hubs_among({2275, 2187, 1849, 798}, 147, 9)).estimate;
  EXPECT_NEAR(hubs.moments.sigma(3, 2) / 179.1, 1, 0.05);
  EXPECT_TRUE(hubs.notes.empty());
  EXPECT_TRUE(hubs.bounds.omega.empty());
}

TEST(BestEstimate, SlowKeepsThePromiseOnThePapersData) {
  const GraphSpace space = test::real_sequence("high-school-subset");
  const estimators::Estimate found = best_estimate(space).estimate;
  test::ReferenceMoments reference = test::high_school_reference();
  // It has no error for sigma. Where that is large, on rare pairs, sigma is the root of chi.
  reference.standard_errors.sigma = space.pairs().tabulate([&](std::size_t a, std::size_t b) {
    const Moments& truth = reference.moments;
    return reference.standard_errors.chi(a, b) / truth.chi(a, b) * truth.sigma(a, b) / 2;
  });
  EXPECT_LE(share_of_promise(space, found.moments, reference.moments, reference.standard_errors),
            1);
  EXPECT_TRUE(found.bounds.omega.empty());
}

TEST(BestEstimate, SlowNeedsNoBoundsOnRealSequences) {
  for (const char* name : {"NDC-classes", "email-Eu", "threads-ask-ubuntu"}) {
    EXPECT_TRUE(best_estimate(test::real_sequence(name)).estimate.bounds.omega.empty()) << name;
  }
}

// In turn: near-stars with lesser hubs, a few hubs, and a few nodes with huge degrees.
GraphSpace draw_hard_shape(RandomStream& random, int kind) {
  const auto up_to = [&](Degree most) {
    return 1 + static_cast<Degree>(random.below(static_cast<std::uint64_t>(most)));
  };
  std::vector<Degree> degrees(static_cast<std::size_t>(kind == 2 ? 4 + up_to(6) : 60 + up_to(60)));
  const Degree unit = kind == 2 ? up_to(1'000'000) : up_to(40);
  for (Degree& degree : degrees) degree = unit * up_to(4);
  const Degree rest = std::accumulate(degrees.begin(), degrees.end(), Degree{0});
  for (Degree hubs = 1 + up_to(3); hubs > 0; --hubs) {
    degrees.push_back(kind == 0 ? up_to(rest / 4) : rest / 2 + up_to(rest / 2));
  }
  const Degree sum = std::accumulate(degrees.begin(), degrees.end(), Degree{0});
  if (kind == 0) degrees.push_back(sum - 2 * (sum / 10 + up_to(sum / 5)));
  if (kind != 0) degrees[0] += sum % 2;
  return GraphSpace(degrees);
}

TEST(BestEstimate, SlowKeepsThePromiseOnSeededHardShapes) {
  RandomStream random(12, 0, Purpose::kTest);
  int omega2_misses = 0;
  for (int index = 0; index < 9; ++index) {
    SCOPED_TRACE(index);
    const GraphSpace space = draw_hard_shape(random, index % 3);
    SampleOptions options;
    options.seed = 2;
    options.accuracy = {0.002, 0.004};
    const Result truth =
        sample(network_from_degrees(space.degrees()), options, samplers::builtin_samplers());
    const Moments& noise = truth.sampling->standard_errors;
    const estimators::Estimate found = best_estimate(space).estimate;
    EXPECT_LE(share_of_promise(space, found.moments, truth.moments, noise), 1);
    EXPECT_TRUE(found.bounds.omega.empty());
    const Moments series = estimators::omega2(space).moments;
    omega2_misses += share_of_promise(space, series, truth.moments, noise) > 1 ? 1 : 0;
  }
  EXPECT_GT(omega2_misses, 0);
}

TEST(BestEstimate, SlowSamplingNarrowsTheBoundsOfASimpleGraph) {
  const GraphSpace space = blurred_staircase(9, 3);
  const estimators::FreeParts free(space);
  const estimators::FreePart& part = free.parts().at(0);
  estimators::PartEstimate found = estimators::improved_omega2(part, true, {}).estimate;
  ASSERT_FALSE(found.keeps_promise());
  EXPECT_TRUE(narrow_by_sampling(part, found, 1e9, {}).was_used);
  EXPECT_TRUE(found.keeps_promise());
  const Moments moments = free.restore(std::vector{found.moments});
  EXPECT_LE(share_of_promise(space, moments, estimators::exact(space).moments), 1);
}

TEST(BestEstimate, SlowHasBoundsWhereEntriesAreTooRareToSample) {
  const GraphSpace space = blurred_staircase(40, 4);
  const Result result = estimate(network_from_degrees(space.degrees(), space.model()),
                                 estimators::kAuto, estimators::builtin_estimators());
  EXPECT_THAT(result.notes, testing::ElementsAre(testing::HasSubstr("omega_bound")));
  ASSERT_FALSE(result.bounds.omega.empty());
  space.pairs().for_each([&](std::size_t a, std::size_t b) {
    const double bound = result.bounds.omega(a, b);
    EXPECT_TRUE(space.is_fixed(a, b) ? bound == 0 : bound > 0 && bound < 0.1) << bound;
  });
}

TEST(BestEstimate, SlowCountsTheFinches) {
  EXPECT_EQ(best_estimate(test::real_margins("finches", Law::kSimple)).method, "exact");
}

// Each of the part's cells, against a count.
void expect_sampling_narrows(const GraphSpace& space, double nanoseconds, double most_error) {
  SCOPED_TRACE(space.model().words());
  const estimators::FreeParts free(space);
  const estimators::FreePart& part = free.parts().at(0);
  const Monitor silent;
  estimators::Work work(estimators::kLongestCount, silent);
  const Moments truth = count_part(part, work).value_or(estimators::PartEstimate{}).moments;
  ASSERT_FALSE(truth.omega.empty());
  estimators::PartEstimate found = estimators::improved_omega2(part, true, {}).estimate;
  ASSERT_GT(found.omega_error.max_error, most_error);
  EXPECT_TRUE(narrow_by_sampling(part, found, nanoseconds, {}).was_used);
  EXPECT_LE(found.omega_error.max_error, most_error);
  for (const MomentField& field : kMomentFields) {
    part.pairs().for_each([&](std::size_t a, std::size_t b) {
      EXPECT_NEAR((found.moments.*field.matrix)(a, b), (truth.*field.matrix)(a, b),
                  (found.bounds.*field.matrix)(a, b));
    });
  }
}

TEST(BestEstimate, SlowSamplesThePartsOfEveryModel) {
  const std::vector<Degree> rows{6, 4, 3, 2, 2, 1, 0, 2};
  const std::vector<Degree> columns{5, 0, 5, 3, 2, 2, 2, 1};
  for (const Model& model : kModels) {
    if (model.is_stubs() && (model.has_loops() || model.is_bipartite())) continue;
    expect_sampling_narrows({rows, model.is_undirected() ? rows : columns, model}, 1e8, 0.08);
  }
}

// The rarest edges here have chances near 1e-5, which no ordinary chain could resolve in the time.
TEST(BestEstimate, SlowBoundsTheRareEntriesOfNestedGraphs) {
  const std::vector<Degree> steps{2, 2, 3, 4, 5, 6, 7, 8, 9, 9};
  expect_sampling_narrows({steps, steps, {Shape::kBipartite, Law::kSimple}}, 2e8, 0.25);
  const std::vector<Degree> fewer{2, 2, 2, 3, 4, 5, 6, 7, 7, 7};
  expect_sampling_narrows({fewer, fewer, {Shape::kDirected, Law::kSimple}}, 2e8, 0.25);
  expect_sampling_narrows(GraphSpace({2, 3, 3, 4, 5, 6, 7, 7, 8, 9, 10, 11, 11, 12}, kSimpleGraphs),
                          2e8, 0.25);
}

TEST(BestEstimate, SlowDoesNotDependOnTheClock) {
  const GraphSpace space({9000, 8000, 5000, 4000, 2000, 1000});
  const Monitor slow{.progress = [](const Progress&) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }};
  const ClassMatrix first = best_estimate(space).estimate.moments.sigma;
  const ClassMatrix second = best_estimate(space, slow).estimate.moments.sigma;
  space.pairs().for_each(
      [&](std::size_t a, std::size_t b) { EXPECT_EQ(first(a, b), second(a, b)); });
}

TEST(BestEstimate, StopsOnRequestWhileItSamples) {
  bool sampling = false;
  const Monitor monitor{
      .progress = [&](const Progress& progress) { sampling = progress.stage == "sampling"; },
      .stop_requested = [&] { return sampling; }};
  EXPECT_THROW(best_estimate(GraphSpace({9000, 8000, 5000, 4000, 2000, 1000}), monitor),
               Interrupted);
}

}  // namespace
}  // namespace mgmoments::runs
