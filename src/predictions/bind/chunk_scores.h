#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "predictions/bind/roles.h"
#include "read/files/chunk.h"

namespace neural::io {

inline constexpr const char* kMendOrSkip =
    "Mend the row, or leave such rows out with --skip-invalid.";

// What is wrong with a row.
struct RowFault {
  std::string message;  // With its place.
  std::string remedy;
  bool is_missing_value = false;  // Then --skip-invalid leaves the row out.
  std::string_view option;        // That would settle any other fault.
  bool is_no_number = false;
};

// The fault of a cell that should hold `what` and holds no number.
RowFault NoNumberFault(const Table& table, const Column& column, size_t row, std::string_view what);

// Copies the scores of one chunk into rows and checks them. Chunks can do so on threads of their
// own.
class ChunkScores {
 public:
  // `keys` holds roles.score_keys. All must outlive this.
  ChunkScores(const Chunk& chunk, const Roles& roles, const Dictionary& keys,
              const InputOptions& options);

  // Fills `out` with score_count scores a row, and notes the rows that are at fault.
  void Gather(std::span<double> out);

  bool IsSound(size_t row) const { return faulty_.empty() || !faulty_[row]; }
  RowFault FaultOf(size_t row) const;

  // With ScoreForm::kTopEntry, the key of a sound row's best entry.
  const std::string& TopKey(size_t row) const;

 private:
  const Column& column(size_t index) const { return columns_[index] ? *columns_[index] : blank_; }
  void GatherRow(size_t row, std::span<double> out) const;
  void FindFaults(std::span<const double> all);
  bool IsValid(double score) const { return score >= lowest_ && score <= highest_; }
  RowFault ListFault(size_t row) const;
  bool AreNeverAboveZero() const;
  RowFault RangeFault(const Column& column, size_t row, double score) const;

  const Table& table_;
  const Roles& roles_;
  ScoreKind kind_;
  bool logprobs_;
  double lowest_;
  double highest_;
  std::vector<const Column*> columns_;  // Null for blank_.
  Column blank_;
  std::vector<int32_t> slot_of_word_;  // With kMap.
  std::vector<bool> faulty_;           // Empty while no row is.
};

}  // namespace neural::io
