#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace neural::kernels {

// The cells of a stretch of delimited text, with the value of each that is a short decimal: at most
// 15 letters, as in 7, -12.5, 0.0123 and 1.23e-05. Quotes are found, and mean nothing here.
struct ScannedCells {
  static constexpr size_t kMostBytes = 4096;
  static constexpr size_t kRoom = kMostBytes + 64;  // Whole vectors are written.
  static constexpr uint8_t kHasExponent = 255;

  size_t count = 0;
  std::array<uint16_t, kRoom> ends;     // The place of the separator or line end after the cell.
  std::array<double, kRoom> numbers;    // Correctly rounded, or NaN for any other cell.
  std::array<uint8_t, kRoom> decimals;  // Of a number, or kHasExponent.

  size_t break_count = 0;
  std::array<uint16_t, kRoom> breaks;  // The places of all line ends and quotes.
};

// Scans the cells that end within the first kMostBytes of `text`. A general parser loses most of
// its time to mispredicted branches, since lengths vary from cell to cell; this one has none.
void ScanCells(std::string_view text, char separator, char decimal_mark, ScannedCells& out);

}  // namespace neural::kernels
