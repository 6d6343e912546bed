#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "predictions/bind/chunk_scores.h"
#include "predictions/labels/class_table.h"
#include "predictions/labels/tag_cells.h"

namespace neural::io {

enum class TagSide { kTruth, kPrediction };

// Turns the tags of one chunk into rows of 0, 1 and kUnknownTag. Chunks can do so on threads of
// their own.
class ChunkTags {
 public:
  // All must outlive this.
  ChunkTags(const Chunk& chunk, const TagCells& cells, TagSide side, const ClassTable& tags,
            const InputOptions& options);

  // Fills `out`, and notes the rows that are missing or to be ignored. Throws Error for any
  // other fault.
  void Gather(std::span<uint8_t> out);

  bool IsIgnored(size_t row) const { return !states_.empty() && states_[row] == kIgnored; }
  bool IsMissing(size_t row) const { return !states_.empty() && states_[row] >= 0; }
  RowFault MissingFault(size_t row) const;

 private:
  // A row's state is one of these, or the index of a column whose cell is missing.
  static constexpr int32_t kSound = -1;
  static constexpr int32_t kIgnored = -2;
  static constexpr int32_t kUnknownCell = -3;  // Only from IndicesInCell.

  const Column& column(size_t index) const { return columns_[index] ? *columns_[index] : blank_; }
  void GatherColumn(size_t tag, std::span<uint8_t> out);
  void GatherFlags(std::span<uint8_t> out);
  void GatherNames(std::span<uint8_t> out);
  void GatherOddValuesOfKeys(std::span<uint8_t> out);
  int32_t IndexOfTag(std::string_view tag) const;
  std::vector<int32_t> IndicesInCell(size_t row) const;
  uint8_t ReadOddFlag(std::string_view spelled, size_t index, size_t row);
  bool IsIgnoredTag(std::string_view label) const;
  void LeaveOutUnknownRows(std::span<const uint8_t> out);
  void SetState(size_t row, int32_t state);

  const Table& table_;
  const TagCells& cells_;
  TagSide side_;
  const ClassTable& tags_;
  const InputOptions& options_;
  bool has_unknown_ = false;
  std::vector<const Column*> columns_;  // Null for blank_.
  Column blank_;
  std::vector<int32_t> states_;  // Empty while all rows are sound.
};

}  // namespace neural::io
