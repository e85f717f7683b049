#include "session.hpp"

#include "conversions.hpp"

namespace mgmoments::python {
namespace {

/// Taking the GIL from a busy thread costs 5 ms, so it is taken seldom.
constexpr double kSecondsBetweenCalls = 0.1;

}  // namespace

Session::Session()
    : display_(py::module_::import("mgmoments._display").attr("Display")()),
      next_progress_(kSecondsBetweenCalls),
      next_signal_check_(kSecondsBetweenCalls) {
  monitor_.note = [this](std::string_view note) {
    try_python([&] { display_.attr("note")(to_str(note)); });
  };
  monitor_.progress = [this](const Progress& progress) {
    if (progress.stage.empty() || !is_due(next_progress_)) return;
    try_python([&] {
      display_.attr("show")(to_str(progress.stage), to_str(progress.detail), progress.fraction,
                            progress.seconds_left);
    });
  };
  monitor_.stop_requested = [this] {
    if (is_due(next_signal_check_)) {
      try_python([] {
        if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      });
    }
    return raised_ != nullptr;
  };
}

void Session::call_python(const std::function<void()>& callback) {
  try_python(callback);
  if (raised_) throw Interrupted();
}

void Session::run_without_gil(const std::function<void()>& work) {
  try {
    const py::gil_scoped_release released;
    work();
  } catch (const std::exception&) {
    if (!raised_) raised_ = std::current_exception();
  }
  display_.attr("erase")();
  if (raised_) std::rethrow_exception(raised_);
}

void Session::try_python(const std::function<void()>& callback) {
  if (raised_) return;
  const py::gil_scoped_acquire held;
  try {
    callback();
  } catch (const py::error_already_set&) {
    raised_ = std::current_exception();
  }
}

bool Session::is_due(double& next) const {
  const double now = clock_.wall_seconds();
  if (now < next) return false;
  next = now + kSecondsBetweenCalls;
  return true;
}

}  // namespace mgmoments::python
