#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/raw_rows.h"
#include "neural/core/predictions.h"
#include "neural/core/text_column.h"
#include "workflows/training/plan/setup.h"

// holdout.csv and predictions.csv. Beside each row's label and probabilities they hold all that
// `threshold` must know of it, so that it needs no flag.
namespace neural::workflows {

// Throws Error for a column of --keep whose name has another meaning in those files.
void CheckColumnsToKeep(std::span<const std::string> keep);

// The id, the groups, the time and the columns of --keep, as the table names them.
std::vector<std::string> NamesOfResultColumns(const TrainingSetup& setup,
                                              const TrainingFiles& files);

// Those columns, and what the run has found out about the rows.
std::vector<TextColumn> DescribeHoldout(const TrainingSetup& setup, const TrainingFiles& files);
std::vector<TextColumn> DescribeTestSet(const data::RawRows& test, const TrainingSetup& setup,
                                        const TrainingFiles& files, ThreadPool& pool,
                                        const Progress& progress);

// Whether those columns say that the rows are no plain sample, on which a report could certify.
bool TellOfRelatedRows(std::span<const TextColumn> columns);

std::string ResultCsv(const Predictions& predictions, std::span<const TextColumn> columns);

}  // namespace neural::workflows
