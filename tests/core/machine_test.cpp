#include "mgmoments/core/machine.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <map>

#include "support/fixtures.hpp"

namespace mgmoments {
namespace {

CgroupLimits limits_among(const std::map<std::string, std::string>& files) {
  const test::ScratchFolder root;
  for (const auto& [name, text] : files) {
    create_directories((root.path() / name).parent_path());
    root.write(name, text);
  }
  return cgroup_limits(root.path());
}

TEST(CgroupLimits, Version2TakesTheTightestOfAJobAndItsParents) {
  const CgroupLimits limits = limits_among({
      {"proc/self/cgroup", "0::/slurm/job:7/step\n"},
      {"proc/self/mountinfo",
       "1 0 8:1 / / rw - ext4 /dev/a rw\n2 1 0:2 / /cg rw shared:9 - cgroup2 none rw,nsdelegate\n"},
      {"cg/slurm/memory.max", "9000\n"},
      {"cg/slurm/job:7/memory.max", "4000\n"},
      {"cg/slurm/job:7/cpu.max", "250000 100000\n"},
      {"cg/slurm/job:7/step/memory.max", "max\n"},
      {"cg/slurm/job:7/step/cpu.max", "max 100000\n"},
      {"cg/slurm/other/memory.max", "1\n"},
  });
  EXPECT_EQ(limits.memory, 4000);
  EXPECT_EQ(limits.cores, 2.5);
}

TEST(CgroupLimits, Version1FindsEachControllerAlsoInAContainer) {
  const CgroupLimits limits = limits_among({
      {"proc/self/cgroup", "4:memory:/docker/a\n3:cpuset:/b\n2:cpu,cpuacct:/job\n0::/\n"},
      {"proc/self/mountinfo",
       "2 1 0:2 /docker/a /cg/memory ro - cgroup cgroup rw,memory\n"
       "3 1 0:2 /docker/b /foreign ro - cgroup cgroup rw,memory\n"
       "4 1 0:3 / /cg/cpu ro - cgroup cgroup rw,cpu,cpuacct\n"},
      {"cg/memory/memory.limit_in_bytes", "5000\n"},
      {"foreign/memory.limit_in_bytes", "1\n"},
      {"cg/cpu/cpu.cfs_quota_us", "-1\n"},
      {"cg/cpu/cpu.cfs_period_us", "100000\n"},
      {"cg/cpu/b/cpu.cfs_quota_us", "1\n"},
      {"cg/cpu/job/cpu.cfs_quota_us", "25000\n"},
      {"cg/cpu/job/cpu.cfs_period_us", "50000\n"},
  });
  EXPECT_EQ(limits.memory, 5000);
  EXPECT_EQ(limits.cores, 0.5);
}

TEST(UsableMemory, IsWhatALimitOnAddressSpaceLeaves) {
  constexpr rlim_t kRoom = 64 << 20;
  rlim_t pages = 0;
  if (!(std::ifstream("/proc/self/statm") >> pages)) GTEST_SKIP() << "there is no /proc";
  ASSERT_GT(usable_memory(), 2.0 * kRoom);
  rlimit before{};
  getrlimit(RLIMIT_AS, &before);
  const rlimit limit{pages * static_cast<rlim_t>(sysconf(_SC_PAGESIZE)) + kRoom, before.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_AS, &limit), 0);
  const double usable = usable_memory();
  setrlimit(RLIMIT_AS, &before);
  EXPECT_NEAR(usable, kRoom, 0.1 * kRoom);
}

TEST(CgroupLimits, NoFilesMeanNoLimits) {
  const CgroupLimits limits = limits_among({});
  EXPECT_EQ(limits.memory, HUGE_VAL);
  EXPECT_EQ(limits.cores, HUGE_VAL);
}

}  // namespace
}  // namespace mgmoments
