#include "model/input/training/training_column.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "core/text.h"
#include "model/columns/category.h"
#include "model/columns/number.h"
#include "model/input/data_input.h"
#include "model/input/training/merge_spellings.h"
#include "predictions/labels/label_cache.h"

namespace neural::io {
namespace {

// A scale such as 0, 1, 2, 3+ has no more different numbers, and is text.
constexpr size_t kMostNumbersOfAScale = 10;

// A column of numbers may have this many words, such as "unknown" and "refused", for a gap.
constexpr size_t kMostWordsForGaps = 3;

// Beyond it, a column's faults share one message.
constexpr size_t kMostMisfits = 1'000;

bool HasDigit(std::string_view word) { return std::ranges::any_of(word, IsDigit); }

bool FitsAFloat(double number) { return std::abs(number) <= data::kLargestRawValue; }

// What a cell that is not missing is filed under, if it does not fit a column of numbers.
std::string MisfitKey(const std::string& text, double number) {
  return std::isnan(number) ? Lowercase(Trimmed(text)) : "";
}

std::string DescribeCell(const Table& table, const Column& cells, size_t row) {
  return PlaceOfValue(table, cells, row) + ": " + Quoted(cells.Text(row));
}

}  // namespace

bool IsWordForUnknown(std::string_view word) {
  constexpr std::array<std::string_view, 8> kWords = {
      "unknown", "unk", "missing", "not available", "not applicable", "n.a.", "tbd", "-"};
  return word.size() < 16 && std::ranges::count(kWords, Lowercase(word)) > 0;
}

bool TrainingColumn::StaysNumeric(const Column& cells) {
  const size_t most_words = options_.rules.reads_words_as_gaps ? kMostWordsForGaps : 0;
  has_shown_text_ = has_shown_text_ || options_.always_text;
  for (const std::string& word : cells.words()) {
    if (has_shown_text_) break;
    if (ParseAmount(word, DecimalMark::kPoint) || IsMissing(word)) continue;
    words_shown_.Intern(Lowercase(word));
    has_shown_text_ = HasDigit(word) || words_shown_.size() > most_words;
  }
  if (is_numeric_ || !has_shown_text_) return true;
  if (!options_.skip_invalid || options_.always_text) return false;
  // Its texts may be slips, whose rows are skipped in the end.
  const auto others =
      std::ranges::count_if(cells.numbers(), [](double x) { return std::isnan(x); });
  return 2 * static_cast<size_t>(others) < cells.rows();
}

void TrainingColumn::Read(const Table& table, const Column& cells, MatrixView<float> values) {
  const size_t first = values.rows() - table.rows();
  LabelCache cache(cells);
  for (size_t row = 0; row < table.rows() && !is_numeric_; ++row) {
    const int32_t index = cache.At(row, [&] { return IndexOfText(table, cells, row); });
    values(first + row, 0) = index < 0 ? data::kMissingValue : static_cast<float>(index);
    if (index >= 0) ++texts_[index].cells;
    if (!has_shown_text_ && texts_.size() > data::kMostCategories) {
      BecomeNumeric(values.Rows(0, first));
    }
  }
  if (is_numeric_) ReadNumbers(table, cells, first, values);
}

int32_t TrainingColumn::IndexOfText(const Table& table, const Column& cells, size_t row) {
  const std::string text = cells.Text(row);
  if (IsMissing(text)) return -1;
  const int32_t index = spelled_.Intern(text);
  if (spelled_.size() == texts_.size()) return index;
  if (spelled_.size() > data::kMostTextsInAColumn) {
    throw Error(
        PlaceOfValue(table, cells, row) + ": the column has over 16 million different texts.",
        "Leave it out with --ignore.", "ignore");
  }
  const bool is_read = !has_shown_text_ || cells.Code(row) < 0;
  const double number =
      is_read ? cells.numbers()[row] : ParseAmount(text, cells.decimal_mark).value_or(kNoNumber);
  texts_.push_back({number});
  if (std::isnan(number) && first_text_.empty()) first_text_ = DescribeCell(table, cells, row);
  // It is no fault in a column that turns out to be text, where even 1e999 is a code.
  if (!FitsAFloat(number) && misfits_.size() < kMostMisfits) AddMisfit(table, cells, row, number);
  return index;
}

size_t TrainingColumn::AddMisfit(const Table& table, const Column& cells, size_t row,
                                 double number) {
  const std::string word = MisfitKey(cells.Text(row), number);
  if (const int32_t known = misfit_words_.Find(word); known >= 0) return known;
  if (misfits_.size() == kMostMisfits) return kMostMisfits - 1;
  misfit_words_.Intern(word);
  misfits_.push_back(
      {word,
       std::isnan(number)
           ? Error(DescribeCell(table, cells, row) + " is not a number, unlike most of its column.",
                   "Mend the cell or empty it. Or read the column as text with --categorical, "
                   "leave it out with --ignore, or leave such rows out with --skip-invalid.",
                   "categorical")
           : FaultAt(PlaceOfValue(table, cells, row), data::TooLarge(number))});
  return misfits_.size() - 1;
}

void TrainingColumn::ReadNumbers(const Table& table, const Column& cells, size_t first,
                                 MatrixView<float> values) {
  const std::span<const double> numbers = cells.numbers();
  origin_.Add(numbers);
  for (size_t row = 0; row < numbers.size(); ++row) {
    if (FitsAFloat(numbers[row])) [[likely]] {
      values(first + row, 0) = static_cast<float>(numbers[row]);
      continue;
    }
    values(first + row, 0) = data::kMissingValue;
    if (std::isnan(numbers[row]) && IsMissing(cells.Text(row))) continue;
    misfits_[AddMisfit(table, cells, row, numbers[row])].rows.push_back(first + row);
  }
}

void TrainingColumn::BecomeNumeric(MatrixView<float> values) {
  for (size_t row = 0; row < values.rows(); ++row) {
    float& value = values(row, 0);
    if (std::isnan(value)) {
      origin_.Add(kNoNumber);
      continue;
    }
    const auto index = static_cast<size_t>(value);
    const double number = texts_[index].number;
    origin_.Add(number);
    value = FitsAFloat(number) ? static_cast<float>(number) : data::kMissingValue;
    if (FitsAFloat(number)) continue;
    const int32_t misfit = misfit_words_.Find(MisfitKey(spelled_.words()[index], number));
    (misfit < 0 ? misfits_.back() : misfits_[misfit]).rows.push_back(row);
  }
  is_numeric_ = true;
}

bool TrainingColumn::MeansUnknown(const std::string& word, size_t cells) const {
  if (!options_.rules.reads_words_as_gaps || word.empty() || HasDigit(word)) return false;
  const size_t words = misfits_.size() - (misfit_words_.Find("") >= 0 ? 1 : 0);
  // Any other word must repeat, or it is a slip.
  return IsWordForUnknown(word) || (cells > 1 && words <= kMostWordsForGaps);
}

// Of a column that has been read as texts to its end.
bool TrainingColumn::HoldsNumbers(const Progress& progress) const {
  if (options_.always_text) return false;
  if (first_text_.empty()) return true;
  size_t numbers = 0;
  size_t numeric_cells = 0;
  size_t text_cells = 0;
  size_t unknown_cells = 0;
  for (size_t i = 0; i < texts_.size(); ++i) {
    const auto [number, cells] = texts_[i];
    if (FitsAFloat(number)) {
      ++numbers;
      numeric_cells += cells;
    } else {
      // Free text has a great many texts, and none of them stands for a gap.
      const bool is_gap = misfits_.size() < kMostMisfits &&
                          MeansUnknown(MisfitKey(spelled_.words()[i], number), cells);
      (is_gap ? unknown_cells : text_cells) += cells;
    }
  }
  if (numbers > kMostNumbersOfAScale && numeric_cells >= 9 * text_cells) return true;
  if (numeric_cells > text_cells + unknown_cells) {
    progress.Note("Warning: " + first_text_ + " is not a number, so its column is read as text.");
  }
  return false;
}

data::RawColumn TrainingColumn::FinishNumbers(MatrixView<float> all, std::vector<size_t>& bad_rows,
                                              const Progress& progress) {
  data::RawColumn column{.name = name_};
  for (const Misfit& misfit : misfits_) {
    if (MeansUnknown(misfit.word, misfit.rows.size())) {
      column.other_words.push_back(misfit.word);
    } else if (options_.skip_invalid) {
      bad_rows.insert(bad_rows.end(), misfit.rows.begin(), misfit.rows.end());
    } else {
      throw Error(misfit.fault);
    }
  }
  if (!column.other_words.empty()) {
    progress.Note(fmt::format("Column {} holds numbers, so {} counts as missing there.",
                              Quoted(name_), ListOfNames(column.other_words)));
  }
  if (options_.rules.reads_times) column.origin = origin_.Finish(all);
  return column;
}

data::RawColumn TrainingColumn::Finish(MatrixView<float> all, std::vector<size_t>& bad_rows,
                                       const Progress& progress) {
  if (!is_numeric_ && HoldsNumbers(progress)) BecomeNumeric(all);
  if (is_numeric_) return FinishNumbers(all, bad_rows, progress);
  data::RawColumn column{.name = name_, .is_text = true, .texts = spelled_.words()};
  MergeEqualTexts(first_text_.empty(), column, all);
  return column;
}

}  // namespace neural::io
