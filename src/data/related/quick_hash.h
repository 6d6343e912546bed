#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace neural::data {

// A hash that is never stored, so unlike that of core/hash.h it is free to be as fast as it can:
// its multiplications do not wait for each other. It is never Groups::kNoKey.
template <typename Value>
uint64_t QuickHash(std::span<const Value> values) {
  constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;
  const auto fold = [](uint64_t word) {
    const __uint128_t product = static_cast<__uint128_t>(word) * 0xBF58476D1CE4E5B9;
    return static_cast<uint64_t>(product >> 64U) ^ static_cast<uint64_t>(product);
  };
  std::span<const std::byte> bytes = std::as_bytes(values);
  uint64_t sum = 0;
  uint64_t place = kOdd * (bytes.size() + 1);
  for (; bytes.size() >= 8; bytes = bytes.subspan(8), place += kOdd) {
    uint64_t word = 0;
    std::memcpy(&word, bytes.data(), 8);
    sum += fold(fold(word ^ place));
  }
  uint64_t rest = 0;
  for (const std::byte byte : bytes) rest = rest << 8U | static_cast<uint64_t>(byte);
  return fold(sum + fold(rest ^ place)) | uint64_t{1} << 63U;
}

}  // namespace neural::data
