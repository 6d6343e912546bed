#include "data/fit_encoder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/text.h"

namespace neural::data {
namespace {

// Sums are taken about the first value, so that a large mean does not cancel a small spread.
class ColumnMoments {
 public:
  void Add(float value) {
    if (count_ == 0) origin_ = value;
    const double offset = value - origin_;
    count_ += 1;
    sum_ += offset;
    squares_ += offset * offset;
  }

  double count() const { return count_; }
  double mean() const { return count_ == 0 ? 0 : origin_ + sum_ / count_; }
  double deviation() const {
    return count_ == 0 ? 0 : std::sqrt(std::max(0.0, squares_ - sum_ * sum_ / count_) / count_);
  }

 private:
  double origin_ = 0;
  double count_ = 0;
  double sum_ = 0;
  double squares_ = 0;
};

struct ColumnTally {
  ColumnMoments numbers;
  std::vector<size_t> texts;  // How often each occurs.
  bool has_missing = false;
};

std::vector<ColumnTally> TallyColumns(const RawTable& table, std::span<const size_t> training) {
  std::vector<ColumnTally> tallies(table.columns.size());
  for (size_t i = 0; i < tallies.size(); ++i)
    tallies[i].texts.resize(table.columns[i].texts.size());
  const MatrixView<const float> values = table.rows.values();
  for (const size_t row : training) {
    for (size_t i = 0; i < tallies.size(); ++i) {
      const float value = values(row, i);
      if (std::isnan(value)) {
        tallies[i].has_missing = true;
      } else if (table.columns[i].is_text) {
        ++tallies[i].texts[static_cast<size_t>(value)];
      } else {
        tallies[i].numbers.Add(value);
      }
    }
  }
  return tallies;
}

// 0 for no spread: training says nothing about other values, so they must have no effect.
float ScaleForSpread(double spread) {
  return spread > std::numeric_limits<float>::min() ? static_cast<float>(1 / spread) : 0;
}

void FitNumbers(const ColumnMoments& numbers, InputColumn& column, const Progress& progress) {
  column.center = static_cast<float>(numbers.mean());
  column.scale = ScaleForSpread(numbers.deviation());
  if (!column.name.empty() && column.scale != 0 &&
      numbers.deviation() < 1e-6 * std::abs(numbers.mean())) {
    progress.Note(fmt::format(
        "Warning: column {} varies only past its sixth digit, where float32 loses detail.\n"
        "Subtract a constant from it.",
        Quoted(column.name)));
  }
}

void FitTexts(const std::vector<std::string>& texts, const std::vector<size_t>& counts,
              InputColumn& column, const Progress& progress) {
  std::vector<size_t> kept;
  for (size_t i = 0; i < texts.size(); ++i) {
    if (counts[i] > 1) kept.push_back(i);
  }
  // Ties go by the text, since the order of first sight depends on held-out rows too.
  std::ranges::sort(kept, [&](size_t left, size_t right) {
    return counts[left] != counts[right] ? counts[left] > counts[right]
                                         : texts[left] < texts[right];
  });
  kept.resize(std::min(kept.size(), kMostCategories));
  for (const size_t index : kept) column.categories.push_back(texts[index]);
  std::ranges::sort(column.categories);

  const int64_t seen = std::ranges::count_if(counts, [](size_t count) { return count > 0; });
  if (std::cmp_greater(seen, kept.size())) {
    progress.Note(fmt::format(
        "Column {} has {} different texts. The {} commonest that repeat are told apart; the rest "
        "count as one.",
        Quoted(column.name), WithCommas(seen), kept.size()));
  }
}

// Scaling each pixel by its own spread would blow up those that are nearly always dark.
void ShareOneScaling(MatrixView<const float> values, std::span<const size_t> training,
                     std::vector<InputColumn>& columns) {
  ColumnMoments all;
  double zeros = 0;
  float largest = 0;
  for (const size_t row : training) {
    for (const float value : values.Row(row)) {
      if (std::isnan(value)) continue;
      all.Add(value);
      zeros += value == 0 ? 1 : 0;
      largest = std::max(largest, std::abs(value));
    }
  }
  // Zeros are kept where they are many, because the kernels skip them.
  const bool keep_zeros = zeros > all.count() / 3;
  for (InputColumn& column : columns) {
    column.center = keep_zeros ? 0 : static_cast<float>(all.mean());
    column.scale = ScaleForSpread(keep_zeros ? largest : all.deviation());
  }
}

void RecodeTexts(RawTable& table, size_t index, const InputColumn& column) {
  std::vector<float> recoded;
  for (const std::string& text : table.columns[index].texts) {
    recoded.push_back(column.ValueOf(text));
  }
  table.columns[index].texts = column.categories;
  std::vector<float>& values = table.rows.owned;
  for (size_t at = index; at < values.size(); at += table.columns.size()) {
    if (!std::isnan(values[at])) values[at] = recoded[static_cast<size_t>(values[at])];
  }
}

}  // namespace

Encoder FitEncoder(RawTable& table, std::span<const size_t> training, const Progress& progress) {
  if (table.rows.are_images()) {
    const Dataset& images = table.rows.images;
    return Encoder(*images.image_shape(), ChoosePixelScaling(images.Subset(training)));
  }
  const std::vector<ColumnTally> tallies = TallyColumns(table, training);
  std::vector<InputColumn> columns(tallies.size());
  for (size_t i = 0; i < columns.size(); ++i) {
    const RawColumn& raw = table.columns[i];
    columns[i] = {
        .name = raw.name, .is_text = raw.is_text, .marks_missing = tallies[i].has_missing};
    if (raw.is_text) {
      FitTexts(raw.texts, tallies[i].texts, columns[i], progress);
      RecodeTexts(table, i, columns[i]);
    } else {
      FitNumbers(tallies[i].numbers, columns[i], progress);
    }
  }
  if (table.columns_are_alike) ShareOneScaling(table.rows.values(), training, columns);
  return Encoder(std::move(columns));
}

Dataset EncodeRows(const RawRows& rows, const Encoder& encoder, size_t classes) {
  if (rows.are_images()) return rows.images.WithScaling(encoder.pixel_scaling());
  const auto write_row = [encoder, values = rows.values()](size_t row, std::span<float> out) {
    encoder.Encode(values.Row(row), out);
  };
  return Dataset(write_row, encoder.features(), rows.labels, classes);
}

}  // namespace neural::data
