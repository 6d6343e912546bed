#pragma once

#include <memory>

#include "workflows/training/learners/learner.h"

namespace neural::workflows {

// Whether a text model has enough other columns, and validation rows to judge their worth.
bool WantsTableMember(const TrainingSetup& setup);

// The member of a text model that reads only the other columns: the ensemble that the table would
// get without its texts. With it, a column of idle remarks does a table no harm.
//
// It is trained to its end when it is first needed. A resumed run trains it again, to the same
// bits.
std::unique_ptr<Learner> MakeTableMember(const TrainingSetup& setup, ThreadPool& pool);

}  // namespace neural::workflows
