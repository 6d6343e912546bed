#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "neural/core/matrix_view.h"
#include "neural/core/text_column.h"

namespace neural::data {

// Raw rows of a model's input, in memory that someone else owns. Cheap to copy; pass it by value.
//
// Each column has its values in turn: a number or a category one, a picture one for each pixel and
// channel. NaN is a missing value. A column that is kept as strings, as free text is, has one: the
// index of its string among the texts of that place in the row. So rows can be cut, dropped and
// reordered by their values.
struct Rows {
  Rows() = default;
  Rows(MatrixView<const float> numbers, std::span<const TextColumn> strings)
      : values(numbers), texts(strings) {}
  template <std::convertible_to<MatrixView<const float>> Matrix>
  Rows(const Matrix& numbers) : values(numbers) {}  // NOLINT(google-explicit-constructor)

  size_t size() const { return values.rows(); }
  Rows Slice(size_t begin, size_t end) const { return {values.Rows(begin, end), texts}; }

  MatrixView<const float> values;
  std::span<const TextColumn>
      texts;  // One for each value of a row, or none if there are no strings.
};

// The same, with its memory.
struct OwnedRows {
  size_t width = 0;
  std::vector<float> values;
  std::vector<TextColumn> texts;

  size_t size() const { return width == 0 ? 0 : values.size() / width; }
  // NOLINTNEXTLINE(google-explicit-constructor): as a string converts to its view.
  operator Rows() const { return {{values.data(), size(), width}, texts}; }

  // Copies the rows, with the strings that they use.
  void Append(Rows more);
};

// One column of some rows.
struct Cells {
  MatrixView<const float> values;
  const TextColumn* texts = nullptr;

  size_t size() const { return values.rows(); }
  // Only for a column of strings. A missing one is empty.
  std::string_view Text(size_t row) const {
    return std::isnan(values(row, 0)) ? "" : (*texts)[static_cast<size_t>(values(row, 0))];
  }
};

}  // namespace neural::data
