#include "workflows/training/rows/relations.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "core/group_name.h"
#include "core/hash.h"
#include "core/owners.h"
#include "core/text.h"
#include "data/fingerprint.h"
#include "data/related/copies.h"
#include "data/related/near_pictures.h"
#include "data/related/quick_hash.h"
#include "data/related/row_runs.h"
#include "data/stamped_copies.h"
#include "kernels/sort.h"
#include "workflows/training/rows/named_columns.h"
#include "workflows/training/rows/related_texts.h"

namespace neural::workflows {
namespace {

using data::Groups;

data::RowValues<uint64_t> KeysOfCells(const TextColumn& cells, ThreadPool& pool) {
  data::RowValues<uint64_t> keys(cells.rows());
  data::ForEachRunOfRows(keys.size(), pool, [&](size_t begin, size_t end) {
    std::string scratch;
    for (size_t row = begin; row < end; ++row) {
      const std::string_view name = GroupName(cells[row], scratch);
      keys[row] = name.empty() ? Groups::kNoKey : data::QuickHash<char>(name);
    }
  });
  return keys;
}

// Adds some rows' cells to a list for each column of free text.
void AddFreeTexts(const data::RawTable& table, const data::RawRows& rows,
                  std::span<const size_t> chosen, std::vector<RowTexts>& texts) {
  const MatrixView<const float> values = rows.values();
  for (size_t i = 0, list = 0; i < table.columns.size(); ++i) {
    if (!table.columns[i].is_free_text) continue;
    RowTexts& cells = list < texts.size() ? texts[list] : texts.emplace_back();
    ++list;
    for (const size_t row : chosen) {
      std::string_view& cell = cells.emplace_back();
      if (std::isnan(values(row, i))) continue;
      const auto index = static_cast<size_t>(values(row, i));
      cell = rows.texts.empty() ? std::string_view(table.columns[i].texts[index])
                                : rows.texts[i][index];
    }
  }
}

bool HasColumnOfFreeText(const data::RawTable& table) {
  return std::ranges::any_of(table.columns, &data::RawColumn::is_free_text);
}

std::vector<size_t> EveryRowOf(const data::RawRows& rows) {
  std::vector<size_t> all(rows.rows());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

// Pixels and the numbers of an embedding bear no stamps.
bool MayBeStamped(const data::RawTable& table) {
  return !table.columns_are_alike && std::ranges::any_of(table.columns, [](const auto& column) {
    return !column.name.empty();
  });
}

// Adds some rows' values and labels to those of another set, in which a text has another number.
void StackRows(const data::RawRows& rows, std::span<const size_t> chosen, data::RawRows& stack) {
  constexpr uint64_t kWholeFloats = uint64_t{1} << 24U;
  for (const size_t row : chosen) {
    const std::span<const float> values = rows.values().Row(row);
    for (size_t i = 0; i < values.size(); ++i) {
      const bool is_string =
          !rows.texts.empty() && rows.texts[i].rows() > 0 && !std::isnan(values[i]);
      stack.owned.push_back(
          is_string ? static_cast<float>(HashBytes(rows.texts[i][static_cast<size_t>(values[i])]) %
                                         kWholeFloats)
                    : values[i]);
    }
    stack.labels.push_back(rows.labels[row]);
  }
}

// `groups` are among the training rows and then the test rows.
void MarkRelatedToTraining(const Groups& groups, std::span<uint8_t> seen) {
  const size_t training = groups.rows() - seen.size();
  for (size_t row = 0; row < seen.size(); ++row) {
    if (groups.FirstOf(training + row) < training) seen[row] = 1;
  }
}

// Unset unless the rows are pictures, as bytes or as floats.
std::optional<data::ImageShape> ShapeIfPictures(const data::RawTable& table) {
  const std::vector<size_t>& sides = table.sides;
  if (table.rows.are_images()) return table.rows.images.image_shape();
  if (sides.size() == 2) return data::ImageShape{sides[0], sides[1]};
  if (sides.size() == 3 && sides[2] <= 4) return data::ImageShape{sides[0], sides[1], sides[2]};
  return std::nullopt;
}

// Gathers pictures from several sets of one kind, to look for near ones among them all.
class PictureList {
 public:
  void Add(const data::RawRows& rows, size_t row) {
    rows.are_images() ? bytes_.push_back(rows.images.Pixels(row).data())
                      : floats_.push_back(rows.values().Row(row).data());
  }

  Groups FindNear(data::ImageShape shape, ThreadPool& pool) const {
    return floats_.empty() ? data::FindNearPictures(bytes_, shape, pool)
                           : data::FindNearPictures(floats_, shape, pool);
  }

 private:
  std::vector<const uint8_t*> bytes_;
  std::vector<const float*> floats_;
};

// Marks the test rows whose key is that of a training row, and counts them.
size_t MarkKnownKeys(std::span<const uint64_t> of_test, std::span<const uint64_t> of_table,
                     std::span<const size_t> training, std::span<uint8_t> seen) {
  std::vector<uint64_t> known;
  known.reserve(training.size());
  for (const size_t row : training) known.push_back(of_table[row]);
  kernels::SortKeys(known);
  size_t marked = 0;
  for (size_t row = 0; row < of_test.size(); ++row) {
    if (of_test[row] == Groups::kNoKey || !std::ranges::binary_search(known, of_test[row]))
      continue;
    seen[row] = 1;
    ++marked;
  }
  return marked;
}

std::vector<uint64_t> KeysOfWholeRows(const data::RawRows& rows) {
  std::vector<uint64_t> keys(rows.rows());
  for (size_t row = 0; row < keys.size(); ++row) keys[row] = data::HashRow(rows, row);
  return keys;
}

}  // namespace

Groups GroupsOfCells(const TextColumn& cells, ThreadPool& pool) {
  return Groups::OfEqualKeys(KeysOfCells(cells, pool).span(), pool);
}

std::vector<GroupColumn> FindGroupColumns(data::RawTable& table, const TrainingOptions& options,
                                          ThreadPool& pool) {
  const std::string named = options.group ? CarryNamed(table, *options.group, "--group") : "";
  // A column "article" may also hold the text to learn from.
  const auto may_be_owner = [&](const std::string& name) {
    if (options.independent || !NamesAnOwner(name) || name == table.label_column) return false;
    const std::optional<size_t> input = FindInput(table, name);
    return !input || !table.columns[*input].is_free_text;
  };
  for (size_t i = 0; i < table.columns.size(); ++i) {
    if (may_be_owner(table.columns[i].name)) CarryInput(table, i);
  }
  std::vector<GroupColumn> found;
  for (const TextColumn& cells : table.rows.carried) {
    const bool is_named = cells.name() == named;
    const auto cell_at = [&cells](size_t row) { return cells[row]; };
    if (!is_named &&
        !(may_be_owner(cells.name()) && MayHoldOwners(cells.name(), cells.rows(), cell_at))) {
      continue;
    }
    const auto keys = KeysOfCells(cells, pool);
    Groups groups = Groups::OfEqualKeys(keys.span(), pool);
    const size_t blanks = std::ranges::count(keys.span(), Groups::kNoKey);
    if (is_named || HoldsOwners(keys.size() - blanks, groups.count() - blanks)) {
      found.push_back({cells.name(), std::move(groups), is_named});
    }
  }
  std::ranges::stable_sort(found, std::greater(), [](const GroupColumn& column) {
    return std::pair(column.is_named, column.groups.count());
  });
  return found;
}

Groups FindDuplicates(const data::RawTable& table, const data::RawRows& rows, ThreadPool& pool) {
  if (const auto shape = ShapeIfPictures(table)) {
    PictureList pictures;
    for (size_t row = 0; row < rows.rows(); ++row) pictures.Add(rows, row);
    return pictures.FindNear(*shape, pool);
  }
  Groups copies = data::FindCopies(rows.values(), pool);
  if (HasColumnOfFreeText(table)) {
    // Such texts are related whatever the other columns hold.
    std::vector<RowTexts> texts;
    AddFreeTexts(table, rows, EveryRowOf(rows), texts);
    return copies.JoinedWith(FindRelatedTexts(texts, pool));
  }
  if (!MayBeStamped(table)) return copies;
  Groups stamped = data::FindStampedCopies({rows.values(), table.columns, rows.labels}, pool);
  if (stamped.any_related()) return stamped;
  return copies;
}

Groups GroupsToKeepTogether(const Relations& relations, const Progress& progress) {
  std::optional<Groups> so_far;
  std::vector<std::string> reasons;
  if (const size_t rows = relations.duplicates.RelatedRows(); rows > 0) {
    reasons.push_back(fmt::format("{} rows that have a duplicate", WithCommas(rows)));
  }
  for (const GroupColumn& column : relations.columns) {
    if (relations.split_by_time() || !column.groups.any_related()) continue;
    const Groups& all = so_far ? *so_far : relations.duplicates;
    Groups joined = all.JoinedWith(column.groups);
    if (&column != &relations.columns.front() && data::LinksMostRows(all, column.groups, joined)) {
      progress.Note(fmt::format(
          "Column {} would link most rows to each other, so the held-out rows are not new in it.\n"
          "If later rows will be, name it with --group.",
          Quoted(column.name)));
      continue;
    }
    so_far = std::move(joined);
    reasons.push_back(fmt::format("the {} groups of column {}", WithCommas(column.groups.count()),
                                  Quoted(column.name)));
  }
  if (!reasons.empty()) {
    progress.Note(fmt::format("Related rows stay on one side of each split: {}.",
                              fmt::join(reasons, ", and ")));
  }
  return std::move(so_far).value_or(relations.duplicates);
}

std::vector<uint8_t> FindSeenInputs(const data::RawRows& test, const data::RawTable& table,
                                    std::span<const size_t> training, ThreadPool& pool) {
  std::vector<uint8_t> seen(test.rows());
  if (const auto shape = ShapeIfPictures(table)) {
    PictureList pictures;
    for (const size_t row : training) pictures.Add(table.rows, row);
    for (size_t row = 0; row < test.rows(); ++row) pictures.Add(test, row);
    MarkRelatedToTraining(pictures.FindNear(*shape, pool), seen);
  } else if (HasColumnOfFreeText(table)) {
    std::vector<RowTexts> texts;
    AddFreeTexts(table, table.rows, training, texts);
    AddFreeTexts(table, test, EveryRowOf(test), texts);
    MarkRelatedToTraining(FindRelatedTexts(texts, pool), seen);
  } else {
    const size_t equal =
        MarkKnownKeys(KeysOfWholeRows(test), KeysOfWholeRows(table.rows), training, seen);
    if (equal > 0 &&
        !data::AreCopies(equal, test.rows(), data::ShareEqualByChance(table.rows.values()))) {
      std::ranges::fill(seen, 0);
    }
    if (!MayBeStamped(table)) return seen;
    data::RawRows both;
    StackRows(table.rows, training, both);
    StackRows(test, EveryRowOf(test), both);
    MarkRelatedToTraining(
        data::FindStampedCopies({both.values(), table.columns, both.labels}, pool), seen);
  }
  return seen;
}

void MarkSeenGroups(const data::RawRows& test, const data::RawTable& table,
                    std::span<const size_t> training, const Relations& relations,
                    std::span<uint8_t> seen, ThreadPool& pool) {
  for (const GroupColumn& column : relations.columns) {
    const TextColumn* cells = FindCarried(test, column.name);
    if (cells == nullptr || relations.split_by_time()) continue;
    MarkKnownKeys(KeysOfCells(*cells, pool).span(),
                  KeysOfCells(*FindCarried(table.rows, column.name), pool).span(), training, seen);
  }
}

}  // namespace neural::workflows
