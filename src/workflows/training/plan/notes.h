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

// Which rows go where, and the network. `test` may have no rows.
void NotePlan(const TrainingSetup& setup, const data::RawRows& test, const Progress& progress);

// Such as "784-300-10 (relu, adamw)".
std::string DescribeNetwork(const TrainingSetup& setup);

}  // namespace neural::workflows
