#pragma once

#include <functional>
#include <memory>
#include <string>

#include "neural/workflows/predict.h"
#include "read/table/table_source.h"
#include "workflows/deciding/decision_table.h"

namespace neural::workflows {

using TableConsumer = std::function<void(DecisionTable)>;

// As PredictFile, for rows such as a data frame's in place of `files.data`, and with typed columns
// in place of CSV text. `name` is safe to print.
PredictionCounts PredictTable(const nn::Classifier& classifier,
                              std::unique_ptr<io::TableSource> rows, const std::string& name,
                              const DataFiles& files, const TableConsumer& consume,
                              ThreadPool& pool, const Progress& progress);

}  // namespace neural::workflows
