#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "core/os/control_groups.h"
#include "neural/core/thread_pool.h"

namespace neural {
namespace {

class ControlGroups : public ::testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(root_); }

  void Write(const std::string& path, const char* text) const {
    std::filesystem::create_directories((root_ / path).parent_path());
    std::ofstream(root_ / path) << text;
  }

  std::filesystem::path root_ =
      std::filesystem::temp_directory_path() / ("groups-" + std::to_string(getpid()));
};

TEST_F(ControlGroups, TheLowestLimitAboveTheProcessCounts) {
  EXPECT_EQ(ReadGroupLimits(root_).cores, std::nullopt);
  Write("proc/self/cgroup", "0::/jobs/mine\n");
  Write("sys/fs/cgroup/jobs/mine/cpu.max", "max 100000\n");
  Write("sys/fs/cgroup/jobs/mine/memory.max", "max\n");
  Write("sys/fs/cgroup/jobs/other/memory.max", "1\n");
  EXPECT_EQ(ReadGroupLimits(root_).cores, std::nullopt);
  EXPECT_EQ(ReadGroupLimits(root_).bytes, std::nullopt);

  Write("sys/fs/cgroup/cpu.max", "800000 100000\n");
  Write("sys/fs/cgroup/jobs/cpu.max", "150000 100000\n");
  Write("sys/fs/cgroup/jobs/memory.max", "9000\n");
  Write("sys/fs/cgroup/jobs/mine/memory.max", "5000\n");
  EXPECT_EQ(ReadGroupLimits(root_).cores, 2);
  EXPECT_EQ(ReadGroupLimits(root_).bytes, 5000);
}

TEST_F(ControlGroups, VersionOneHasATreeForEachController) {
  Write("proc/self/cgroup", "5:memory:/docker/abc\n4:cpu,cpuacct:/job\n1:name=systemd:/\n");
  Write("sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n");
  Write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  Write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  Write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "300000\n");
  Write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(ReadGroupLimits(root_).cores, 3);
  EXPECT_EQ(ReadGroupLimits(root_).bytes, 7000);
}

TEST(Machine, OmpNumThreadsLowersOnlyTheDefault) {
  unsetenv("OMP_NUM_THREADS");
  const size_t unasked = ThreadPool().threads();
  for (const char* no_limit : {"", "0", "many", "100000"}) {
    setenv("OMP_NUM_THREADS", no_limit, 1);
    EXPECT_EQ(ThreadPool().threads(), unasked) << no_limit;
  }
  setenv("OMP_NUM_THREADS", "1,4", 1);
  EXPECT_EQ(ThreadPool().threads(), 1);
  EXPECT_EQ(ThreadPool(3).threads(), 3);
  unsetenv("OMP_NUM_THREADS");
}

}  // namespace
}  // namespace neural
