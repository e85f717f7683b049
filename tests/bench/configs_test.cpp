#include <gtest/gtest.h>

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
    if (suite.name == "real" || suite.name == "simple") real_cases += suite.cases.size();
  }
  EXPECT_EQ(real_cases, test::real_sequence_names().size());
}

}  // namespace
}  // namespace mgmoments::bench
