#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "measure/ranking/key_buffer.h"
#include "measure/rows/form.h"
#include "measure/tally/name_index.h"
#include "certify/held_rows.h"
#include "neural/metrics/certifier.h"

namespace neural::metrics {

// The rows to certify on, and all of a policy that is settled before a target is looked at.
struct CertificationSample {
  policy::Policy policy;  // Without rules or a promise.
  std::vector<std::string> answer_names;
  std::vector<std::string> slice_names;
  HeldRows given;                 // As the model scored them.
  std::optional<HeldRows> drawn;  // What calibration and groups leave, where there are any.
  std::vector<HeldRows> tags;     // In place of both, the rows of each tag.
  SampleFigures figures;

  const HeldRows& used() const { return drawn ? *drawn : given; }
};

// Scores rows as a policy will, and keeps what certifying needs of them.
class RowHolder {
 public:
  RowHolder(ViewedForm form, CertifyOptions options);

  // The batch is checked, and of this form.
  void Add(const PredictionBatch& batch, std::span<const std::string_view> groups,
           ThreadPool& pool);

  // Hands over the rows: call it once.
  CertificationSample Finish(ThreadPool& pool);

 private:
  void Score(const PredictionBatch& batch, ThreadPool& pool);
  std::vector<uint64_t> HashesOfRows(const CertificationSample& sample) const;
  void Calibrate(CertificationSample& sample, ThreadPool& pool) const;

  ViewedForm form_;
  CertifyOptions options_;
  policy::Policy policy_;
  bool overruled_ = false;  // Some saved prediction did not have the highest score.
  HeldRows rows_;
  NameIndex answer_names_;  // Only where classes have no scores, and so no fixed numbers.
  NameIndex slice_names_;
  // To calibrate: every score, and each row's label among the scored classes, or -1.
  size_t columns_ = 0;
  KeyBuffer<double> all_scores_;
  std::vector<int32_t> labels_;
};

}  // namespace neural::metrics
