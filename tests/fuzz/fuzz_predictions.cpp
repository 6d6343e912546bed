// Predictions as eval reads them: CSV, JSON and NPZ, through the layout rules and into the engine.

#include "entry.h"
#include "neural/metrics/evaluator.h"
#include "neural/report/evaluation.h"
#include "predictions/prediction_stream.h"

void neural::fuzz::Parse(std::string_view bytes) {
  // The length picks the flags, so that an input stays a file that eval itself can be given.
  const size_t flags = bytes.size();
  const io::InputOptions options{
      .score_kind = flags % 4 == 1 ? ScoreKind::kLogit : ScoreKind::kProbability,
      .open_set = flags % 3 == 1,
      .skip_invalid = flags % 5 == 1,
      .multilabel = flags % 7 < 2};
  ThreadPool pool(1);
  metrics::Evaluator evaluator;
  io::PredictionStream stream(options, pool, {},
                              [&](const PredictionBatch& batch) { evaluator.Add(batch, pool); });
  stream.Read(*io::OpenTable(io::ByteSource::OfBytes(bytes), stream.source_options()), "input");
  stream.Finish("input");
  Require(report::ToText(evaluator.Compute(pool)).find('\x1b') == std::string::npos);
}
