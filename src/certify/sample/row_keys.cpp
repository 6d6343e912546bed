#include "certify/sample/row_keys.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "core/group_name.h"
#include "core/hash.h"
#include "core/owners.h"
#include "core/text.h"
#include "kernels/sort.h"
#include "neural/core/error.h"

namespace neural::metrics {
namespace {

std::string_view WithoutGroupMark(std::string_view column) {
  return column.starts_with(kGroupMark) ? column.substr(kGroupMark.size()) : column;
}

// The top bit keeps a group apart from kNoGroup, and from any row's place.
uint64_t GroupOfHash(uint64_t hash) { return hash | (uint64_t{1} << 63U); }

void MatchWithClasses(std::span<const uint64_t> groups, std::span<const int32_t> classes,
                      const PredictionSchema& schema, OneToOne& match) {
  for (size_t row = 0; row < classes.size() && match.possible(); ++row) {
    const auto index = static_cast<size_t>(classes[row]);
    match.Add(groups[row],
              index < schema.classes.size() ? HashBytes(schema.classes[index]) : index);
  }
}

struct GroupCounts {
  size_t rows = 0;
  size_t filled = 0;
  size_t distinct = 0;
  double squared_sizes = 0;
};

GroupCounts CountValues(Groups groups) {
  const size_t rows = groups.size();
  std::erase(groups, kNoGroup);
  kernels::SortKeys(groups);
  GroupCounts counts{rows, groups.size()};
  for (size_t begin = 0, end = 0; begin < groups.size(); begin = end, ++counts.distinct) {
    while (end < groups.size() && groups[end] == groups[begin]) ++end;
    counts.squared_sizes += static_cast<double>((end - begin) * (end - begin));
  }
  return counts;
}

Groups Without(std::span<const uint8_t> left_out, const Groups& groups) {
  Groups kept;
  for (size_t row = 0; row < groups.size(); ++row) {
    if (left_out[row] == 0) kept.push_back(groups[row]);
  }
  return kept;
}

}  // namespace

uint64_t GroupOfCell(std::string_view cell) {
  std::string scratch;
  const std::string_view name = GroupName(cell, scratch);
  return name.empty() ? kNoGroup : GroupOfHash(HashBytes(name));
}

Groups GroupsByScore(std::span<const double> scores, std::span<const double> other) {
  Groups groups(scores.size());
  for (size_t row = 0; row < groups.size(); ++row) {
    groups[row] = GroupOfHash(HashPair(std::bit_cast<uint64_t>(scores[row]),
                                       other.empty() ? 0 : std::bit_cast<uint64_t>(other[row])));
  }
  return groups;
}

bool MayHoldGroups(std::string_view column) {
  return column.starts_with(kGroupMark) || NamesAnOwner(column);
}

bool NamesRows(std::string_view column) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"id", "uuid", "rowid", "recordid", "sampleid", "exampleid", "customid", "file", "filename"});
  std::string name = Lowercase(column);
  std::erase_if(name, [](char letter) { return letter == '_' || letter == '-' || letter == ' '; });
  return std::ranges::count(kNames, name) > 0;
}

bool IsColumnOfGroup(std::string_view column, std::string_view group) {
  return Lowercase(Trimmed(WithoutGroupMark(column))) ==
         Lowercase(Trimmed(WithoutGroupMark(group)));
}

void OneToOne::Add(uint64_t left, uint64_t right) {
  possible_ = possible_ && rights_.try_emplace(left, right).first->second == right &&
              lefts_.try_emplace(right, left).first->second == left;
}

