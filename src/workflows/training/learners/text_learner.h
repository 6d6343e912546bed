#pragma once

#include <memory>
#include <vector>

#include "workflows/training/learners/learner.h"

namespace neural::workflows {

// Trains the members that read n-grams, and joins them by weights that it fits on the validation
// rows. `others` are further members of the same setup, which are trained epoch by epoch with them.
std::unique_ptr<Learner> MakeTextLearner(const TrainingSetup& setup, ThreadPool& pool,
                                         std::vector<std::unique_ptr<Learner>> others = {});

}  // namespace neural::workflows
