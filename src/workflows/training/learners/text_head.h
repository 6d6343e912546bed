#pragma once

#include <memory>

#include "workflows/training/learners/learner.h"

namespace neural::workflows {

// The member of a text model that learns from the texts' embeddings, which the setup's rows hold.
std::unique_ptr<Learner> MakeTextHead(const TrainingSetup& setup, ThreadPool& pool);

}  // namespace neural::workflows
