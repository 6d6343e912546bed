#pragma once

#include <string>
#include <vector>

#include "neural/core/predictions.h"

namespace neural::metrics {

// One tag of a multilabel batch, as rows of two classes with one score.
class OneTag {
 public:
  OneTag(const PredictionBatch& all, size_t tag)
      : schema_{Layout::kOneScore, all.schema->score_kind, Classes()}, labels_(all.rows()) {
    for (size_t row = 0; row < labels_.size(); ++row)
      labels_[row] = all.tags[row * all.scores.columns + tag];
    batch_ = {.schema = &schema_,
              .labels = labels_,
              .scores = all.scores.Column(tag),
              .weights = all.weights};
  }
  OneTag(const OneTag&) = delete;
  OneTag& operator=(const OneTag&) = delete;

  static std::vector<std::string> Classes() { return {"absent", "present"}; }

  const PredictionBatch& batch() const { return batch_; }

 private:
  PredictionSchema schema_;
  std::vector<int32_t> labels_;
  PredictionBatch batch_;
};

}  // namespace neural::metrics
