#include "model/input/training/merge_spellings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "core/text.h"
#include "model/columns/category.h"
#include "read/table/cell.h"
#include "read/table/dictionary.h"

namespace neural::io {
namespace {

// Returns each spelling that is gone, with the index of the text that stands for it.
template <typename KeyOf>
std::vector<std::pair<std::string, size_t>> MergeByKey(const KeyOf& key_of, data::RawColumn& column,
                                                       MatrixView<float> values) {
  Dictionary keys;
  std::vector<float> merged;
  std::vector<std::pair<std::string, size_t>> gone;
  for (std::string& text : std::exchange(column.texts, {})) {
    const int32_t index = keys.Intern(key_of(text));
    merged.push_back(static_cast<float>(index));
    if (column.texts.size() < keys.size()) {
      column.texts.push_back(std::move(text));
    } else {
      gone.emplace_back(std::move(text), index);
    }
  }
  for (size_t row = 0; row < values.rows() && !gone.empty(); ++row) {
    if (!std::isnan(values(row, 0))) values(row, 0) = merged[static_cast<size_t>(values(row, 0))];
  }
  return gone;
}

void NoteCodesKeptApart(const data::RawColumn& column, const Progress& progress) {
  Dictionary keys;
  std::vector<std::string_view> firsts;
  for (const std::string& text : column.texts) {
    const auto index = static_cast<size_t>(keys.Intern(Lowercase(data::SpellingKey(text))));
    if (index == firsts.size()) {
      firsts.push_back(text);
      continue;
    }
    return progress.Note(fmt::format("In column {}, the codes {} and {} are two categories.",
                                     Quoted(column.name), Quoted(firsts[index]), Quoted(text)));
  }
}

}  // namespace

void MergeEqualTexts(bool all_numbers, data::RawColumn& column, MatrixView<float> values) {
  const auto key_of = [all_numbers](const std::string& text) {
    return all_numbers ? CanonicalLabel(text) : Normalised(text);
  };
  for (auto& [spelling, index] : MergeByKey(key_of, column, values)) {
    column.other_words.push_back(std::move(spelling));
  }
}

void MergeSpellings(data::RawTable& table, size_t index, const Progress& progress) {
  data::RawColumn& column = table.columns[index];
  // With a text of its own in every row it is an id, and must still look like one.
  if (column.texts.size() == table.rows.rows()) return;
  const bool all_booleans = std::ranges::all_of(
      column.texts, [](const std::string& text) { return ParseBoolean(text).has_value(); });
  const auto key_of = [all_booleans](const std::string& text) {
    return all_booleans ? std::string(*ParseBoolean(text) ? "1" : "0") : data::SpellingKey(text);
  };
  const auto gone =
      MergeByKey(key_of, column,
                 {table.rows.owned.data() + index, table.rows.rows(), 1, table.columns.size()});
  if (column.texts.size() <= data::kMostCategories) NoteCodesKeptApart(column, progress);
  if (gone.empty()) return;
  progress.Note(fmt::format(
      "In column {}, {} counts as {}{}.", Quoted(column.name), Quoted(gone.front().first),
      Quoted(column.texts[gone.front().second]),
      gone.size() > 1 ? fmt::format(", and likewise {} more spellings", WithCommas(gone.size() - 1))
                      : ""));
  for (const auto& [spelling, text] : gone) column.other_words.push_back(spelling);
}

}  // namespace neural::io
