#pragma once

#include <cmath>
#include <filesystem>

// What this process may use, which in a container or a cluster's job is less than the machine has.
namespace mgmoments {

/// In bytes: the least of the machine's memory, its cgroups' limits, and what `ulimit -v` and
/// `ulimit -d` leave.
double usable_memory();

/// The cores that the process may run on, or its cgroups' CPU quota rounded up if that is fewer.
int usable_cores();

/// The tightest limits on this process's cgroups and their parents, of version 1 or 2.
struct CgroupLimits {
  double memory = HUGE_VAL;  ///< bytes
  double cores = HUGE_VAL;
};

/// `root` holds proc/ and the cgroups' mount points.
CgroupLimits cgroup_limits(const std::filesystem::path& root = "/");

}  // namespace mgmoments
