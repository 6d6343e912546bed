#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "data/raw_rows.h"
#include "encoders/pretrained.h"
#include "neural/core/progress.h"
#include "neural/workflows/train.h"

// The plan of a run with a pretrained encoder.
namespace neural::workflows {

// Null without --encoder. Throws Error where the rows or the options do not suit it. Pictures in an
// array become images, and the model of any pictures becomes a perceptron on their embeddings.
std::shared_ptr<const encoders::Pretrained> OpenEncoderOfRun(data::RawTable& table,
                                                             TrainingOptions& options,
                                                             const Progress& progress);

// Says what an encoder would do for a few picture files that have none.
void SuggestEncoder(const data::RawTable& table, const TrainingOptions& options,
                    const Progress& progress);

// For the perceptron on pictures' embeddings, on `rows` rows that do not count the holdout.
void FillPictureHeadDefaults(TrainingOptions& options, size_t rows);

// For the encoder's part of a message, as in "the embeddings of all-MiniLM-L6-v2".
std::string DescribeEmbeddings(const data::Encoder& encoder);

// The rows as a network takes them: their `embeddings`, and then any dense features.
data::Dataset DatasetOfEmbeddings(Tensor embeddings, const data::RawRows& rows,
                                  const data::Encoder& encoder, size_t classes);

}  // namespace neural::workflows
