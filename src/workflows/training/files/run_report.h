#pragma once

#include <string>

#include "workflows/training/plan/setup.h"

namespace neural::workflows {

// The run's report.html: of the test set, or else the holdout, or else the training rows.
std::string TrainingPage(const std::string& data_path, const TrainingSetup& setup,
                         const data::RawRows& test, const TrainingResult& result, ThreadPool& pool);

}  // namespace neural::workflows
