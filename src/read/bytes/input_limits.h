#pragma once

#include <cstddef>
#include <cstdint>

// What a file may ask of the readers. docs/files.md states each.
namespace neural::io {

inline constexpr size_t kMebibyte = size_t{1} << 20U;

// A row of a table, a JSON record, or a row of an array.
inline constexpr size_t kLongestRow = 16 * kMebibyte;

// A JSON object of columns, which has to be parsed whole.
inline constexpr size_t kLargestJsonObject = 100 * kMebibyte;

inline constexpr size_t kDeepestNesting = 64;
inline constexpr size_t kMostClasses = 100'000;
inline constexpr size_t kMostColumns = kMostClasses + 1'000;
inline constexpr size_t kMostArrays = 1'000;

// Packed data may always grow to the first, and beyond it by the second.
inline constexpr uint64_t kFreelyUnpacked = 128 * kMebibyte;
inline constexpr uint64_t kHighestPackingRatio = 200;

}  // namespace neural::io
