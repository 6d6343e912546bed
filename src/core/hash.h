#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "neural/core/random.h"

// Hashes that tell things apart by accident, not against forgery. They are stored in files, so they
// must never change.
namespace neural {

inline uint64_t HashPair(uint64_t first, uint64_t second) { return Random(first, second).Next(); }

inline uint64_t HashBytes(std::string_view bytes, uint64_t seed = 0) {
  uint64_t hash = HashPair(seed, bytes.size());
  const auto absorb = [&hash](const char* start, size_t count) {
    uint64_t word = 0;
    std::memcpy(&word, start, count);
    hash = (hash ^ word) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 32U;
  };
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) absorb(bytes.data(), 8);
  if (!bytes.empty()) absorb(bytes.data(), bytes.size());
  return HashPair(hash, 0);
}

}  // namespace neural
