#pragma once

#include <optional>
#include <string>

#include "data/raw_rows.h"
#include "neural/workflows/train.h"

// What is particular to training on pictures.
namespace neural::workflows {

// Throws Error for a --size out of range.
void CheckPictureSize(const TrainingOptions& options);

// Where the options need pictures, makes the table's rows such, or throws Error with the remedy.
void SettlePictures(data::RawTable& table, const TrainingOptions& options);

// Chooses the network and the recipe of --model cnn for `rows` of the table's rows.
void FillCnnDefaults(TrainingOptions& options, const data::RawTable& table, size_t rows);

// These two take options that have their defaults. The second is for the screen, and may be empty.
std::optional<data::Augmentation> AugmentationOf(const TrainingOptions& options);
std::string DescribeAugmentation(const TrainingOptions& options);

}  // namespace neural::workflows
