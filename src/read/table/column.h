#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "neural/core/predictions.h"
#include "neural/core/text_column.h"
#include "read/table/cell.h"
#include "read/table/dictionary.h"

namespace neural::io {

inline constexpr double kNoNumber = std::numeric_limits<double>::quiet_NaN();

// The cells of one column. Each is a number, a word (which may read as a number too), a list of
// numbers with or without keys, or missing. A column of plain numbers costs only those.
class Column {
 public:
  // For a number whose spelling its count of decimals does not give, such as 1.5e-7.
  static constexpr uint8_t kOtherSpelling = 255;

  std::string name;
  ScoreType type = ScoreType::kFloat64;
  // The mark in the numbers that were added with decimals, and the one that words are read with.
  DecimalMark decimal_mark = DecimalMark::kPoint;
  // Of an array: the sides of one row, which its list holds in row-major order, and its dtype.
  std::vector<size_t> shape;
  bool holds_integers = false;

  size_t rows() const { return rows_; }
  // NaN for none.
  std::span<const double> numbers() const {
    return {shared_ ? shared_.get() : numbers_.data(), rows_};
  }
  const std::vector<std::string>& words() const { return dictionary_.words(); }
  bool has_lists() const { return !items_.empty(); }
  size_t bytes() const;  // Roughly what its cells take.

  // An index into words(), or -1.
  int32_t Code(size_t row) const { return row < codes_.size() ? codes_[row] : -1; }
  // How many decimals a file wrote a number with: 2 for 250.00.
  uint8_t Decimals(size_t row) const { return decimals_[row]; }
  std::span<const double> Items(size_t row) const;
  std::span<const int32_t> Keys(size_t row) const;  // Into words(); empty for a list without keys.
  bool IsBlank(size_t row) const;                   // No word, no number and no list.

  std::optional<size_t> FirstUnreadableRow() const;  // See unreadable.h.

  // The cell as its file spells it.
  std::string Text(size_t row) const;
  void AddTextTo(size_t row, TextColumn& texts) const;
  // The same in Unicode's composed form, and with one name for each number: "1" for 1.0.
  std::string Label(size_t row) const;

  void AddNumber(double number, uint8_t decimals = 0) {
    if (rows_ >= numbers_.size()) MakeRoom(rows_ + 1);
    const size_t row = rows_++;
    numbers_[row] = number;
    decimals_[row] = decimals;
  }
  // Adds at(0), at(1) and so on, each a number and its decimals, until one is NaN or there are
  // `most`. Returns how many.
  template <typename NumberAt>
  size_t AddNumbers(size_t most, const NumberAt& at) {
    if (rows_ + most > numbers_.size()) MakeRoom(rows_ + most);
    double* const numbers = numbers_.data() + rows_;
    uint8_t* const decimals = decimals_.data() + rows_;
    size_t count = 0;
    for (; count < most; ++count) {
      const auto [number, places] = at(count);
      if (std::isnan(number)) break;
      numbers[count] = number;
      decimals[count] = places;
    }
    rows_ += count;
    return count;
  }
  void AddRows(std::span<const double> values, size_t width);  // Numbers, or lists of that width.
  // Makes these all its cells, with no copy unless more are added.
  void Share(std::shared_ptr<const double> numbers, size_t rows);
  void AddWord(std::string_view word);
  // A list of one item without a key is a number. `word` is the list as the file spells it, if it
  // does.
  void AddList(std::span<const double> items, std::span<const int32_t> keys = {},
               std::string_view word = {});
  void AddCellOf(const Column& other, size_t row);
  int32_t Intern(std::string_view word);  // For the keys of a list.

  // What the column's numbers say of the decimal mark.
  struct Marks {
    bool proves_point = false;       // As 0.5 does.
    bool proves_comma = false;       // As 1.234,5 does.
    std::optional<size_t> open_row;  // The first with a number that either mark fits, as 3.386.
  };
  Marks FindMarks() const;
  // Reads the cells as amounts (see ParseAmount) under this mark. Call it once.
  void ReadAmounts(DecimalMark mark);

  // Drops rows, or adds missing ones.
  void Resize(size_t rows);
  // Drops all rows and words, and keeps the memory.
  void Clear();

 private:
  size_t ItemsBefore(size_t row) const { return row == 0 ? 0 : item_ends_[row - 1]; }
  bool FitsEitherMark(size_t row) const;
  void MakeRoom(size_t rows);

  size_t rows_ = 0;
  // These two have room for more rows than there are.
  std::vector<double> numbers_;
  std::vector<uint8_t> decimals_;
  std::shared_ptr<const double> shared_;  // Where set, numbers_ is empty.
  // All of these may stop short of the last row.
  std::vector<int32_t> codes_;
  std::vector<size_t> item_ends_;
  std::vector<double> items_;
  std::vector<int32_t> keys_;

  Dictionary dictionary_;
  std::vector<double> word_numbers_;
  bool has_unreadable_word_ = false;
};

}  // namespace neural::io
