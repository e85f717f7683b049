#pragma once

#include <pybind11/pybind11.h>

#include <exception>
#include <functional>
#include <optional>
#include <utility>

#include "mgmoments/core/monitor.hpp"
#include "mgmoments/core/stopwatch.hpp"
#include "mgmoments/estimators/registry.hpp"

namespace mgmoments::python {

/// One long call into the library. Whatever Python raises meanwhile, in a callback or on Ctrl-C,
/// becomes a request to stop, so that the library saves its work, and is raised again at the end.
class Session {
 public:
  Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  const Monitor& monitor() const { return monitor_; }

  /// What `work` gives. It runs without the GIL.
  template <typename Work>
  auto run(const Work& work) {
    std::optional<decltype(work())> answer;
    run_without_gil([&] { answer.emplace(work()); });
    return std::move(*answer);
  }

  /// For use within run(): takes the GIL for `callback`, and throws Interrupted if that raises.
  void call_python(const std::function<void()>& callback);

 private:
  void run_without_gil(const std::function<void()>& work);
  void try_python(const std::function<void()>& callback);
  bool is_due(double& next) const;

  pybind11::object display_;
  Monitor monitor_;
  Stopwatch clock_;
  double next_progress_;
  double next_signal_check_;
  std::exception_ptr raised_;
};

}  // namespace mgmoments::python
