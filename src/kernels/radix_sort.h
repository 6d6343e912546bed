#pragma once

#include <cstdint>
#include <span>

namespace neural::kernels {

// Sorts ascending by dealing keys into buckets, and leaves the last few of each to Highway's
// vector sort. Takes as much memory again while it runs. All keys lie in [lowest, highest].
void RadixSort(std::span<uint32_t> keys, uint32_t lowest, uint32_t highest);
void RadixSort(std::span<uint64_t> keys, uint64_t lowest, uint64_t highest);

}  // namespace neural::kernels
