#include "core/os/control_groups.h"

#include <algorithm>
#include <fstream>
#include <string>

namespace neural {
namespace {

// A file that is absent, or says "max" or -1, sets no limit.
void LowerToLimitsOf(const std::filesystem::path& group, GroupLimits& limits) {
  int64_t quota = 0;
  int64_t period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota > 0 && period > 0) {
    limits.cores = std::min<size_t>((quota + period - 1) / period, limits.cores.value_or(SIZE_MAX));
  }
  for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
    if (uint64_t bytes = 0; std::ifstream(group / name) >> bytes) {
      limits.bytes = std::min(bytes, limits.bytes.value_or(UINT64_MAX));
    }
  }
}

}  // namespace

GroupLimits ReadGroupLimits(const std::filesystem::path& root) {
  GroupLimits limits;
  std::ifstream groups(root / "proc/self/cgroup");
  // As in "0::/system.slice/job", and in version 1 "4:cpu,cpuacct:/job".
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    // In a container the top may be our own group already, and the folders below it absent.
    std::filesystem::path group = root / "sys/fs/cgroup" / controllers;
    LowerToLimitsOf(group, limits);
    for (const std::filesystem::path& step : std::filesystem::path(path).relative_path()) {
      LowerToLimitsOf(group /= step, limits);
    }
  }
  return limits;
}

}  // namespace neural
