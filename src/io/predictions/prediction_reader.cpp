#include "neural/io/prediction_reader.h"

#include <algorithm>
#include <utility>

#include "io/predictions/prediction_stream.h"

namespace neural::io {

void ReadPredictions(const std::vector<std::string>& paths, const InputOptions& options,
                     ThreadPool& pool, const Progress& progress,
                     const std::function<void(const PredictionBatch&)>& consume) {
  if (paths.empty()) throw Error("no file of predictions was given.");
  if (std::ranges::count(paths, "-") + (options.labels_file == "-" ? 1 : 0) > 1) {
    throw Error("standard input can be read only once.", "Give the other input as a file.");
  }
  PredictionStream stream(options, pool, progress, consume);
  std::string name;
  for (size_t i = 0; i < paths.size(); ++i) {
    ByteSource source = ByteSource::Open(paths[i], stream.memory());
    name = source.name();
    stream.Read(std::move(source), i, paths.size());
  }
  stream.Finish(paths.size() == 1 ? name : "the input");
}

Predictions ReadAllPredictions(const std::vector<std::string>& paths, const InputOptions& options,
                               ThreadPool& pool, const Progress& progress) {
  Predictions all;
  ReadPredictions(paths, options, pool, progress,
                  [&all](const PredictionBatch& batch) { all.Append(batch); });
  return all;
}

}  // namespace neural::io
