#include "mgmoments/core/parallel.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <chrono>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "mgmoments/core/span_meter.hpp"
#include "mgmoments/core/stopwatch.hpp"

namespace mgmoments {
namespace {

TEST(ShareOut, RunsEachTaskOnceAtAnyDepth) {
  for (const int threads : {1, 2, 5}) {
    std::vector<std::atomic<int>> calls(std::size_t{3} * 7 * 4);
    parallel_for(3, threads, [&](std::size_t a) {
      share_out(7, [&](std::size_t b) {
        share_out(4, [&](std::size_t c) { ++calls[(a * 7 + b) * 4 + c]; });
      });
    });
    for (const auto& count : calls) EXPECT_EQ(count, 1);
  }
}

TEST(ShareOut, UsesIdleThreads) {
  std::atomic<int> arrived = 0;
  std::atomic<int> met = 0;
  with_threads(3, [&] {
    share_out(3, [&](std::size_t) {
      ++arrived;
      for (const Stopwatch waiting; arrived < 3 && waiting.wall_seconds() < 20;) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      }
      met += arrived == 3 ? 1 : 0;
    });
  });
  EXPECT_EQ(met, 3);
}

TEST(ShareOut, RethrowsTheFirstFailure) {
  const auto fail = [] {
    with_threads(3, [] {
      share_out(9, [](std::size_t index) {
        if (index >= 4) throw std::runtime_error(std::to_string(index));
      });
    });
  };
  EXPECT_THAT(fail, ::testing::ThrowsMessage<std::runtime_error>("4"));
}

TEST(SpanMeter, DividesTheCoresAmongNestedLoops) {
  constexpr double kTask = 0.005;
  const auto spin = [](std::size_t) {
    for (const Stopwatch spent; spent.cpu_seconds() < kTask;) {
    }
  };
  // Each of two tasks does one part alone, and then six on three cores: 14 parts in the time of 3.
  SpanMeter meter(6);
  meter.run(2, [&](std::size_t) {
    spin(0);
    meter.run_shared(6, spin);
  });
  EXPECT_NEAR(meter.seconds_saved() / meter.seconds_in_loops(), 11.0 / 14, 0.06);

  SpanMeter no_team(6);
  no_team.run_shared(2, spin);
  EXPECT_EQ(no_team.seconds_saved(), 0);
}

}  // namespace
}  // namespace mgmoments
