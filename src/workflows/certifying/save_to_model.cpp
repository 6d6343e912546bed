#include "workflows/certifying/save_to_model.h"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

#include "core/stored_errors.h"
#include "core/text.h"
#include "data/fingerprint.h"
#include "model/model_policy.h"
#include "neural/formats/model_file.h"

namespace neural::workflows {
namespace {

nn::Classifier LoadIfAtRest(const std::string& path, const OpenFolder& folder) {
  if (!folder.TryLock()) {
    throw Error(fmt::format("{}: a run is training into this folder.", Printable(path)),
                "Wait until it has finished, and certify on its new holdout.");
  }
  return formats::LoadModel(path);
}

}  // namespace

void ChosenOn::Add(const PredictionBatch& batch) {
  if (batch.rows() == 0) return;
  schema = *batch.schema;
  rows += static_cast<int64_t>(batch.rows());
  if (schema.layout != Layout::kScorePerClass) return;
  Predictions copy;
  copy.Append({.schema = batch.schema, .labels = batch.labels, .scores = batch.scores});
  fingerprint += data::Fingerprint(copy);
}

ModelToUpdate::ModelToUpdate(std::string path)
    : path_(std::move(path)),
      folder_(std::filesystem::weakly_canonical(std::filesystem::absolute(path_)).parent_path()),
      model_(LoadIfAtRest(path_, folder_)) {}

void ModelToUpdate::RequireOwnRows(const ChosenOn& rows) const {
  const nn::Origin& origin = model_.origin();
  const auto are = [&rows](int64_t count, uint64_t fingerprint) {
    return rows.rows == count && rows.fingerprint == fingerprint;
  };
  if (are(origin.holdout_rows, origin.holdout_fingerprint) ||
      are(origin.test_rows, origin.test_fingerprint) ||
      are(origin.holdout_rows + origin.test_rows,
          origin.holdout_fingerprint + origin.test_fingerprint)) {
    return;
  }
  throw Error(
      fmt::format(
          "These rows are not the holdout or the test set of {}. A threshold that is chosen "
          "on rows that the model has learnt does not hold on new ones.",
          Printable(path_)),
      "Give the run's holdout.csv. If these are this model's predictions on rows that played no "
      "part in training, add --fresh.",
      "fresh");
}

void ModelToUpdate::Take(policy::Policy& policy, const ChosenOn& rows) {
  policy.provenance.model = formats::ModelFingerprint(model_);
  NamingFile(path_, "", [&] {
    model_.set_policy(policy);
    // A policy on confidences lists no classes, so check those of the rows instead.
    if (rows.schema.layout == Layout::kConfidence) {
      nn::CheckClassesOfModel(rows.schema.classes, false, model_.classes());
    }
  });
}

void ModelToUpdate::Save() const { formats::SaveModel(model_, path_); }

}  // namespace neural::workflows
