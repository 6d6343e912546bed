#pragma once

#include <cstdint>
#include <span>

namespace neural::kernels {

// Sorts ascending by dealing keys into buckets, and leaves the last few of each to Highway's
// vector sort. Takes as much memory again while it runs.
void RadixSort(std::span<uint32_t> keys);
void RadixSort(std::span<uint64_t> keys);

}  // namespace neural::kernels
