#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace neural::data {

// Row numbers, each list ascending.
struct RowSplit {
  std::vector<size_t> training;
  std::vector<size_t> validation;  // For early stopping and the temperature.
  std::vector<size_t> holdout;     // For choosing a threshold.
};

// How many of `rows` a share stands for: the nearest count, but at least 1 unless the share is 0.
size_t ShareOfRows(double share, size_t rows);

// A uniform draw that looks at no row. Which rows are held out depends on the number of rows,
// `holdout` and the seed alone, so runs that differ in anything else can be compared row by row.
RowSplit SplitRows(size_t rows, size_t holdout, size_t validation, uint64_t seed);

}  // namespace neural::data
