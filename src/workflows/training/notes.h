#pragma once

#include <string>

#include "data/raw_rows.h"
#include "neural/core/progress.h"
#include "workflows/training/setup.h"

// What a user should know of their rows before the training starts.
namespace neural::workflows {

// What was read as what, and any column that looks like a row id. Call before SetUpTraining, which
// merges rare texts.
void NoteTable(const data::RawTable& table, const Progress& progress);

// Which rows go where, the network, and held-out rows that have a twin. `test` may have no rows.
void NotePlan(const TrainingSetup& setup, const data::RawRows& test, const Progress& progress);

// Such as "784-300-10 (relu, adamw)".
std::string DescribeNetwork(const TrainingSetup& setup);

}  // namespace neural::workflows
