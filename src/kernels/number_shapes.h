#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace neural::kernels {

// How to read the short decimals that have their minus, point and exponent in the same places.
struct alignas(64) NumberShape {
  // Each letter must lie between `lowest` and `lowest + range`.
  std::array<uint8_t, 16> lowest{};
  std::array<uint8_t, 16> range{};
  std::array<uint8_t, 16> digits{};  // Their places, after 0x80 for each leading zero.
  uint32_t divisor = 0;              // For NumberShapes::Divisor, once the exponent is added.
  uint32_t exponent_mask = 0;
  uint8_t decimals = 0;  // As in ScannedCells.
};

// The shapes of all decimals of up to 15 letters. Not of 007, which is a code, nor of 5. or 1e-05.
class NumberShapes {
 public:
  static constexpr uint32_t kNoDivisor = 255;

  static const NumberShapes& All();

  // The only shape that a cell can have. `others` has a bit for each of the 16 letters from its
  // start that is no digit, as the one after its end is not.
  const NumberShape& Find(uint64_t others, size_t length) const {
    if (length > kMostLetters) return shapes_.front();
    return shapes_[shape_of_others_[others & ((uint64_t{2} << length) - 1)]];
  }

  // A power of ten with the number's sign, or NaN where a double does not hold it exactly.
  double Divisor(uint32_t index) const { return divisors_[index & kNoDivisor]; }

 private:
  static constexpr size_t kMostLetters = 15;
  static constexpr uint32_t kNegative = 128;  // Added to the index of a divisor.

  NumberShapes();
  void Add(bool is_negative, size_t whole_digits, size_t decimals, bool has_exponent);

  std::array<NumberShape, 280> shapes_{};  // The first fits no number.
  size_t count_ = 1;
  std::array<uint16_t, size_t{2} << kMostLetters> shape_of_others_{};
  std::array<double, kNoDivisor + 1> divisors_{};
};

}  // namespace neural::kernels
