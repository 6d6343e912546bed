#include "core/os/machine.h"

#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <thread>

#include "core/os/control_groups.h"

namespace neural {
size_t UsableCores() {
#ifdef __linux__
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

size_t DefaultThreads() {
  static const std::optional<size_t> quota = ReadGroupLimits().cores;
  size_t threads = std::min(UsableCores(), quota.value_or(SIZE_MAX));
  if (const char* setting = std::getenv("OMP_NUM_THREADS")) {
    // In a list such as 4,2 the first number is for the outermost loops.
    const long asked = std::strtol(setting, nullptr, 10);
    if (asked > 0) threads = std::min(threads, static_cast<size_t>(asked));
  }
  return threads;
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
  return std::min(bytes, ReadGroupLimits().bytes.value_or(UINT64_MAX));
}

void PreferHugePages([[maybe_unused]] void* block, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  if (bytes < (size_t{4} << 20U)) return;
  const size_t into_page = reinterpret_cast<uintptr_t>(block) % sysconf(_SC_PAGESIZE);
  madvise(static_cast<char*>(block) - into_page, bytes + into_page, MADV_HUGEPAGE);
#endif
}

}  // namespace neural
