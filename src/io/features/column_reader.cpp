#include "io/features/column_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/text.h"
#include "data/fit_encoder.h"

namespace neural::io {
namespace {

constexpr size_t kMostTextsInAColumn = size_t{1} << 24U;  // A float32 counts exactly up to here.

Error TextAmongNumbers(const std::string& description) {
  return Error(description + " is not a number, unlike most of its column.",
               "Mend the cell or empty it. Or read the column as text with --categorical, or leave "
               "it out with --ignore.");
}

}  // namespace

float TrainingColumnReader::Read(const RowSource& source, MatrixView<float> earlier) {
  if (!numeric_ && !always_text_ && text_cells_ == 0 && numbers_.size() > data::kMostCategories) {
    BecomeNumeric(earlier);
  }
  if (numeric_) {
    if (const std::optional<float> number = source.NumberAt(column_)) return *number;
    throw TextAmongNumbers(DescribeText(source));
  }
  const std::string_view text = source.table()->cells()[column_];
  const auto known = indices_.find(text);
  if (known == indices_.end() && IsMissing(text)) return std::numeric_limits<float>::quiet_NaN();
  const size_t index = known == indices_.end() ? AddText(source, text) : known->second;
  ++(numbers_[index] ? numeric_cells_ : text_cells_);
  return static_cast<float>(index);
}

data::RawColumn TrainingColumnReader::Finish(const RowSource& source, MatrixView<float> all,
                                             const Progress& progress) {
  if (!always_text_ && !numeric_ && text_cells_ == 0) BecomeNumeric(all);
  data::RawColumn column{.name = source.table()->columns()[column_], .is_text = !numeric_};
  if (numeric_) return column;
  // A scale such as 0, 1, 2, 3+ has few numbers.
  const auto numbers = std::ranges::count_if(numbers_, &std::optional<float>::has_value);
  if (numbers > 10 && numeric_cells_ >= 9 * text_cells_) throw TextAmongNumbers(first_text_);
  if (numeric_cells_ > text_cells_) {
    progress.Note("Warning: " + first_text_ + " is not a number, so its column is read as text.");
  }
  column.texts.resize(indices_.size());
  for (const auto& [text, index] : indices_) column.texts[index] = text;
  return column;
}

size_t TrainingColumnReader::AddText(const RowSource& source, std::string_view text) {
  if (indices_.size() == kMostTextsInAColumn) {
    throw Error(source.Place(column_) + ": the column has over 16 million different texts.",
                "Leave it out with --ignore.");
  }
  // In a column that has shown text, one such as 1e999 is a code rather than a number too large.
  const bool may_be_number =
      !always_text_ && (text_cells_ == 0 || std::abs(ParseNumber(text).value_or(0)) < 1e30);
  numbers_.push_back(may_be_number ? source.NumberAt(column_) : std::nullopt);
  if (!numbers_.back() && first_text_.empty()) first_text_ = DescribeText(source);
  return indices_.emplace(text, indices_.size()).first->second;
}

void TrainingColumnReader::BecomeNumeric(MatrixView<float> values) {
  for (size_t row = 0; row < values.rows(); ++row) {
    float& value = values(row, 0);
    if (!std::isnan(value)) value = *numbers_[static_cast<size_t>(value)];
  }
  numeric_ = true;
  indices_.clear();
}

std::string TrainingColumnReader::DescribeText(const RowSource& source) const {
  return source.Place(column_) + ": " + Quoted(source.table()->cells()[column_]);
}

}  // namespace neural::io
