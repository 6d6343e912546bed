#pragma once

#include <cstdint>

namespace neural {

// The bytes that this process may use: the machine's memory, or a lower limit that is set on it.
uint64_t MemorySize();

}  // namespace neural
