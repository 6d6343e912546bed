#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "certify/choosing/evidence.h"
#include "certify/sample/held_rows.h"
#include "certify/sample/row_keys.h"
#include "neural/metrics/certifier.h"

namespace neural::metrics {

// Whether certifying reads a column beside the predictions: a reader should keep it.
bool TellsOfTheSample(std::string_view column);

// What is known of the rows apart from their scores: which are related, which no threshold may
// decide, which training has seen, and when they happened.
class RowFacts {
 public:
  RowFacts(const CertifyOptions& options, bool independent);

  // The batch has rows. Throws Error if only some batches say which rows are unusual.
  void Add(const PredictionBatch& batch, std::span<const std::string_view> groups,
           std::span<const uint8_t> dear_right);

  // Fills in the evidence's figures, gate and period. Call it once, after the last batch.
  void Describe(Evidence& evidence);

  // After Describe(): adds the facts to all rows as they were scored, and leaves out those that
  // training has seen.
  HeldRows Join(HeldRows rows) const;

 private:
  void AddTimes(const TextColumn& column);

  std::optional<RowKeys> keys_;  // Unset for independent rows.
  size_t rows_ = 0;
  bool gated_ = false;
  int64_t unusual_rows_ = 0;
  int64_t failed_rows_ = 0;
  // The first two are empty, or end early, where the rows that they lack are all 0.
  std::vector<uint8_t> undecidable_;
  std::vector<uint8_t> seen_;
  std::vector<uint8_t> dear_right_;
  std::vector<Groups> groups_;
  std::optional<policy::Period> period_;
};

}  // namespace neural::metrics
