#include "mgmoments/bench/scoring/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <deque>
#include <fstream>
#include <future>
#include <sstream>
#include <system_error>

#include "mgmoments/core/error.hpp"
#include "mgmoments/core/stopwatch.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS's headers lack it

namespace mgmoments::bench {
namespace {

bool is_program(const std::filesystem::path& path) {
  std::error_code unreadable;
  return std::filesystem::is_regular_file(path, unreadable) && access(path.c_str(), X_OK) == 0;
}

/// In a process group of its own, so that one signal ends its children too.
pid_t spawn(const Process& process, const std::filesystem::path& log) {
  std::vector<std::string> words = process.arguments;
  words.front() = find_program(process).string();
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addchdir_np(&actions, process.folder.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t child = 0;
  const int failure = posix_spawn(&child, argv[0], &actions, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) {
    throw std::system_error(failure, std::generic_category(), "cannot start " + words.front());
  }
  return child;
}

struct Ending {
  int status = 0;
  ProcessTimes times;
};

Ending wait_for_ending(pid_t child, const Stopwatch& stopwatch) {
  int status = 0;
  rusage usage{};
  while (wait4(child, &status, 0, &usage) < 0) {
    if (errno != EINTR) throw std::system_error(errno, std::generic_category(), "wait4");
  }
  const auto seconds = [](const timeval& time) {
    return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
  };
  return {status, {stopwatch.wall_seconds(), seconds(usage.ru_utime) + seconds(usage.ru_stime)}};
}

std::string last_words(const std::filesystem::path& log) {
  constexpr std::size_t kLines = 3;
  constexpr std::size_t kLineLength = 200;
  std::deque<std::string> lines;
  std::ifstream file(log);
  for (std::string line; std::getline(file >> std::ws, line);) {
    lines.push_back(line.substr(0, kLineLength));
    if (lines.size() > kLines) lines.pop_front();
  }
  return lines.empty() ? "" : fmt::format(": {}", fmt::join(lines, " | "));
}

}  // namespace

std::filesystem::path find_program(const Process& process) {
  const std::string& name = process.arguments.front();
  if (name.find('/') != std::string::npos) {
    if (is_program(process.folder / name)) return std::filesystem::absolute(process.folder / name);
    throw InputError("'{}' is not an executable file", name);
  }
  const char* search_path = std::getenv("PATH");
  std::istringstream folders(search_path != nullptr ? search_path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    const auto path = std::filesystem::absolute(std::filesystem::path(folder) / name);
    if (is_program(path)) return path;
  }
  throw InputError("no program '{}' on PATH (no shell is used: each word is its own string)", name);
}

ProcessTimes run_process(const Process& process, const std::filesystem::path& log,
                         const Monitor& monitor) {
  const Stopwatch stopwatch;
  const pid_t child = spawn(process, log);
  auto waiting = std::async(std::launch::async, wait_for_ending, child, stopwatch);
  const std::string& name = process.arguments.front();
  try {
    while (waiting.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
      if (monitor.stop_requested()) throw Interrupted();
      if (process.time_limit && stopwatch.wall_seconds() > *process.time_limit) {
        throw std::runtime_error(
            fmt::format("{} ran past its time limit of {} s", name, *process.time_limit));
      }
    }
  } catch (...) {
    kill(-child, SIGKILL);
    throw;
  }
  const Ending ending = waiting.get();
  if (WIFEXITED(ending.status) && WEXITSTATUS(ending.status) == 0) return ending.times;
  const std::string how = WIFEXITED(ending.status)
                              ? fmt::format("status {}", WEXITSTATUS(ending.status))
                              : fmt::format("signal {}", WTERMSIG(ending.status));
  throw std::runtime_error(fmt::format("{} ended with {}{}", name, how, last_words(log)));
}

}  // namespace mgmoments::bench
