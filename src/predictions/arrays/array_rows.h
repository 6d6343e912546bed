#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "neural/core/predictions.h"
#include "neural/io/prediction_reader.h"
#include "predictions/guess/score_order.h"

namespace neural::io {

// In place of a label, for a row that --ignore-label leaves out.
inline constexpr int32_t kIgnoredRow = -3;

// A batch less its ignored rows, and under --skip-invalid those with a missing value. It copies
// only if there are any.
class ValidRows {
 public:
  // Throws Error for a missing label that the options do not allow.
  ValidRows(PredictionBatch all, const InputOptions& options, int64_t first_line);
  ValidRows(const ValidRows&) = delete;
  ValidRows& operator=(const ValidRows&) = delete;

  const PredictionBatch& batch() const { return batch_; }

 private:
  void Keep(const std::vector<size_t>& rows);
  void MarkInvalid(const std::vector<size_t>& rows);

  PredictionBatch batch_;
  std::vector<int32_t> labels_;
  std::vector<char> scores_;
  std::vector<double> weights_;
  std::vector<int32_t> slices_;
  std::vector<int64_t> lines_;
  std::vector<uint8_t> unusual_;
  std::vector<Failure> failures_;
  // Of all rows, before any is left out.
  std::vector<Failure> marks_;
  std::vector<double> mended_scores_;
};

std::vector<LabelAndWinner> CountWinnersOf(const PredictionBatch& batch);

}  // namespace neural::io
