#include "mgmoments/core/span_meter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <utility>
#include <vector>

namespace mgmoments {
namespace {

double process_seconds() {
  timespec now{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

void report_span() {
  const SpanMeter& meter = *SpanMeter::active();
  const double work = process_seconds();
  std::fputs(fmt::format("span: {:.3f} s of work, {:.3f} s of it serial, {:.3f} s on those cores\n",
                         work, work - meter.seconds_in_loops(), work - meter.seconds_saved())
                 .c_str(),
             stderr);
}

}  // namespace

SpanMeter* SpanMeter::active() {
  static SpanMeter* const meter = []() -> SpanMeter* {
    const char* cores = std::getenv("MGMOMENTS_SPAN_CORES");
    if (cores == nullptr) return nullptr;
    static SpanMeter only(std::max(1L, std::strtol(cores, nullptr, 10)));
    std::atexit(report_span);
    return &only;
  }();
  return meter;
}

void SpanMeter::run(std::size_t count, const IndexedTask& task) {
  const bool was_in_team = std::exchange(in_team_, true);
  run_shared(count, task);
  in_team_ = was_in_team;
}

void SpanMeter::run_shared(std::size_t count, const IndexedTask& task) {
  const std::size_t cores = cores_;
  if (!in_team_ || cores == 1 || count < 2) {
    for (std::size_t index = 0; index < count; ++index) task(index);
    return;
  }
  std::vector<double> busy_until(std::min(cores, count));
  cores_ = cores / busy_until.size();
  const double saved_before = saved_;
  const double in_loops_before = in_loops_;
  const double start = process_seconds();
  double now = start;
  for (std::size_t index = 0; index < count; ++index) {
    saved_ = 0;
    task(index);
    const double before = std::exchange(now, process_seconds());
    *std::ranges::min_element(busy_until) += now - before - saved_;
  }
  cores_ = cores;
  saved_ = saved_before + now - start - std::ranges::max(busy_until) - kSecondsPerFork;
  in_loops_ = in_loops_before + now - start;
}

}  // namespace mgmoments
