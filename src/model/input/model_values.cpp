#include "model/input/model_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "core/text.h"
#include "data/picture_arrays.h"
#include "data/raw_rows.h"
#include "read/files/nested_columns.h"
#include "predictions/labels/class_table.h"
#include "predictions/labels/label_cache.h"
#include "read/table/column_names.h"
#include "model/input/time_columns.h"

namespace neural::io {
namespace {

constexpr float kNoValue = std::numeric_limits<float>::quiet_NaN();

// 3.0 is the category 3 where all are numbers, and Unicode's normal forms never count.
std::map<std::string, float> OtherSpellingsOf(const data::InputColumn& column) {
  const bool all_numbers = std::ranges::none_of(column.categories, IsWord);
  std::map<std::string, float> spellings;
  for (size_t i = 0; i < column.categories.size(); ++i) {
    const std::string& text = column.categories[i];
    spellings.emplace(all_numbers ? "=" + CanonicalLabel(text) : Normalised(text),
                      static_cast<float>(i));
  }
  return spellings;
}

}  // namespace

ModelValues::ModelValues(const DataInput& input, const ModelInput& model)
    : input_(input),
      model_(model),
      marks_(input.location().reading.decimal, model.decimal_mark),
      strangers_(model.encoder.columns().size()),
      was_present_(model.encoder.inputs()) {
  for (const data::InputColumn& column : model.encoder.columns())
    other_spellings_.push_back(OtherSpellingsOf(column));
}

bool ModelValues::IsText(size_t input) const {
  return !model_.encoder.image_shape() && model_.encoder.columns()[input].is_text;
}

bool ModelValues::IsTime(size_t input) const {
  return !model_.encoder.image_shape() &&
         model_.encoder.columns()[input].times != data::Times::kNone;
}

DecimalMark ModelValues::DecideMark(std::span<const Chunk> chunks,
                                    std::span<const Positions> positions) {
  for (size_t i = 0; i < chunks.size(); ++i) {
    for (size_t input = 0; input < positions[i].size(); ++input) {
      if (!positions[i][input]) continue;
      was_present_[input] = true;
      if (!IsText(input) && !IsTime(input))
        marks_.Observe(chunks[i].table, chunks[i].table.columns[*positions[i][input]]);
    }
  }
  return marks_.Decide(chunks.front().table);
}

std::map<size_t, Error> ModelValues::Read(std::span<Chunk> chunks,
                                          std::span<const std::string> taken,
                                          MatrixView<float> values, ThreadPool& pool) {
  const data::Encoder& encoder = model_.encoder;
  std::vector<Positions> positions(chunks.size());
  std::vector<size_t> starts = {0};
  for (size_t i = 0; i < chunks.size(); ++i) {
    Table& table = chunks[i].table;
    starts.push_back(starts.back() + table.rows());
    if (IsArray(table)) {
      CheckArrayRows(table, encoder);
      continue;
    }
    SpreadLists(
        [taken](const Column& column) { return std::ranges::count(taken, column.name) > 0; },
        table);
    positions[i] = i > 0 && !table.is_sparse ? positions[0] : MatchColumns(table, model_, taken);
    if (table.is_sparse) latest_names_ = table.Names();
  }
  if (encoder.has_names() && !GoesByName(chunks.front().table, model_) &&
      !std::exchange(has_noted_order_, true)) {
    input_.progress().Note(chunks.front().table.source +
                           " names no columns: they are taken in the order of training.");
  }
  const DecimalMark mark = DecideMark(chunks, positions);
  // Records may each lack some keys, but a file that has one in none of its first few megabytes
  // has most likely named it otherwise.
  if (!latest_names_.empty()) RequireAllColumns();

  std::vector<Outcome> outcomes(chunks.size(),
                                {.strangers = std::vector<int64_t>(strangers_.size())});
  pool.ParallelFor(chunks.size(), [&](size_t i) {
    Table& table = chunks[i].table;
    const MatrixView<float> rows = values.Rows(starts[i], starts[i + 1]);
    if (IsArray(table)) ReadArray(table, rows, outcomes[i]);
    for (size_t input = 0; input < positions[i].size(); ++input) {
      if (!positions[i][input]) {
        for (size_t row = 0; row < table.rows(); ++row) rows(row, input) = kNoValue;
      } else if (Column& cells = table.columns[*positions[i][input]]; IsText(input)) {
        ReadTexts(cells, input, rows, outcomes[i]);
      } else if (IsTime(input)) {
        ReadTimes(table, cells, input, rows, outcomes[i]);
      } else {
        cells.ReadAmounts(mark);
        ReadNumbers(table, cells, input, rows, outcomes[i]);
      }
    }
  });
  std::map<size_t, Error> faults;
  for (size_t i = 0; i < chunks.size(); ++i) {
    for (const auto& [row, fault] : outcomes[i].faults) faults.emplace(starts[i] + row, fault);
    for (size_t input = 0; input < strangers_.size(); ++input)
      strangers_[input] += outcomes[i].strangers[input];
  }
  return faults;
}

void ModelValues::RequireAllColumns() const {
  std::vector<std::string> missing;
  for (size_t input = 0; input < model_.encoder.columns().size(); ++input) {
    const data::InputColumn& column = model_.encoder.columns()[input];
    if (!was_present_[input] && !column.marks_missing) missing.push_back(column.name);
  }
  if (!missing.empty()) FailMissingColumns(input_.name(), missing, latest_names_);
}

bool ModelValues::Fits(double number, size_t input) const {
  if (model_.encoder.image_shape())
    return number >= 0 && number <= 255 && number == std::floor(number);
  if (std::abs(number) > data::kLargestRawValue) return false;
  // So far out, the sums in the network could overflow.
  const data::InputColumn& column = model_.encoder.columns()[input];
  return !(std::abs((static_cast<float>(number - column.origin) - column.center) * column.scale) >
           1e20F);
}

float ModelValues::ValueOf(double number, size_t input, Outcome& outcome) const {
  if (model_.encoder.image_shape()) return static_cast<float>(number);
  if (std::isnan(number)) return kNoValue;
  const data::InputColumn& column = model_.encoder.columns()[input];
  const auto value = static_cast<float>(number - column.origin);
  const float range = column.highest - column.lowest;
  // A column that was constant has no effect, whatever it holds now.
  if (range > 0 && (value < column.lowest - range || value > column.highest + range))
    ++outcome.strangers[input];
  return value;
}

Error ModelValues::FaultOf(double number, const std::string& place) const {
  if (model_.encoder.image_shape()) {
    return Error(fmt::format("{}: {} is not a pixel.", place, number),
                 "The model takes whole numbers from 0 to 255, and scales them itself.");
  }
  if (std::abs(number) > data::kLargestRawValue) return TooLarge(place, number);
  return Error(fmt::format("{}: {} is far beyond anything seen in training.", place, number),
               "Mend the value, or make it a missing one.");
}

bool ModelValues::WantsFault(size_t row, const Outcome& outcome) const {
  return input_.location().reading.skip_invalid || outcome.faults.empty() ||
         row < outcome.faults.begin()->first;
}

void ModelValues::ReadArray(const Table& table, MatrixView<float> values, Outcome& outcome) const {
  if (model_.encoder.image_shape() || model_.encoder.array_form()) {
    for (size_t row = 0; row < table.rows(); ++row) {
      std::ranges::copy(ArrayRow(table.columns.front(), row), values.Row(row).begin());
    }
    data::CheckPictureValues(model_.encoder, values, table.source);
  }
  for (size_t row = 0; row < table.rows(); ++row) {
    const std::span<const double> numbers = ArrayRow(table.columns.front(), row);
    for (size_t input = 0; input < numbers.size(); ++input) {
      if (Fits(numbers[input], input)) {
        values(row, input) = ValueOf(numbers[input], input, outcome);
      } else if (WantsFault(row, outcome)) {
        outcome.faults.emplace(
            row,
            FaultOf(numbers[input], fmt::format("{}, column {}", table.Place(row), input + 1)));
        break;
      }
    }
  }
}

void ModelValues::ReadNumbers(const Table& table, const Column& cells, size_t input,
                              MatrixView<float> values, Outcome& outcome) const {
  for (size_t row = 0; row < table.rows(); ++row) {
    const double number = cells.numbers()[row];
    const bool is_text = std::isnan(number) && !cells.IsBlank(row) && !IsMissing(cells.Text(row));
    if (!is_text && Fits(number, input)) {
      values(row, input) = ValueOf(number, input, outcome);
    } else if (WantsFault(row, outcome)) {
      const std::string place = PlaceOfValue(table, cells, row);
      outcome.faults.emplace(
          row, !is_text
                   ? FaultOf(number, place)
                   : Error(fmt::format("{}: {} is not a number, as this column was in training.",
                                       place, Quoted(cells.Text(row))),
                           "Mend the cell, or empty it to have it count as missing."));
    }
  }
}

void ModelValues::ReadTimes(const Table& table, const Column& cells, size_t input,
                            MatrixView<float> values, Outcome& outcome) const {
  for (size_t row = 0; row < table.rows(); ++row) {
    try {
      values(row, input) =
          ValueOf(SecondsOfCell(cells.Text(row), model_.encoder.columns()[input]), input, outcome);
    } catch (const Error& fault) {
      if (!WantsFault(row, outcome)) continue;
      outcome.faults.emplace(
          row, Error(fmt::format("{}: {}", PlaceOfValue(table, cells, row), fault.cause()),
                     std::string(fault.remedy())));
    }
  }
}

void ModelValues::ReadTexts(const Column& cells, size_t input, MatrixView<float> values,
                            Outcome& outcome) const {
  constexpr float kOther = data::InputColumn::kOtherText;
  const std::map<std::string, float>& spellings = other_spellings_[input];
  LabelCache cache(cells);
  for (size_t row = 0; row < cells.rows(); ++row) {
    values(row, input) = std::bit_cast<float>(cache.At(row, [&] {
      const std::string text = cells.Text(row);
      float value = model_.encoder.columns()[input].ValueOf(text);
      for (const std::string& key : {Normalised(text), "=" + cells.Label(row)}) {
        if (const auto found = spellings.find(key); value == kOther && found != spellings.end())
          value = found->second;
      }
      return std::bit_cast<int32_t>(value);
    }));
    if (values(row, input) == kOther) ++outcome.strangers[input];
  }
}

void ModelValues::Finish() const {
  constexpr size_t kMostColumnsNamed = 20;
  size_t columns = 0;
  for (size_t input = 0; input < strangers_.size(); ++input) {
    if (strangers_[input] == 0 || ++columns > kMostColumnsNamed) continue;
    const std::string& name = model_.encoder.columns()[input].name;
    input_.progress().Note(fmt::format(
        "{}, column {}: {} of its {} {} {}.", input_.name(),
        name.empty() ? std::to_string(input + 1) : Quoted(name), WithCommas(strangers_[input]),
        IsText(input) ? "texts" : "numbers", strangers_[input] == 1 ? "was" : "were",
        IsText(input) ? "rare or unseen in training"
                      : "far outside all that training saw, so do not trust the "
                        "confidence of those rows"));
  }
  if (columns > kMostColumnsNamed) {
    input_.progress().Note(
        fmt::format("Likewise in {} more columns.", WithCommas(columns - kMostColumnsNamed)));
  }
}

}  // namespace neural::io
