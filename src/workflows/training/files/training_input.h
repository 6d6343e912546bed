#pragma once

#include "data/raw_rows.h"
#include "neural/workflows/train.h"
#include "workflows/training/plan/setup.h"

namespace neural::workflows {

// What `train` reads, from tables, arrays or pictures.
struct TrainingInput {
  data::RawTable table;
  std::vector<std::string> test_paths;  // Of --test, or of the data's own test part. May be empty.
};

TrainingInput ReadTrainingInput(const TrainingFiles& files, const TrainingOptions& options,
                                const data::ColumnRules& rules, ThreadPool& pool,
                                const Progress& progress);

// No rows where there are no paths.
data::RawRows ReadTestSet(const std::vector<std::string>& paths, const TrainingFiles& files,
                          const TrainingSetup& setup, ThreadPool& pool, const Progress& progress);

}  // namespace neural::workflows
