#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "core/owners.h"
#include "core/text.h"
#include "model/columns/category.h"
#include "model/columns/gate.h"

namespace neural::data {
namespace {

// An ensemble tells more texts apart than kMostCategories, if they are common.
constexpr size_t kRowsOfCommonText = 10;
constexpr size_t kMostCommonCategories = 1'000;

// A text in fewer rows hints that there are others which training has not seen.
constexpr size_t kRowsOfKnownText = 5;

// Of one column in the training rows.
struct TextCounts {
  size_t column = 0;
  std::vector<size_t> rows;  // For each of its texts.
  bool has_missing = false;
};

std::vector<TextCounts> CountTexts(const Fitting& fitting) {
  std::vector<TextCounts> all;
  for (size_t i = 0; i < fitting.table.columns.size(); ++i) {
    const RawColumn& column = fitting.table.columns[i];
    if (column.is_text && !fitting.kinds[i])
      all.push_back({i, std::vector<size_t>(column.texts.size())});
  }
  const MatrixView<const float> values = fitting.table.rows.values();
  for (const size_t row : fitting.training) {
    for (TextCounts& counts : all) {
      const float value = values(row, counts.column);
      if (std::isnan(value)) {
        counts.has_missing = true;
      } else {
        ++counts.rows[static_cast<size_t>(value)];
      }
    }
  }
  return all;
}

// Indices into `texts`.
std::vector<size_t> CommonestTexts(const std::vector<std::string>& texts,
                                   const std::vector<size_t>& counts, Encoding encoding) {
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
  return kept;
}

// Whether training has in all likelihood seen every value that the column takes.
bool HasOnlyCommonTexts(const RawColumn& column, const std::vector<size_t>& counts,
                        std::span<const size_t> kept) {
  size_t rows = 0;
  for (const size_t count : counts) rows += count;
  size_t rare = rows;
  for (const size_t index : kept) rare -= counts[index] >= kRowsOfKnownText ? counts[index] : 0;
  // New rows bring new customers, however many rows each of the old ones has.
  const auto text_at = [&column](size_t i) -> std::string_view { return column.texts[i]; };
  const bool holds_groups =
      column.holds_groups ||
      (HoldsOwners(rows, kept.size()) && MayHoldOwners(column.name, column.texts.size(), text_at));
  return !kept.empty() && !holds_groups && IsTooRareToLearn(rare, rows);
}

Categories ChooseCategories(const Fitting& fitting, const TextCounts& counts) {
  const RawColumn& column = fitting.table.columns[counts.column];
  const std::vector<size_t> kept =
      CommonestTexts(column.texts, counts.rows, fitting.options.encoding);
  Categories categories{.marks_missing = counts.has_missing,
                        .new_is_unusual = HasOnlyCommonTexts(column, counts.rows, kept),
                        .merges_spellings = fitting.table.rules.merges_spellings};
  for (const size_t index : kept) categories.names.push_back(column.texts[index]);
  std::ranges::sort(categories.names);
  const CategoryColumn reader(categories);
  for (const std::string& spelling : column.other_words) {
    if (reader.ReadWord(spelling) >= 0) categories.other_spellings.push_back(spelling);
  }

  const int64_t seen = std::ranges::count_if(counts.rows, [](size_t rows) { return rows > 0; });
  if (std::cmp_greater(seen, kept.size())) {
    fitting.progress.Note(fmt::format(
        "Column {} has {} different texts. The {} commonest that repeat are told apart; the rest "
        "count as one.",
        Quoted(column.name), WithCommas(seen), kept.size()));
  }
  return categories;
}

}  // namespace

void FitCategoryColumns(Fitting& fitting) {
  RawTable& table = fitting.table;
  for (const TextCounts& counts : CountTexts(fitting)) {
    const Categories categories = ChooseCategories(fitting, counts);
    const auto kind = std::make_shared<CategoryColumn>(categories);
    std::vector<float> recoded;
    for (const std::string& text : table.columns[counts.column].texts) {
      recoded.push_back(kind->ReadWord(text));
    }
    table.columns[counts.column].texts = categories.names;
    std::vector<float>& values = table.rows.owned;
    for (size_t at = counts.column; at < values.size(); at += table.columns.size()) {
      if (!std::isnan(values[at])) values[at] = recoded[static_cast<size_t>(values[at])];
    }
    fitting.kinds[counts.column] = kind;
  }
}

}  // namespace neural::data
