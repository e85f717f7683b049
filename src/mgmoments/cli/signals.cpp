#include "mgmoments/cli/signals.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>

#include "mgmoments/io/output_file.hpp"

namespace mgmoments::cli {
namespace {

std::atomic<int> stop_signal{0};
std::atomic<std::int64_t> stop_milliseconds{0};
std::atomic<bool> stop_is_polled{false};
std::atomic<bool> saves_when_stopped{false};

std::int64_t milliseconds_now() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return std::int64_t{now.tv_sec} * 1000 + now.tv_nsec / 1'000'000;
}

void set_handler(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART | SA_NODEFER;
  sigaction(signal, &action, nullptr);
}

[[noreturn]] void die_by(int signal) {
  io::abandon_output_files();
  set_handler(signal, SIG_DFL);
  raise(signal);
  _exit(128 + signal);  // the first process of a container ignores its own signals
}

void on_stop_signal(int signal) {
  if (!stop_is_polled && !saves_when_stopped) die_by(signal);
  if (stop_signal != 0) {
    // `timeout` and job schedulers send a signal twice over; only a person means the second.
    if (signal == SIGINT && milliseconds_now() - stop_milliseconds > 250) die_by(signal);
    return;
  }
  stop_milliseconds = milliseconds_now();
  stop_signal = signal;
  if (!saves_when_stopped) {
    set_handler(SIGALRM, [](int) { die_by_signal(); });
    alarm(1);
  }
}

bool is_ignored(int signal) {
  struct sigaction inherited{};
  sigaction(signal, nullptr, &inherited);
  return inherited.sa_handler == SIG_IGN;
}

}  // namespace

void install_signal_handlers() {
  set_handler(SIGINT, on_stop_signal);
  set_handler(SIGTERM, on_stop_signal);
  // The last three are how schedulers warn of a job's end. nohup ignores the first.
  for (const int signal : {SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU}) {
    if (!is_ignored(signal)) set_handler(signal, on_stop_signal);
  }
  set_handler(SIGPIPE, die_by);
  // Past a limit on file size, let the write fail like one on a full disk.
  set_handler(SIGXFSZ, [](int) {});
}

void allow_time_to_save() {
  saves_when_stopped = true;
}

bool stop_requested() {
  stop_is_polled = true;
  return stop_signal != 0;
}

void die_by_signal() {
  die_by(stop_signal != 0 ? stop_signal.load() : SIGINT);
}

}  // namespace mgmoments::cli
