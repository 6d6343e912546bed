#pragma once

#include <functional>
#include <string>
#include <vector>

#include "neural/core/predictions.h"
#include "neural/core/progress.h"
#include "neural/core/thread_pool.h"
#include "neural/io/input_options.h"

namespace neural::io {

// Reads the files, folders of them, or standard input for "-", as one stream of rows, and hands
// them to `consume` in order and on the calling thread. A batch is valid during that call alone;
// its classes and slice names begin with those of the batch before. Bad input is an Error that
// names the file, the line, the cause and the remedy.
void ReadPredictions(const std::vector<std::string>& paths, const InputOptions& options,
                     ThreadPool& pool, const Progress& progress,
                     const std::function<void(const PredictionBatch&)>& consume);

}  // namespace neural::io
