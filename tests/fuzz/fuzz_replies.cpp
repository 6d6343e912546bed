// Replies of language models, as records and as JSON text in cells.

#include <string>

#include "entry.h"
#include "neural/metrics/evaluator.h"
#include "predictions/prediction_stream.h"

void neural::fuzz::Parse(std::string_view bytes) {
  // The length picks the flags, so that an input stays a file that eval itself can be given.
  const size_t flags = bytes.size();
  io::InputOptions options;
  if (flags % 2 == 1) options.answer = "kind";
  if (flags % 3 == 1) options.classes = {"card", "card_lost"};
  options.skip_invalid = flags % 5 == 1;
  ThreadPool pool(1);
  metrics::Evaluator evaluator;
  io::PredictionStream stream(options, pool, {}, [&](const PredictionBatch& batch) {
    evaluator.Add(batch, pool);
    for (size_t row = 0; row < batch.rows() && batch.schema->replies; ++row) {
      const std::string& answer = batch.schema->classes[batch.predictions[row]];
      Require(!batch.has_failed(row) || answer == "(no answer)");
    }
  });
  stream.Read(*io::OpenTable(io::ByteSource::OfBytes(bytes), stream.source_options()), "input");
  stream.Finish("input");
}
