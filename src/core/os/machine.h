#pragma once

#include <cstddef>
#include <cstdint>

namespace neural {

// The cores on which this process may be scheduled.
size_t UsableCores();

// How many threads to use when nobody says: the usable cores, or fewer where a container's quota or
// OMP_NUM_THREADS asks for fewer. joblib sets that variable in its workers.
size_t DefaultThreads();

// Rises in the child of each fork(), where the parent's other threads do not exist.
unsigned ForkDepth();

// The bytes that this process may use: the machine's memory, or a lower limit that is set on it.
uint64_t MemorySize();

inline constexpr size_t kHugePageBytes = size_t{2} << 20U;

// Asks for large pages behind a big block that is about to be filled. Faulting in 4 KB at a time
// can cost as much as sorting what is written there.
void PreferHugePages(void* block, size_t bytes);

}  // namespace neural
