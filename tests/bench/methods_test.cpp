#include "mgmoments/bench/methods.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "mgmoments/bench/compare.hpp"
#include "mgmoments/bench/output/folder.hpp"
#include "mgmoments/bench/run_suite.hpp"
#include "mgmoments/estimators/omega0.hpp"
#include "mgmoments/runs/best_estimate.hpp"
#include "support/fixtures.hpp"

namespace mgmoments::bench {
namespace {

using testing::HasSubstr;

NodeMatrices degree_products(const Network& network) {
  NodeMatrices matrices;
  for (const Degree first : network.space.degrees()) {
    for (const Degree second : network.space.degrees()) {
      matrices.omega.push_back(static_cast<double>(first * second) /
                               static_cast<double>(network.space.degree_sum()));
    }
  }
  return matrices;
}

/// omega0 twice more: as an outside project would add it by class, and by node.
Methods with_own_estimators() {
  Methods methods;
  methods.estimators.add({"by-class", "", [](const GraphSpace& space) {
                            return estimators::Estimate{estimators::omega0(space)};
                          }});
  methods.node_estimators.add({"by-node", degree_products});
  return methods;
}

nlohmann::ordered_json compared_with_a_count(const Methods& methods) {
  const Network network = network_from_degrees({14, 1, 2, 2, 3, 4, 5, 7, 9, 11});
  return compare(runs::estimate(network, "exact", methods.estimators), {}, methods);
}

TEST(Methods, TakeEstimatorsByClassAndByNode) {
  const auto scored = compared_with_a_count(with_own_estimators());
  EXPECT_EQ(scored["status"], "done");
  const auto& scores = scored["estimators"];
  for (const char* name : {"omega0", "by-class", "by-node"}) {
    EXPECT_NEAR(scores[name]["mean_error"].get<double>(), 0.170, 5e-4) << name;
    EXPECT_GE(scores[name]["wall_seconds"].get<double>(), 0) << name;
  }
  EXPECT_NEAR(scores["omega1"]["mean_error"].get<double>(), 0.0308, 5e-5);
  EXPECT_NEAR(scores["omega1"]["chi"]["mean_error"].get<double>(), 0.121, 5e-4);
  EXPECT_NEAR(scores["omega1"]["sigma"]["mean_error"].get<double>(), 0.235, 5e-4);
  EXPECT_EQ(scores["exact"]["max_error"], 0);
}

TEST(Methods, OneThatFailsLeavesTheOthersScored) {
  Methods methods;
  methods.node_estimators.add({"short", [](const Network&) { return NodeMatrices{{1, 2}}; }});
  methods.node_estimators.add(
      {"throws", [](const Network&) -> NodeMatrices { throw std::runtime_error("no luck"); }});
  methods.estimators.add({"empty", "", [](const GraphSpace&) { return estimators::Estimate{}; }});
  methods.estimators.add({"small", "", [](const GraphSpace&) {
                            return estimators::Estimate{{ClassMatrix(2), {}, {}, {}}};
                          }});
  const auto scored = compared_with_a_count(methods);
  const auto& scores = scored["estimators"];
  EXPECT_EQ(scored["status"], "failed");
  EXPECT_THAT(scores["short"]["error"].get<std::string>(), HasSubstr("10 x 10"));
  EXPECT_EQ(scores["throws"]["error"], "no luck");
  EXPECT_EQ(scores["empty"]["skipped"], false);
  EXPECT_EQ(scores["small"]["skipped"], false);
  EXPECT_TRUE(scores["omega1"].contains("mean_error"));
}

TEST(Methods, OneThatIsNotForTheModelIsSkipped) {
  const Methods methods = with_own_estimators();
  const Network network = network_from_degrees({1, 2, 2, 3, 2}, kSimpleGraphs);
  const auto scored = compare(runs::estimate(network, "exact", methods.estimators), {}, methods);
  EXPECT_EQ(scored["status"], "done");
  EXPECT_EQ(scored["estimators"]["by-class"]["skipped"], true);
  EXPECT_EQ(scored["estimators"]["by-node"]["mean_error"],
            scored["estimators"]["omega0"]["mean_error"]);
}

TEST(Methods, ServeASuite) {
  const test::ScratchFolder folder;
  const auto suite = folder.write("own.toml", R"(
estimators = ["omega0", "by-node"]
accuracy = { mean_error = 0.05, max_error = 0.2 }
[[case]]
degrees = [3, 1, 2, 2, 4]
)");
  const auto results = run_suite(suite, {folder.path() / "out"}, with_own_estimators());
  const auto& scores = results["cases"][0]["estimators"];
  EXPECT_NEAR(scores["by-node"]["mean_error"].get<double>(),
              scores["omega0"]["mean_error"].get<double>(), 1e-12);
  EXPECT_TRUE(exists(folder.path() / "out" / scores["by-node"]["file"].get<std::string>()));
}

TEST(FileStem, StaysInItsFolderAndKeepsNamesApart) {
  EXPECT_EQ(file_stem("zipf-exponent-2.5"), "zipf-exponent-2.5");
  EXPECT_EQ(file_stem("école 1"), "école 1");
  std::vector<std::string> names{"..", ".", "../x", "/x", "_x", "\\x", "-rf", "a\nb", "a\tb"};
  names.emplace_back(300, 'x');
  names.emplace_back(301, 'x');
  for (const std::string& name : names) {
    EXPECT_THAT(file_stem(name), testing::MatchesRegex("[a-z_][a-z0-9_-]{0,140}")) << name;
  }
  EXPECT_NO_THROW(require_distinct_files(names));
  EXPECT_THROW(require_distinct_files({"zipf", "Zipf"}), InputError);
}

}  // namespace
}  // namespace mgmoments::bench
