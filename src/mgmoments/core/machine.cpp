#include "mgmoments/core/machine.hpp"

#include <omp.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

// The files are those of cgroups(7) and proc(5). Where they are absent, nothing is limited.
namespace mgmoments {
namespace {

/// A file's word at `index`, as a number. "max", -1 and a missing file give `otherwise`.
double number_in(const std::filesystem::path& path, int index, double otherwise) {
  std::ifstream file(path);
  for (std::string skipped; index > 0; --index) file >> skipped;
  double number = 0;
  return file >> number && number > 0 ? number : otherwise;
}

void tighten(CgroupLimits& limits, const std::filesystem::path& group) {
  const auto limit = [&](const char* name) { return number_in(group / name, 0, HUGE_VAL); };
  limits.memory = std::min({limits.memory, limit("memory.max"), limit("memory.limit_in_bytes")});
  limits.cores =
      std::min({limits.cores, limit("cpu.max") / number_in(group / "cpu.max", 1, 1),
                limit("cpu.cfs_quota_us") / number_in(group / "cpu.cfs_period_us", 0, 1)});
}

struct CgroupMount {
  std::filesystem::path top;  ///< the group that the mount point shows
  std::filesystem::path point;
  std::string controllers;  ///< each between commas; version 2 names none
};

std::vector<CgroupMount> cgroup_mounts(const std::filesystem::path& root) {
  std::vector<CgroupMount> mounts;
  std::ifstream file(root / "proc/self/mountinfo");
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    std::string word, top, point, type, options;
    words >> word >> word >> word >> top >> point;
    while (words && word != "-") words >> word;
    words >> type >> word >> options;
    if (type != "cgroup" && type != "cgroup2") continue;
    mounts.push_back({top, root / std::filesystem::path(point).relative_path(),
                      "," + (type == "cgroup" ? options : "") + ","});
  }
  return mounts;
}

}  // namespace

CgroupLimits cgroup_limits(const std::filesystem::path& root) {
  CgroupLimits limits;
  const std::vector<CgroupMount> mounts = cgroup_mounts(root);
  std::ifstream file(root / "proc/self/cgroup");
  for (std::string id, controllers, own;
       std::getline(std::getline(std::getline(file, id, ':'), controllers, ':'), own);) {
    for (const CgroupMount& mount : mounts) {
      if (mount.controllers.find("," + controllers + ",") == std::string::npos) continue;
      const auto below = std::filesystem::path(own).lexically_relative(mount.top);
      if (below.empty() || *below.begin() == "..") continue;
      std::filesystem::path group = mount.point;
      tighten(limits, group);
      for (const auto& step : below) tighten(limits, group /= step);
    }
  }
  return limits;
}

double usable_memory() {
  static const double cgroup = cgroup_limits().memory;
  const auto page = static_cast<double>(sysconf(_SC_PAGESIZE));
  double memory = std::min(cgroup, static_cast<double>(sysconf(_SC_PHYS_PAGES)) * page);
  // These limits count what is mapped already, such as libraries.
  for (const auto& [resource, column] : {std::pair(RLIMIT_AS, 0), std::pair(RLIMIT_DATA, 5)}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
      const double mapped = number_in("/proc/self/statm", column, 0) * page;
      memory = std::clamp(static_cast<double>(limit.rlim_cur) - mapped, 0.0, memory);
    }
  }
  return memory;
}

int usable_cores() {
  static const int cores =
      static_cast<int>(std::min<double>(omp_get_num_procs(), std::ceil(cgroup_limits().cores)));
  return cores;
}

}  // namespace mgmoments
