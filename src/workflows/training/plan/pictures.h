#pragma once

#include <optional>
#include <string>

#include "data/raw_rows.h"
#include "neural/workflows/train.h"

// What is particular to training on pictures.
namespace neural::workflows {

// Whether some option makes sense only for pictures.
bool AsksForPictures(const TrainingOptions& options);

// Throws Error for a --size out of range.
void CheckPictureSize(const TrainingOptions& options);

// Where the options need pictures, makes the table's rows such, or throws Error with the remedy.
void SettlePictures(data::RawTable& table, const TrainingOptions& options);

// Chooses the network and the recipe of --model cnn for `rows` of the table's rows.
void FillCnnDefaults(TrainingOptions& options, const data::RawTable& table, size_t rows);

// Whether mirroring is the default where it does no harm: for a cnn on colour pictures.
bool IsWorthMirroring(const data::RawTable& table, const TrainingOptions& options);

// These two take options that have their defaults. The second is for the screen, and may be empty.
std::optional<data::Augmentation> AugmentationOf(const TrainingOptions& options);
std::string DescribeAugmentation(const TrainingOptions& options);

}  // namespace neural::workflows
