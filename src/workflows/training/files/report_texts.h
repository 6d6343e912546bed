#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "neural/report/html.h"
#include "workflows/training/plan/setup.h"

// What a run's report shows of free text. Both are empty for a table that has none.
namespace neural::workflows {

// `chosen` lists the rows that were evaluated, or is empty for all.
std::vector<std::string> TextsOfMistakes(const metrics::Evaluation& evaluation,
                                         const TrainingSetup& setup, const data::RawRows& rows,
                                         std::span<const size_t> chosen);

std::vector<report::ClassWords> WordsOfClasses(const nn::Classifier& classifier,
                                               const TrainingSetup& setup, ThreadPool& pool);

}  // namespace neural::workflows
