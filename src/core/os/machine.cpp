#include "core/os/machine.h"

#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <thread>

namespace neural {
namespace {

// Where Linux shows a container its limits. Other systems have no such folder, and so no limits.
constexpr const char* kControlGroup = "/sys/fs/cgroup";

}  // namespace

size_t UsableCores() {
#ifdef __linux__
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

size_t DefaultThreads() {
  static const std::optional<size_t> quota = CpuQuota(kControlGroup);
  size_t threads = std::min(UsableCores(), quota.value_or(SIZE_MAX));
  if (const char* setting = std::getenv("OMP_NUM_THREADS")) {
    // In a list such as 4,2 the first number is for the outermost loops.
    const long asked = std::strtol(setting, nullptr, 10);
    if (asked > 0) threads = std::min(threads, static_cast<size_t>(asked));
  }
  return threads;
}

std::optional<size_t> CpuQuota(const std::filesystem::path& control_group) {
  int64_t quota = 0;
  int64_t period = 0;
  if (!(std::ifstream(control_group / "cpu.max") >> quota >> period)) {
    // Version 1 of control groups has a file for each number.
    std::ifstream(control_group / "cpu/cpu.cfs_quota_us") >> quota;
    std::ifstream(control_group / "cpu/cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return (quota + period - 1) / period;
}

unsigned ForkDepth() {
  static unsigned depth = 0;
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] { ++depth; });
  return depth;
}

uint64_t MemorySize() {
  uint64_t bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) {
    bytes = std::min<uint64_t>(bytes, limit.rlim_cur);
  }
  if (uint64_t of_container = 0;
      std::ifstream(std::filesystem::path(kControlGroup) / "memory.max") >> of_container) {
    bytes = std::min(bytes, of_container);
  }
  return bytes;
}

void PreferHugePages([[maybe_unused]] void* block, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  if (bytes < (size_t{4} << 20U)) return;
  const size_t into_page = reinterpret_cast<uintptr_t>(block) % sysconf(_SC_PAGESIZE);
  madvise(static_cast<char*>(block) - into_page, bytes + into_page, MADV_HUGEPAGE);
#endif
}

}  // namespace neural
