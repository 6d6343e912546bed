#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace neural {

// SplitMix64 (Steele, Lea and Flood 2014). Unlike the distributions of <random>, its draws are the
// same with every standard library, so a seed means the same run everywhere.
class Random {
 public:
  // The streams of one seed are independent: give each purpose, epoch or row its own, and no draw
  // depends on the order of the others.
  explicit Random(uint64_t seed, uint64_t stream = 0) : state_(Mix(Mix(seed + kStep) + stream)) {}

  uint64_t Next() { return Mix(state_ += kStep); }

  // Uniform in [0, 1).
  double Uniform() { return static_cast<double>(Next() >> 11U) * 0x1p-53; }

  // Uniform among 0 .. bound - 1, with a bias under bound / 2^64.
  uint64_t Below(uint64_t bound) {
    return static_cast<uint64_t>((static_cast<__uint128_t>(Next()) * bound) >> 64U);
  }

  template <typename T>
  void Shuffle(std::span<T> values) {
    for (size_t left = values.size(); left > 1; --left) {
      std::swap(values[left - 1], values[Below(left)]);
    }
  }

 private:
  static constexpr uint64_t kStep = 0x9E3779B97F4A7C15;

  static uint64_t Mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31U);
  }

  uint64_t state_;
};

}  // namespace neural
