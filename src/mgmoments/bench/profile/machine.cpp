#include "mgmoments/bench/profile/machine.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/utsname.h>

#include <fstream>
#include <optional>
#include <string>

#include "mgmoments/core/machine.hpp"
#include "mgmoments/core/parallel.hpp"

namespace mgmoments::bench {
namespace {

/// The value of a "key: value" line in one of Linux's /proc files.
std::optional<std::string> proc_value(const char* path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const std::size_t start = line.find_first_not_of(" \t:", key.size());
    if (line.starts_with(key) && start != std::string::npos) return line.substr(start);
  }
  return std::nullopt;
}

}  // namespace

Machine this_machine() {
  utsname system{};
  uname(&system);
  return {.cpu = proc_value("/proc/cpuinfo", "model name").value_or(system.machine),
          .cores = static_cast<std::uint64_t>(thread_count(0)),
          .memory_bytes = static_cast<std::uint64_t>(usable_memory()),
          .system = fmt::format("{} {}", system.sysname, system.machine)};
}

std::uint64_t peak_memory_bytes() {
  if (const auto kibibytes = proc_value("/proc/self/status", "VmHWM")) {
    return std::stoull(*kibibytes) * 1024;
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
  return static_cast<std::uint64_t>(usage.ru_maxrss);
#else
  return static_cast<std::uint64_t>(usage.ru_maxrss) * 1024;
#endif
}

void forget_peak_memory() {
  std::ofstream("/proc/self/clear_refs") << "5";
}

}  // namespace mgmoments::bench
