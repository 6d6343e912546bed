#include "neural/io/prediction_reader.h"

#include "neural/core/error.h"
#include "predictions/prediction_stream.h"

namespace neural::io {

void ReadPredictions(const std::vector<std::string>& paths, const InputOptions& options,
                     ThreadPool& pool, const Progress& progress,
                     const std::function<void(const PredictionBatch&)>& consume) {
  if (paths.empty()) throw Error("no file of predictions was given.");
  PredictionStream stream(options, pool, progress, consume);
  stream.Read(paths);
  stream.Finish(NameOfInput(paths));
}

}  // namespace neural::io
