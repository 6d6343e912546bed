#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "neural/metrics/threshold.h"

// Which rows are related, as the columns beside the predictions show it.
namespace neural::metrics {

// For each row a hash of its group's name, or kNoGroup for a row that is a group by itself.
using Groups = std::vector<uint64_t>;
inline constexpr uint64_t kNoGroup = 0;

// What tells a row's group from all others. `place` must differ from row to row.
inline uint64_t UnitOf(uint64_t group, size_t place) { return group == kNoGroup ? place : group; }

uint64_t GroupOfCell(std::string_view cell);

// Rows with one score as one group. Given `other` scores too, rows must share both.
Groups GroupsByScore(std::span<const double> scores, std::span<const double> other = {});

// Whether a column may hold owners, or groups that training marked: a reader should keep it.
bool MayHoldGroups(std::string_view column);

// Whether a column is named like the id of a row.
bool NamesRows(std::string_view column);

// Whether `column` is the one that the option `group` names, or training's mark of that one.
bool IsColumnOfGroup(std::string_view column, std::string_view group);

// Tells whether two columns say the same under other names.
class OneToOne {
 public:
  void Add(uint64_t left, uint64_t right);
  bool possible() const { return possible_; }
  bool holds() const { return possible_ && rights_.size() > 1; }

 private:
  std::unordered_map<uint64_t, uint64_t> rights_;
  std::unordered_map<uint64_t, uint64_t> lefts_;
  bool possible_ = true;
};

struct FoundKeys {
  std::vector<RowKey> keys;    // That of the option `group` first. `rows_used` is not set.
  std::vector<Groups> groups;  // For each of them.
};

// Gathers a batch's kept columns and ids. The keys are the column `group`, or without one each
// owner; each column that training marked; and the row id if it repeats.
class RowKeys {
 public:
  // The column `by` is no owner.
  RowKeys(std::optional<std::string> group, std::optional<std::string> by)
      : group_(std::move(group)), by_(std::move(by)) {}

  // `groups`, if any, stand for the column `group`. Throws Error if the batch has neither.
  void Add(const PredictionBatch& batch, std::span<const std::string_view> groups = {});

  // Rows with a 1 in `left_out` are not counted in a key's figures.
  FoundKeys Finish(std::span<const uint8_t> left_out = {}) &&;

 private:
  struct Column {
    RowKey key;
    bool declared = false;  // It is a key however few its values.
    Groups groups;
    OneToOne with_labels;
    OneToOne with_predictions;
  };

  template <typename Cells>
  void AddColumn(RowKey key, bool declared, const Cells& cells, const PredictionBatch& batch);
  void AddKept(const TextColumn& column, const PredictionBatch& batch);

  std::optional<std::string> group_;
  std::optional<std::string> by_;
  std::vector<Column> columns_;
  size_t rows_ = 0;
};

// Whether these rows have a key, or some of them have been seen in training.
bool HasRelatedRows(const PredictionBatch& rows);

}  // namespace neural::metrics
