#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>

namespace neural {

// Asks for large pages behind a big block that is about to be filled. Faulting in 4 KB at a time
// can cost as much as sorting what is written there.
inline void PreferHugePages([[maybe_unused]] void* block, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  if (bytes < (size_t{4} << 20U)) return;
  const size_t into_page = reinterpret_cast<uintptr_t>(block) % getpagesize();
  madvise(static_cast<char*>(block) - into_page, bytes + into_page, MADV_HUGEPAGE);
#endif
}

}  // namespace neural
