#pragma once

#include <vector>

#include "certify/sample/held_rows.h"
#include "measure/rows/form.h"
#include "neural/metrics/certifier.h"

namespace neural::metrics {

// As RowHolder, for multilabel rows: keeps each tag's scores and flags.
class TagHolder {
 public:
  // Throws Error for options that do not go with tags.
  TagHolder(const Form& form, const CertifyOptions& options);

  void Add(const PredictionBatch& batch, ThreadPool& pool);

  // Hands over all rows for one tag: call it once for each. `positive` may be kUnknownTag.
  HeldRows Finish(size_t tag) { return std::move(tags_[tag]); }

 private:
  policy::Policy policy_;  // As far as scoring needs it.
  std::vector<HeldRows> tags_;
};

}  // namespace neural::metrics
