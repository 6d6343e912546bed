#include "data/fit_encoder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/text.h"
#include "data/fit_numbers.h"
#include "data/picture_arrays.h"

namespace neural::data {
namespace {

// An ensemble tells more texts apart than kMostCategories, if they are common.
constexpr size_t kRowsOfCommonText = 10;
constexpr size_t kMostCommonCategories = 1'000;

struct ColumnTally {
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
      }
    }
  }
  return tallies;
}

void FitTexts(const std::vector<std::string>& texts, const std::vector<size_t>& counts,
              Encoding encoding, InputColumn& column, const Progress& progress) {
  std::vector<size_t> kept;
  for (size_t i = 0; i < texts.size(); ++i) {
    if (counts[i] > 1) kept.push_back(i);
  }
  // Ties go by the text, since the order of first sight depends on held-out rows too.
  std::ranges::sort(kept, [&](size_t left, size_t right) {
    return counts[left] != counts[right] ? counts[left] > counts[right]
                                         : texts[left] < texts[right];
  });
  size_t most = kMostCategories;
  if (encoding == Encoding::kRamped) {
    const auto common =
        std::ranges::count_if(counts, [](size_t rows) { return rows >= kRowsOfCommonText; });
    most = std::clamp<size_t>(common, kMostCategories, kMostCommonCategories);
  }
  kept.resize(std::min(kept.size(), most));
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

Encoder FitEncoder(RawTable& table, std::span<const size_t> training, const Progress& progress,
                   const EncodingOptions& options) {
  if (table.rows.are_images()) {
    const Dataset& images = table.rows.images;
    return Encoder(*images.image_shape(), ChoosePixelScaling(images.Subset(training)));
  }
  const std::vector<ColumnTally> tallies = TallyColumns(table, training);
  std::vector<InputColumn> columns(tallies.size());
  for (size_t i = 0; i < columns.size(); ++i) {
    const RawColumn& raw = table.columns[i];
    columns[i] = {.name = raw.name,
                  .is_text = raw.is_text,
                  .marks_missing = tallies[i].has_missing,
                  .origin = raw.origin,
                  .times = raw.times,
                  .date_order = raw.date_order};
    if (!raw.is_text) continue;
    FitTexts(raw.texts, tallies[i].texts, options.encoding, columns[i], progress);
    RecodeTexts(table, i, columns[i]);
  }
  FitNumberColumns(table, training, options, columns, progress);
  Encoder encoder(std::move(columns));
  if (table.sides.size() > 1) encoder.set_array_form(MeasureArrayForm(table, training));
  return encoder;
}

Dataset EncodeRows(const RawRows& rows, const Encoder& encoder, size_t classes) {
  if (rows.are_images()) return rows.images.WithScaling(encoder.pixel_scaling());
  const auto write_row = [encoder, values = rows.values()](size_t row, std::span<float> out) {
    encoder.Encode(values.Row(row), out);
  };
  return Dataset(write_row, encoder.features(), rows.labels, classes);
}

}  // namespace neural::data
