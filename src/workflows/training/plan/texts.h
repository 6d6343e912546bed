#pragma once

#include <cstddef>

#include "data/raw_rows.h"
#include "neural/core/progress.h"
#include "neural/workflows/train.h"

// The plan of a run on a table with free text.
namespace neural::workflows {

bool HasFreeText(const data::RawTable& table);

// Once the model is known. Another model than the text model reads free text as categories, with a
// warning. Throws Error where --text or an option does not suit the model.
void SettleTexts(data::RawTable& table, const TrainingFiles& files, const TrainingOptions& options,
                 const Progress& progress);

void FillTextDefaults(TrainingOptions& options, size_t rows);

}  // namespace neural::workflows
