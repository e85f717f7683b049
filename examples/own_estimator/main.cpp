// own_estimator SUITE.toml DIR: benchmarks an estimator of our own beside the built-in ones.
#include <fmt/format.h>

#include <cmath>
#include <exception>
#include <nlohmann/json.hpp>
#include <vector>

#include "mgmoments/bench/run_suite.hpp"
#include "mgmoments/estimators/omega0.hpp"

namespace {

/// omega0, with its rows and columns scaled again and again towards the degrees.
mgmoments::estimators::Estimate rescaled(const mgmoments::DegreeSequence& degrees) {
  const auto& classes = degrees.classes();
  mgmoments::Moments moments = mgmoments::estimators::omega0(degrees);
  for (int pass = 0; pass < 100; ++pass) {
    const std::vector<double> sums = row_sums(degrees, moments.omega);
    const auto factor = [&](std::size_t a) {
      return sums[a] > 0 ? std::sqrt(static_cast<double>(classes[a].degree) / sums[a]) : 0.0;
    };
    degrees.pairs().for_each(
        [&](std::size_t a, std::size_t b) { moments.omega(a, b) *= factor(a) * factor(b); });
  }
  return {moments};
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) {
    fmt::print(stderr, "usage: own_estimator SUITE.toml DIR\n");
    return 2;
  }
  mgmoments::bench::Methods methods;
  methods.estimators.add({"rescaled", "omega0, scaled to meet the degrees", rescaled});

  const auto results = mgmoments::bench::run_suite(argv[1], {.folder = argv[2]}, methods);
  for (const auto& scored : results.at("cases")) {
    for (const auto& [name, score] : scored.at("estimators").items()) {
      fmt::print("{}: {} is off by {:.2f}%\n", scored.at("name").get<std::string>(), name,
                 100 * score.at("mean_error").get<double>());
    }
  }
  return results.at("status") == "done" ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "own_estimator: %s\n", error.what());
  return 1;
}
