#include <benchmark/benchmark.h>

#include <string>

#include "mgmoments/estimators/omega1.hpp"
#include "mgmoments/estimators/omega2.hpp"
#include "mgmoments/io/networks/read.hpp"

namespace mgmoments::bench {
namespace {

GraphSpace solver_input(const std::string& name) {
  return io::read_network(MGMOMENTS_SOURCE_DIR "/data/degrees/" + name + ".txt", {}).space;
}

void solve_omega1(benchmark::State& state, const char* name) {
  const GraphSpace space = solver_input(name);
  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(estimators::omega1(space));
  state.counters["classes"] = static_cast<double>(space.class_count());
}

void solve_omega2(benchmark::State& state, const char* name) {
  const GraphSpace space = solver_input(name);
  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(estimators::omega2(space));
}

// Tails of pairs all over the matrix, at three times their mean.
void omega2_tail(benchmark::State& state, const char* name) {
  const GraphSpace space = solver_input(name);
  const estimators::Estimate estimate = estimators::omega2(space);
  std::size_t step = 0;
  for ([[maybe_unused]] auto _ : state) {
    const std::size_t a = 1 + ++step * 7919 % (space.class_count() - 1);
    const std::size_t b = step % a;
    const auto weight = static_cast<Degree>(1 + 3 * estimate.moments.omega(a, b));
    benchmark::DoNotOptimize(estimate.law->upper_tail(a, b, weight));
  }
}

BENCHMARK_CAPTURE(solve_omega1, high_school_subset, "high-school-subset")
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(solve_omega1, congress_bills, "congress-bills")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(solve_omega2, high_school_subset, "high-school-subset")
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(solve_omega2, congress_bills, "congress-bills")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(omega2_tail, congress_bills, "congress-bills");

}  // namespace
}  // namespace mgmoments::bench