template <typename Cells>
void RowKeys::AddColumn(RowKey key, bool declared, const Cells& cells,
                        const PredictionBatch& batch) {
  auto column = std::ranges::find_if(
      columns_, [&](const Column& known) { return IsColumnOfGroup(known.key.column, key.column); });
  if (column == columns_.end()) column = columns_.insert(column, {std::move(key)});
  column->declared = column->declared || declared;
  if (column->groups.size() > rows_) return;  // The batch has it twice: plain, and marked.
  column->groups.resize(rows_, kNoGroup);     // An earlier file may have lacked it.
  for (size_t row = 0; row < batch.rows(); ++row) column->groups.push_back(GroupOfCell(cells[row]));
  const auto added = std::span(column->groups).subspan(rows_);
  MatchWithClasses(added, batch.labels, *batch.schema, column->with_labels);
  MatchWithClasses(added, batch.predictions, *batch.schema, column->with_predictions);
}

void RowKeys::AddKept(const TextColumn& column, const PredictionBatch& batch) {
  const std::string& name = column.name();
  RowKey key = {RowKey::Kind::kColumn, std::string(WithoutGroupMark(name))};
  if (name == kDuplicatesColumn) key.kind = RowKey::Kind::kDuplicates;
  if (name.starts_with(kGroupMark) || (group_ && IsColumnOfGroup(name, *group_))) {
    AddColumn(std::move(key), true, column, batch);
  } else if (NamesRows(name)) {
    AddColumn({RowKey::Kind::kId, name}, false, column, batch);
  } else if (!group_ && !(by_ && IsColumnOfGroup(name, *by_)) &&
             MayHoldOwners(name, column.rows(), [&column](size_t row) { return column[row]; })) {
    AddColumn(std::move(key), false, column, batch);
  }
}

void RowKeys::Add(const PredictionBatch& batch, std::span<const std::string_view> groups) {
  if (batch.rows() == 0) return;
  if (group_ && !groups.empty()) AddColumn({RowKey::Kind::kColumn, *group_}, true, groups, batch);
  for (const TextColumn& column : batch.kept) AddKept(column, batch);
  if (const TextColumn* ids = batch.ids) {
    AddKept(*ids, batch);
    AddColumn({RowKey::Kind::kId, ids->name()}, false, *ids, batch);
  }
  rows_ += batch.rows();
  if (!group_) return;
  const auto named = std::ranges::find_if(
      columns_, [&](const Column& known) { return IsColumnOfGroup(known.key.column, *group_); });
  if (named == columns_.end() || named->groups.size() < rows_) {
    throw Error(fmt::format("{} no column {}.",
                            batch.source.empty() ? "The rows have" : batch.source + " has",
                            Quoted(*group_)),
                "Give --group the column that says which rows belong together.", "group");
  }
  std::rotate(columns_.begin(), named, named + 1);
}

FoundKeys RowKeys::Finish(std::span<const uint8_t> left_out) && {
  FoundKeys found;
  for (Column& column : columns_) {
    column.groups.resize(rows_, kNoGroup);
    GroupCounts counts = CountValues(column.groups);
    const bool is_named = group_ && &column == columns_.data();
    const bool is_a_class = column.with_labels.holds() || column.with_predictions.holds();
    const bool relates_rows = column.declared
                                  ? counts.distinct < counts.filled
                                  : HoldsOwners(counts.filled, counts.distinct) && !is_a_class;
    if (!is_named && !relates_rows) continue;
    if (!left_out.empty()) counts = CountValues(Without(left_out, column.groups));
    const size_t alone = counts.rows - counts.filled;
    column.key.groups = static_cast<int64_t>(alone + counts.distinct);
    column.key.group_size = std::max(1.0, (counts.squared_sizes + static_cast<double>(alone)) /
                                              static_cast<double>(counts.rows));
    found.keys.push_back(std::move(column.key));
    found.groups.push_back(std::move(column.groups));
  }
  return found;
}

bool HasRelatedRows(const PredictionBatch& rows) {
  RowKeys keys(std::nullopt, std::nullopt);
  keys.Add(rows);
  return !std::move(keys).Finish().keys.empty() ||
         std::ranges::count(rows.kept, kSeenColumn, &TextColumn::name) > 0;
}

}  // namespace neural::metrics
