#include "mgmoments/cli/progress_display.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>

#include "mgmoments/cli/text_table.hpp"

namespace mgmoments::cli {
namespace {

constexpr const char* kEraseLine = "\r\033[K";
constexpr double kSecondsBetweenFrames = 0.1;
constexpr double kSecondsBeforeFirstLine = 5;
constexpr double kMostSecondsBetweenLines = 300;

bool stderr_takes_a_bar() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string(terminal) != "dumb");
}

int terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string clock_text(double seconds) {
  if (seconds >= 100 * 86400) return "over 100 days";
  const auto whole = static_cast<int>(std::max(seconds, 0.0));
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::optional<double> share_done(const Progress& progress) {
  if (!progress.fraction || std::isnan(*progress.fraction)) return std::nullopt;
  return std::clamp(*progress.fraction, 0.0, 1.0);
}

/// What follows the stage and the bar. The detail is last, as a narrow terminal cuts the end off.
std::string progress_figures(const Progress& progress) {
  std::string text;
  if (const auto done = share_done(progress)) {
    text += fmt::format(" {:3}%", static_cast<int>(100 * *done));
  }
  if (progress.seconds_left && !std::isnan(*progress.seconds_left)) {
    text += fmt::format("  {} left", clock_text(std::ceil(*progress.seconds_left)));
  }
  if (!progress.detail.empty()) text += "  " + printable(progress.detail);
  return text;
}

/// A log that cannot be written must not end a run, so failures are passed over.
void print_to_stderr(const std::string& text) {
  std::fputs(text.c_str(), stderr);
}

}  // namespace

ProgressDisplay::ProgressDisplay()
    : on_terminal_(stderr_takes_a_bar()),
      next_update_(on_terminal_ ? 0 : kSecondsBeforeFirstLine) {}

void ProgressDisplay::show(const Progress& progress) {
  if (progress.stage.empty()) return erase_bar();
  const double now = clock_.wall_seconds();
  // A new stage may be silent for long, so a terminal is shown it at once.
  const bool is_new = std::exchange(stage_, progress.stage) != progress.stage;
  const bool is_urgent = on_terminal_ && is_new && now < kSecondsBeforeFirstLine;
  if (now < next_update_ && !is_urgent) return;
  if (on_terminal_) {
    next_update_ = now + kSecondsBetweenFrames;
    return draw_bar(progress);
  }
  next_update_ = now + std::min(now, kMostSecondsBetweenLines);
  print_to_stderr(fmt::format("[{}] {}{}\n", clock_text(now), printable(progress.stage),
                              progress_figures(progress)));
}

void ProgressDisplay::note(std::string_view text) {
  erase_bar();
  print_to_stderr(printable(text) + '\n');
}

void ProgressDisplay::draw_bar(const Progress& progress) {
  const std::string stage = printable(progress.stage);
  const std::string figures = progress_figures(progress);
  const int room = terminal_columns() - 4 - static_cast<int>(stage.size() + figures.size());
  std::string bar;
  if (const auto done = share_done(progress); done && room >= 5) {
    const int width = std::min(room / 5 * 5, 30);
    bar =
        fmt::format(" [{:<{}}]", std::string(static_cast<std::size_t>(*done * width), '#'), width);
  }
  std::fflush(stdout);
  // Wrapping is off meanwhile, because a wrapped line could not be erased.
  print_to_stderr(fmt::format("{}\033[?7l{}{}{}\033[?7h", kEraseLine, stage, bar, figures));
  // This waits in the buffer of standard output, so that whatever is printed next erases the bar.
  if (isatty(STDOUT_FILENO) != 0) std::fputs(kEraseLine, stdout);
  bar_is_shown_ = true;
}

void ProgressDisplay::erase_bar() {
  if (bar_is_shown_) print_to_stderr(kEraseLine);
  bar_is_shown_ = false;
}

}  // namespace mgmoments::cli
