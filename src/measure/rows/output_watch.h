#pragma once

#include "measure/base/archive.h"
#include "measure/rows/form.h"

namespace neural::metrics {

// Learns from the rows what a policy must record of a model's output.
class OutputWatch {
 public:
  // The batch is checked, and has rows.
  void Add(const PredictionBatch& batch, ThreadPool& pool);
  void Merge(const OutputWatch& other);
  void Transfer(Archive& archive);

  // `form` is that of the batches.
  PredictionSchema Describe(const Form& form) const;

 private:
  bool has_rows_ = false;
  PredictionSchema schema_;  // The first batch's, without its classes and slices.
};

}  // namespace neural::metrics
