#pragma once

#include <cstddef>
#include <span>

namespace neural {

// Asks for the memory that will soon be read.
template <typename Value>
void PrefetchValues(std::span<const Value> values) {
  constexpr size_t kCacheLine = 64;
  const std::span<const std::byte> bytes = std::as_bytes(values);
  for (size_t i = 0; i < bytes.size(); i += kCacheLine) __builtin_prefetch(&bytes[i]);
  if (!bytes.empty()) __builtin_prefetch(&bytes.back());
  asm volatile("");  // Otherwise g++ drops the calls of a function that does nothing but this.
}

}  // namespace neural
