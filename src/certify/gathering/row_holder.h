#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "certify/sample/held_rows.h"
#include "measure/ranking/key_buffer.h"
#include "measure/rows/form.h"
#include "measure/tally/name_index.h"
#include "neural/metrics/certifier.h"

namespace neural::metrics {

// Scored rows, and the names that their numbers stand for.
struct NamedRows {
  HeldRows rows;
  std::vector<std::string> answer_names;
  std::vector<std::string> slice_names;
};

// Scores rows as a policy will, and keeps what certifying needs of them.
class RowHolder {
 public:
  RowHolder(ViewedForm form, const CertifyOptions& options);

  // The batch is checked, and of this form.
  void Add(const PredictionBatch& batch, ThreadPool& pool);

  // Whether each row's slice only spells its label, which later rows will not have.
  bool SlicesByLabel() const { return by_label_.holds() && !by_answer_.holds(); }

  // Hands over the rows: call it once.
  NamedRows Finish();

  // Fits the calibration of `policy` on a quarter of `rows`, or of their `groups` if there are any.
  // Returns the other rows, as that policy scores them. `rows` are some of those that Finish gave.
  HeldRows Calibrate(const HeldRows& rows, const Groups& groups, uint64_t seed,
                     policy::Policy& policy, ThreadPool& pool) const;

 private:
  void Score(const PredictionBatch& batch, ThreadPool& pool);
  void AddSlices(const PredictionBatch& batch);
  std::span<const double> ScoresAt(size_t place) const;
  std::vector<uint64_t> HashesOfRows(const HeldRows& rows) const;

  ViewedForm form_;
  bool has_slices_;
  bool calibrates_;
  policy::Policy policy_;  // As far as scoring needs it.
  HeldRows rows_;
  NameIndex answer_names_;  // Only where classes have no scores, and so no fixed numbers.
  NameIndex slice_names_;
  OneToOne by_label_;
  OneToOne by_answer_;
  // To calibrate: every score, and each row's label among the scored classes, or -1.
  size_t columns_ = 0;
  KeyBuffer<double> all_scores_;
  std::vector<int32_t> labels_;
};

}  // namespace neural::metrics
