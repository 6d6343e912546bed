#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "io/table/cell.h"
#include "io/table/dictionary.h"
#include "neural/core/predictions.h"

namespace neural::io {

inline constexpr double kNoNumber = std::numeric_limits<double>::quiet_NaN();

// The cells of one column. Each is a number, a word (which may read as a number too), a list of
// numbers with or without keys, or missing. A column of plain numbers costs only those.
class Column {
 public:
  std::string name;
  ScoreType type = ScoreType::kFloat64;
  DecimalMark decimal_mark = DecimalMark::kPoint;

  size_t rows() const { return numbers_.size(); }
  std::span<const double> numbers() const { return numbers_; }  // NaN where a cell has none.
  const std::vector<std::string>& words() const { return dictionary_.words(); }
  size_t bytes() const;  // Roughly what its cells take.

  // An index into words(), or -1.
  int32_t Code(size_t row) const { return row < codes_.size() ? codes_[row] : -1; }
  std::span<const double> Items(size_t row) const;
  std::span<const int32_t> Keys(size_t row) const;  // Into words(); empty for a list without keys.

  std::string Label(size_t row) const;  // Canonical; empty for a cell with no word and no number.
  std::string Text(size_t row) const;   // For a message.

  void AddNumber(double number) { numbers_.push_back(number); }
  void AddRows(std::span<const double> values, size_t width);  // Numbers, or lists of that width.
  void AddWord(std::string_view word);
  // A list of one item without a key is a number. `word` is the list as the file spells it, if it
  // does.
  void AddList(std::span<const double> items, std::span<const int32_t> keys = {},
               std::string_view word = {});
  void AddCellOf(const Column& other, size_t row);
  int32_t Intern(std::string_view word);  // For the keys of a list.

  // Drops rows, or adds missing ones.
  void Resize(size_t rows);
  // Drops all rows and words, and keeps the memory.
  void Clear();

 private:
  size_t ItemsBefore(size_t row) const { return row == 0 ? 0 : item_ends_[row - 1]; }

  std::vector<double> numbers_;
  // All of these may stop short of the last row.
  std::vector<int32_t> codes_;
  std::vector<size_t> item_ends_;
  std::vector<double> items_;
  std::vector<int32_t> keys_;

  Dictionary dictionary_;
  std::vector<double> word_numbers_;
};

}  // namespace neural::io
