#pragma once

#include <string>

#include "data/raw_rows.h"
#include "neural/core/progress.h"
#include "workflows/training/plan/setup.h"

// What a user should know of their rows before the training starts.
namespace neural::workflows {

// What was read as what, and what is odd about the classes. Call before SetUpTraining, which merges
// rare texts.
void NoteTable(const data::RawTable& table, const Progress& progress);

// Warns of row ids, and of columns that give the label away. For an ensemble, whose ramps would
// learn a row id by heart, it takes those out of the table.
void HandleLeaks(data::RawTable& table, const TrainingOptions& options, const Progress& progress);

// Which rows go where, the network, and held-out rows that have a twin. `test` may have no rows.
void NotePlan(const TrainingSetup& setup, const data::RawRows& test, const Progress& progress);

// Such as "784-300-10 (relu, adamw)".
std::string DescribeNetwork(const TrainingSetup& setup);

}  // namespace neural::workflows
