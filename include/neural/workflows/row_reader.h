#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "neural/io/prediction_reader.h"

namespace neural::workflows {

using BatchConsumer = std::function<void(const PredictionBatch&)>;

// Predictions from anywhere, such as a data frame: reads them as io::ReadPredictions reads files.
using RowReader = std::function<void(const io::InputOptions&, const BatchConsumer&)>;

// `pool` and `progress` must outlive it.
inline RowReader FileReader(std::vector<std::string> paths, ThreadPool& pool,
                            const Progress& progress) {
  return [paths = std::move(paths), &pool, &progress](const io::InputOptions& input,
                                                      const BatchConsumer& consume) {
    io::ReadPredictions(paths, input, pool, progress, consume);
  };
}

}  // namespace neural::workflows
