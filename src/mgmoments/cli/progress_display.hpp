#pragma once

#include <string>
#include <string_view>

#include "mgmoments/core/monitor.hpp"
#include "mgmoments/core/stopwatch.hpp"

namespace mgmoments::cli {

/// Progress and notes on standard error: a bar on a terminal, and elsewhere a line now and then.
class ProgressDisplay {
 public:
  ProgressDisplay();
  ~ProgressDisplay() { erase_bar(); }
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;

  /// An empty stage only removes the bar.
  void show(const Progress& progress);
  void note(std::string_view text);

 private:
  void draw_bar(const Progress& progress);
  void erase_bar();

  Stopwatch clock_;
  bool on_terminal_;
  double next_update_;
  std::string stage_;
  bool bar_is_shown_ = false;
};

}  // namespace mgmoments::cli
