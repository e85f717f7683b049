#include <gtest/gtest.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "mgmoments/bench/suite/suite.hpp"
#include "support/fixtures.hpp"

namespace mgmoments::bench {
namespace {

TEST(Configs, SlowlyPassEveryCheckAndCoverTheRealSequences) {
  const Methods methods;
  std::size_t real_cases = 0;
  for (const auto& entry : std::filesystem::directory_iterator(test::source_path("configs"))) {
    const Suite suite = read_suite(entry.path(), {}, methods);
    EXPECT_FALSE(suite.title.empty()) << entry.path();
    if (suite.name == "models") {
      for (const Model& model : kModels) {
        EXPECT_EQ(
            std::ranges::count(suite.cases, model,
                               [](const Case& each) { return each.source.network.space.model(); }),
            1);
      }
    }
    for (const Case& each : suite.cases) {
      if (suite.name == "margins") {
        EXPECT_FALSE(each.source.network.provenance.credit.empty());
      }
    }
    if (suite.name == "real" || suite.name == "simple") real_cases += suite.cases.size();
  }
  EXPECT_EQ(real_cases, test::real_sequence_names().size());
}

TEST(Suites, MayBeGivenAsKeys) {
  const Methods methods;
  auto keys = nlohmann::ordered_json::parse(
      R"({"title": "a \"b\"\n", "seed": null, "accuracy": {"mean_error": 1e-5},
      "case": [{"row_sums": [2, 1], "column_sums": [1, 1, 1], "model": ["simple", "stubs"]}]})");
  const Suite suite = suite_of_keys(keys, "mine", {}, methods);
  EXPECT_EQ(suite.title, "a \"b\"\n");
  ASSERT_EQ(suite.cases.size(), 2U);
  EXPECT_EQ(suite.cases[1].source.network.space.model(), (Model{Shape::kBipartite, Law::kStubs}));
  EXPECT_EQ(suite.cases[1].sampling.accuracy.mean_error, 1e-5);
  keys["sead"] = 1;
  EXPECT_THROW(suite_of_keys(keys, "mine", {}, methods), InputError);
}

}  // namespace
}  // namespace mgmoments::bench
