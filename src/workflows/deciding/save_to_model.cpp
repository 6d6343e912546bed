#include "workflows/deciding/save_to_model.h"

#include <fmt/format.h>

#include "core/stored_errors.h"
#include "core/text.h"
#include "data/fingerprint.h"
#include "neural/formats/model_file.h"
#include "model/model_policy.h"

namespace neural::workflows {

void ChosenOn::Add(const PredictionBatch& batch) {
  schema = *batch.schema;
  rows += static_cast<int64_t>(batch.rows());
  if (schema.layout != Layout::kScorePerClass || batch.scores.type != ScoreType::kFloat64) return;
  Predictions copy;
  copy.Append(batch);
  fingerprint += data::Fingerprint(copy);
}

void SaveToModel(const std::string& model_path, const policy::Policy& policy, const ChosenOn& rows,
                 const Progress& progress) {
  nn::Classifier model = formats::LoadModel(model_path);
  NamingFile(model_path, "", [&] {
    model.set_policy(policy);
    // A policy on confidences lists no classes, so check those of the rows instead.
    if (rows.schema.layout == Layout::kConfidence) {
      nn::CheckClassesOfModel(rows.schema.classes, false, model.classes());
    }
  });
  formats::SaveModel(model, model_path);
  const nn::Origin& origin = model.origin();
  if (rows.rows == origin.holdout_rows && rows.fingerprint == origin.holdout_fingerprint) return;
  progress.Note(fmt::format(
      "Warning: these rows are not the holdout of {}{}.\n"
      "The threshold holds only if they are this model's predictions on rows that did not shape "
      "it.",
      Printable(model_path), origin.holdout_rows == 0 ? ", which has none" : ""));
}

}  // namespace neural::workflows
