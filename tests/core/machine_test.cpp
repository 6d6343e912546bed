#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "core/os/machine.h"
#include "neural/core/thread_pool.h"

namespace neural {
namespace {

TEST(Machine, ReadsTheCpuQuotaOfBothVersionsOfControlGroups) {
  const auto group = std::filesystem::temp_directory_path() / ("group-" + std::to_string(getpid()));
  std::filesystem::create_directories(group / "cpu");
  EXPECT_EQ(CpuQuota(group), std::nullopt);

  std::ofstream(group / "cpu.max") << "max 100000\n";
  EXPECT_EQ(CpuQuota(group), std::nullopt);
  std::ofstream(group / "cpu.max") << "150000 100000\n";
  EXPECT_EQ(CpuQuota(group), 2);

  std::filesystem::remove(group / "cpu.max");
  std::ofstream(group / "cpu/cpu.cfs_period_us") << "100000\n";
  std::ofstream(group / "cpu/cpu.cfs_quota_us") << "-1\n";
  EXPECT_EQ(CpuQuota(group), std::nullopt);
  std::ofstream(group / "cpu/cpu.cfs_quota_us") << "300000\n";
  EXPECT_EQ(CpuQuota(group), 3);
  std::filesystem::remove_all(group);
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
