#include "workflows/training/rows/relations.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "core/missing.h"
#include "core/owners.h"
#include "core/text.h"
#include "data/fingerprint.h"
#include "data/related/copies.h"
#include "data/related/near_pictures.h"
#include "data/related/quick_hash.h"
#include "kernels/sort.h"
#include "text/words.h"
#include "workflows/training/rows/named_columns.h"

namespace neural::workflows {
namespace {

using data::Groups;

std::vector<uint64_t> KeysOfCells(const TextColumn& cells) {
  std::vector<uint64_t> keys(cells.rows(), Groups::kNoKey);
  for (size_t row = 0; row < keys.size(); ++row) {
    const std::string_view cell = cells[row];
    // Most ids end in a digit, which no word for a missing value does, and have no space to trim.
    if (!cell.empty() && cell.front() > ' ' && cell.back() >= '0' && cell.back() <= '9') {
      keys[row] = data::QuickHash(std::span<const char>(cell));
    } else if (!IsMissing(Trimmed(cell))) {
      keys[row] = data::QuickHash(std::span<const char>(Trimmed(cell)));
    }
  }
  return keys;
}

// A text that only gains a "!" is still a duplicate.
bool IsAsciiPunctuation(char letter) {
  return std::string_view(R"(!"#$%&'()*+,-./:;<=>?@[\]^_`{|}~)").find(letter) !=
         std::string_view::npos;
}

// Of the words of all of a row's free texts, and none where all are blank. Empty without such
// columns.
std::vector<uint64_t> KeysOfFreeTexts(const data::RawTable& table, const data::RawRows& rows,
                                      ThreadPool& pool) {
  constexpr size_t kRowsInATask = 4'096;
  std::vector<uint64_t> keys;
  const MatrixView<const float> values = rows.values();
  for (size_t i = 0; i < table.columns.size(); ++i) {
    if (!table.columns[i].is_free_text) continue;
    keys.resize(rows.rows(), Groups::kNoKey);
    pool.ParallelFor((keys.size() + kRowsInATask - 1) / kRowsInATask, [&](size_t task) {
      text::WordSplitter splitter;
      const size_t end = std::min(keys.size(), (task + 1) * kRowsInATask);
      for (size_t row = task * kRowsInATask; row < end; ++row) {
        if (std::isnan(values(row, i))) continue;
        const auto index = static_cast<size_t>(values(row, i));
        const std::string_view cell =
            rows.texts.empty() ? table.columns[i].texts[index] : rows.texts[i][index];
        for (const std::string_view word : splitter.Split(cell)) {
          if (!std::ranges::all_of(word, IsAsciiPunctuation)) {
            keys[row] = HashBytes(word, keys[row] + i);
          }
        }
      }
    });
  }
  return keys;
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

Groups GroupsOfCells(const TextColumn& cells) { return Groups::OfEqualKeys(KeysOfCells(cells)); }

std::vector<GroupColumn> FindGroupColumns(data::RawTable& table, const TrainingOptions& options) {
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
    if (!is_named && !may_be_owner(cells.name())) continue;
    const std::vector<uint64_t> keys = KeysOfCells(cells);
    Groups groups = Groups::OfEqualKeys(keys);
    const size_t blanks = std::ranges::count(keys, Groups::kNoKey);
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
  // Equal texts are related whatever the other columns hold.
  const std::vector<uint64_t> texts = KeysOfFreeTexts(table, rows, pool);
  if (texts.empty()) return data::FindCopies(rows.values(), pool);
  return Groups::OfEqualKeys(texts).JoinedWith(data::FindCopies(rows.values(), pool));
}

Groups GroupsToKeepTogether(const Relations& relations, const Progress& progress) {
  Groups all = relations.duplicates;
  std::vector<std::string> reasons;
  if (all.any_related()) {
    reasons.push_back(fmt::format("{} rows that have a duplicate", WithCommas(all.RelatedRows())));
  }
  for (const GroupColumn& column : relations.columns) {
    if (relations.split_by_time() || !column.groups.any_related()) continue;
    Groups joined = all.JoinedWith(column.groups);
    // Users and the articles that they read link nearly all rows, which leaves nothing to split.
    const size_t largest_before = std::max(all.LargestSize(), column.groups.LargestSize());
    if (&column != &relations.columns.front() && 2 * joined.LargestSize() > all.rows() &&
        joined.LargestSize() > 2 * largest_before) {
      progress.Note(fmt::format(
          "Column {} would link most rows to each other, so the held-out rows are not new in it.\n"
          "If later rows will be, name it with --group.",
          Quoted(column.name)));
      continue;
    }
    all = std::move(joined);
    reasons.push_back(fmt::format("the {} groups of column {}", WithCommas(column.groups.count()),
                                  Quoted(column.name)));
  }
  if (!reasons.empty()) {
    progress.Note(fmt::format("Related rows stay on one side of each split: {}.",
                              fmt::join(reasons, ", and ")));
  }
  return all;
}

std::vector<uint8_t> FindSeenInputs(const data::RawRows& test, const data::RawTable& table,
                                    std::span<const size_t> training, ThreadPool& pool) {
  std::vector<uint8_t> seen(test.rows());
  if (const auto shape = ShapeIfPictures(table)) {
    PictureList pictures;
    for (const size_t row : training) pictures.Add(table.rows, row);
    for (size_t row = 0; row < test.rows(); ++row) pictures.Add(test, row);
    const Groups near = pictures.FindNear(*shape, pool);
    for (size_t row = 0; row < test.rows(); ++row) {
      seen[row] = near.FirstOf(training.size() + row) < training.size() ? 1 : 0;
    }
  } else if (const auto texts = KeysOfFreeTexts(table, test, pool); !texts.empty()) {
    MarkKnownKeys(texts, KeysOfFreeTexts(table, table.rows, pool), training, seen);
  } else {
    const size_t equal =
        MarkKnownKeys(KeysOfWholeRows(test), KeysOfWholeRows(table.rows), training, seen);
    if (equal > 0 &&
        !data::AreCopies(equal, test.rows(), data::ShareEqualByChance(table.rows.values()))) {
      std::ranges::fill(seen, 0);
    }
  }
  return seen;
}

void MarkSeenGroups(const data::RawRows& test, const data::RawTable& table,
                    std::span<const size_t> training, const Relations& relations,
                    std::span<uint8_t> seen) {
  for (const GroupColumn& column : relations.columns) {
    const TextColumn* cells = FindCarried(test, column.name);
    if (cells == nullptr || relations.split_by_time()) continue;
    MarkKnownKeys(KeysOfCells(*cells), KeysOfCells(*FindCarried(table.rows, column.name)), training,
                  seen);
  }
}

}  // namespace neural::workflows
