#include <benchmark/benchmark.h>

#include <memory>
#include <string>

#include "mgmoments/io/networks/read.hpp"
#include "mgmoments/runs/setup.hpp"
#include "mgmoments/samplers/starts.hpp"
#include "mgmoments/samplers/statistics/summary.hpp"

namespace mgmoments::bench {
namespace {

/// Of `copies` nodes for each one of the input.
runs::Setup setup_for(const char* sampler, const std::string& input, int copies) {
  const Network network = io::read_network(MGMOMENTS_SOURCE_DIR "/data/degrees/" + input + ".txt");
  std::vector<Degree> degrees;
  for (const Degree degree : network.space.degrees()) degrees.insert(degrees.end(), copies, degree);
  runs::SampleOptions options;
  options.sampler = sampler;
  return {GraphSpace(degrees), options, samplers::builtin_samplers()};
}

std::unique_ptr<samplers::Block> stirred_block(const runs::Setup& setup) {
  auto block = setup.plan->make_block(
      1, 0, [&](std::uint64_t chain) { return dispersed_start(*setup.problem, 1, chain); });
  for (int draw = 0; draw < 8; ++draw) block->advance();
  return block;
}

benchmark::Counter per_second(double each_iteration) {
  return {each_iteration, benchmark::Counter::kIsIterationInvariantRate};
}

void moves(benchmark::State& state, const char* sampler, const char* input, int copies = 1) {
  const runs::Setup setup = setup_for(sampler, input, copies);
  const auto block = stirred_block(setup);
  for ([[maybe_unused]] auto _ : state) block->advance();
  state.counters["draws"] = per_second(static_cast<double>(setup.tally.chains));
  for (const auto& bytes : block->state()) {
    state.counters["chain_bytes"] +=
        static_cast<double>(bytes.size()) / static_cast<double>(setup.tally.chains);
  }
  if (setup.sampler == "swap") {
    state.counters["proposals"] =
        per_second(static_cast<double>(setup.problem->space.degree_sum()));
  }
}

void accumulate(benchmark::State& state, const char* sampler, const char* input, int copies = 1) {
  const runs::Setup setup = setup_for(sampler, input, copies);
  const auto block = stirred_block(setup);
  const samplers::ControlModel model(*setup.problem, setup.plan->design().measuring);
  samplers::Tally tally(setup.tally, model);
  for ([[maybe_unused]] auto _ : state) block->measure(tally);
  state.counters["draws"] = per_second(static_cast<double>(setup.tally.chains));
}

void summarize(benchmark::State& state, const char* sampler, const char* input, int copies = 1) {
  const runs::Setup setup = setup_for(sampler, input, copies);
  const auto block = stirred_block(setup);
  const samplers::ControlModel model(*setup.problem, setup.plan->design().measuring);
  std::vector<samplers::Tally> tallies(setup.block_count(), samplers::Tally(setup.tally, model));
  for (samplers::Tally& tally : tallies) {
    block->advance();
    block->measure(tally);
  }
  for ([[maybe_unused]] auto _ : state) {
    benchmark::DoNotOptimize(samplers::summarize({tallies, 1, {}}, samplers::Detail::kOmega, 1));
  }
}

BENCHMARK_CAPTURE(moves, swap_high_school, "swap", "high-school-subset");
BENCHMARK_CAPTURE(moves, lanes_high_school, "lanes", "high-school-subset");
BENCHMARK_CAPTURE(moves, sparse_high_school, "sparse", "high-school-subset");
BENCHMARK_CAPTURE(moves, swap_ubuntu, "swap", "threads-ask-ubuntu");
BENCHMARK_CAPTURE(moves, sparse_ubuntu, "sparse", "threads-ask-ubuntu");
BENCHMARK_CAPTURE(moves, sparse_ubuntu_tenfold, "sparse", "threads-ask-ubuntu", 10);
BENCHMARK_CAPTURE(accumulate, swap_high_school, "swap", "high-school-subset");
BENCHMARK_CAPTURE(accumulate, lanes_high_school, "lanes", "high-school-subset");
BENCHMARK_CAPTURE(accumulate, sparse_ubuntu, "sparse", "threads-ask-ubuntu");
BENCHMARK_CAPTURE(accumulate, sparse_ubuntu_tenfold, "sparse", "threads-ask-ubuntu", 10);
BENCHMARK_CAPTURE(summarize, lanes_high_school, "lanes", "high-school-subset");

}  // namespace
}  // namespace mgmoments::bench
