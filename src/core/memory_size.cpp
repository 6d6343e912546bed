#include "core/memory_size.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace neural {

uint64_t MemorySize() {
  uint64_t bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) {
    bytes = std::min<uint64_t>(bytes, limit.rlim_cur);
  }
  if (uint64_t of_container = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> of_container) {
    bytes = std::min(bytes, of_container);
  }
  return bytes;
}

}  // namespace neural
