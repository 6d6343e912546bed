#pragma once

#include <optional>

#include "workflows/training/plan/setup.h"

namespace neural::workflows {

// For pictures with an encoder: settles `flip`, and with it fills the setup's `mirrored`. Unless
// `asked` says otherwise, a few pictures are mirrored if that keeps their classes apart.
void SettleMirroredEmbeddings(TrainingSetup& setup, std::optional<bool> asked, ThreadPool& pool,
                              const Progress& progress);

}  // namespace neural::workflows
