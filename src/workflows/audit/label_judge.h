#pragma once

#include <cstdint>
#include <vector>

#include "neural/policy/decide.h"

namespace neural::workflows {

// Says of the labelled rows of one batch whether they are positive in the policy's view.
class LabelJudge {
 public:
  LabelJudge(const policy::Policy& policy, const PredictionBatch& batch,
             const policy::Decisions& decisions);

  // Throws Error for a logged prediction that the policy cannot make.
  bool IsPositive(size_t row) const;

 private:
  const policy::Policy& policy_;
  const PredictionBatch& batch_;
  const policy::Decisions& decisions_;
  // The batch's classes and the decisions' as numbers that are equal for equal classes; -1 for a
  // class that the policy does not know.
  std::vector<int32_t> labels_;
  std::vector<int32_t> answers_;
};

}  // namespace neural::workflows
