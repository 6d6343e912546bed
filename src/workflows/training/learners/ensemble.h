#pragma once

#include <memory>

#include "neural/nn/network.h"
#include "neural/train/options.h"
#include "workflows/training/learners/learner.h"

namespace neural::workflows {

// Members of the shape `spec` that train side by side, each validated on rows of its own. They all
// stop at one epoch, which their validation rows choose together.
std::unique_ptr<Learner> MakeEnsemble(const TrainingSetup& setup, const nn::NetworkSpec& spec,
                                      const train::TrainerOptions& options, ThreadPool& pool);

}  // namespace neural::workflows
