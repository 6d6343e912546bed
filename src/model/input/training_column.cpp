#include "model/input/training_column.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/text.h"
#include "data/fit_encoder.h"
#include "model/input/data_input.h"
#include "predictions/labels/class_table.h"
#include "predictions/labels/label_cache.h"
#include "neural/core/error.h"

namespace neural::io {
namespace {

constexpr size_t kMostTextsInAColumn = size_t{1} << 24U;  // A float32 counts exactly up to here.
constexpr float kMissingValue = std::numeric_limits<float>::quiet_NaN();

Error TextAmongNumbers(const std::string& description) {
  return Error(description + " is not a number, unlike most of its column.",
               "Mend the cell or empty it. Or read the column as text with --categorical, or leave "
               "it out with --ignore.");
}

std::string DescribeCell(const Table& table, const Column& cells, size_t row) {
  return PlaceOfValue(table, cells, row) + ": " + Quoted(cells.Text(row));
}

}  // namespace

bool TrainingColumn::StaysNumeric(const Column& cells) {
  const auto is_text = [](const std::string& word) {
    return !ParseAmount(word, DecimalMark::kPoint) && !IsMissing(word);
  };
  has_shown_text_ = has_shown_text_ || always_text_ || std::ranges::any_of(cells.words(), is_text);
  return is_numeric_ || !has_shown_text_;
}

void TrainingColumn::Read(const Table& table, const Column& cells, MatrixView<float> values) {
  const size_t first = values.rows() - table.rows();
  LabelCache cache(cells);
  for (size_t row = 0; row < table.rows() && !is_numeric_; ++row) {
    const int32_t index = cache.At(row, [&] { return IndexOfText(table, cells, row); });
    values(first + row, 0) = index < 0 ? kMissingValue : static_cast<float>(index);
    if (index >= 0) ++texts_[index].cells;
    if (!has_shown_text_ && texts_.size() > data::kMostCategories)
      BecomeNumeric(values.Rows(0, first));
  }
  if (is_numeric_) ReadNumbers(table, cells, values.Rows(first, values.rows()));
}

int32_t TrainingColumn::IndexOfText(const Table& table, const Column& cells, size_t row) {
  const std::string text = cells.Text(row);
  if (IsMissing(text)) return -1;
  const int32_t index = spelled_.Intern(text);
  if (spelled_.size() == texts_.size()) return index;
  if (spelled_.size() > kMostTextsInAColumn) {
    throw Error(
        PlaceOfValue(table, cells, row) + ": the column has over 16 million different texts.",
        "Leave it out with --ignore.");
  }
  const bool is_read = !has_shown_text_ || cells.Code(row) < 0;
  const double number =
      is_read ? cells.numbers()[row] : ParseAmount(text, cells.decimal_mark).value_or(kNoNumber);
  texts_.push_back({number});
  if (std::isnan(number) && first_text_.empty()) first_text_ = DescribeCell(table, cells, row);
  // In a column of text, one such as 1e999 is a code rather than a number too large.
  if (std::abs(number) > data::kLargestRawValue && !first_too_large_)
    first_too_large_ = {PlaceOfValue(table, cells, row), number};
  return index;
}

void TrainingColumn::ReadNumbers(const Table& table, const Column& cells,
                                 MatrixView<float> values) {
  const std::span<const double> numbers = cells.numbers();
  origin_.Add(numbers);
  for (size_t row = 0; row < numbers.size(); ++row) {
    if (std::abs(numbers[row]) <= data::kLargestRawValue) [[likely]] {
      values(row, 0) = static_cast<float>(numbers[row]);
    } else if (!std::isnan(numbers[row])) {
      throw TooLarge(PlaceOfValue(table, cells, row), numbers[row]);
    } else if (IsMissing(cells.Text(row))) {
      values(row, 0) = kMissingValue;
    } else {
      throw TextAmongNumbers(DescribeCell(table, cells, row));
    }
  }
}

void TrainingColumn::BecomeNumeric(MatrixView<float> values) {
  if (first_too_large_) throw TooLarge(first_too_large_->first, first_too_large_->second);
  for (size_t row = 0; row < values.rows(); ++row) {
    float& value = values(row, 0);
    const double number = std::isnan(value) ? kNoNumber : texts_[static_cast<size_t>(value)].number;
    origin_.Add(number);
    value = static_cast<float>(number);
  }
  is_numeric_ = true;
}

// Unicode's normal forms are one category, and so are 3 and 3.0 where all are numbers. Each keeps
// its first spelling.
std::vector<std::string> TrainingColumn::MergeSpellings(MatrixView<float> all) const {
  const bool all_numbers = first_text_.empty();
  Dictionary keys;
  std::vector<std::string> texts;
  std::vector<float> merged;
  for (const std::string& text : spelled_.words()) {
    merged.push_back(
        static_cast<float>(keys.Intern(all_numbers ? CanonicalLabel(text) : Normalised(text))));
    if (texts.size() < keys.size()) texts.push_back(text);
  }
  for (size_t row = 0; row < all.rows() && texts.size() < merged.size(); ++row) {
    if (!std::isnan(all(row, 0))) all(row, 0) = merged[static_cast<size_t>(all(row, 0))];
  }
  return texts;
}

data::RawColumn TrainingColumn::Finish(MatrixView<float> all, bool may_have_origin,
                                       const Progress& progress) {
  if (!is_numeric_ && !always_text_ && first_text_.empty()) BecomeNumeric(all);
  if (is_numeric_) return {.name = name_, .origin = may_have_origin ? origin_.Finish(all) : 0};
  size_t numbers = 0;
  size_t numeric_cells = 0;
  size_t text_cells = 0;
  for (const Text& text : texts_) {
    const bool is_number = !always_text_ && std::abs(text.number) <= data::kLargestRawValue;
    numbers += is_number ? 1 : 0;
    (is_number ? numeric_cells : text_cells) += text.cells;
  }
  // Text among many different numbers is a slip. A scale such as 0, 1, 2, 3+ has few, and is text.
  if (numbers > 10 && numeric_cells >= 9 * text_cells) throw TextAmongNumbers(first_text_);
  if (numeric_cells > text_cells)
    progress.Note("Warning: " + first_text_ + " is not a number, so its column is read as text.");
  return {.name = name_, .is_text = true, .texts = MergeSpellings(all)};
}

}  // namespace neural::io
