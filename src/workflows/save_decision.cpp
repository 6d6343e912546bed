#include "workflows/save_decision.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/text.h"
#include "data/fingerprint.h"
#include "neural/core/error.h"
#include "neural/formats/model_file.h"

namespace neural::workflows {
namespace {

// Predictions without a score a class need not show every class, but must show no other.
void CheckClassesOfModel(const Predictions& predictions, const nn::Classifier& model,
                         const std::string& model_path) {
  const PredictionSchema& schema = predictions.schema;
  if (schema.layout == Layout::kCorrectness) return;
  std::vector<std::string> scored = schema.classes;
  if (schema.layout == Layout::kScorePerClass) scored.resize(predictions.score_columns);
  if (schema.layout == Layout::kOneScore && schema.pools_other_classes) {
    scored = {schema.classes[schema.scored_class]};
  }
  const std::set<std::string> theirs(scored.begin(), scored.end());
  const std::set<std::string> ours(model.classes().begin(), model.classes().end());
  if (schema.layout == Layout::kScorePerClass ? theirs == ours
                                              : std::ranges::includes(ours, theirs)) {
    return;
  }
  throw Error(fmt::format("{}: the model's classes are {}, but those of the predictions are {}.",
                          Printable(model_path), ListOfNames(model.classes()), ListOfNames(scored)),
              "Choose the threshold on this model's own predictions, such as its holdout.csv.");
}

bool IsHoldoutOf(const nn::Origin& origin, const Predictions& predictions) {
  return predictions.schema.layout == Layout::kScorePerClass &&
         predictions.score_type == ScoreType::kFloat64 &&
         std::ssize(predictions.labels) == origin.holdout_rows &&
         data::Fingerprint(predictions) == origin.holdout_fingerprint;
}

}  // namespace

void SaveDecision(const std::string& model_path, const nn::Decision& decision,
                  const Predictions& chosen_on, const Progress& progress) {
  nn::Classifier model = formats::LoadModel(model_path);
  if (chosen_on.schema.score_kind == ScoreKind::kRaw) {
    throw Error("A model applies its threshold to probabilities, and this one is on raw scores.",
                "Choose it on the model's holdout.csv, without --raw.");
  }
  CheckClassesOfModel(chosen_on, model, model_path);
  if (chosen_on.schema.layout == Layout::kOneScore && !decision.positive &&
      model.classes().size() > 2) {
    throw Error(
        "One class's score does not give the highest score of a model with more than two classes.",
        "Leave out --view, or choose the threshold on the model's holdout.csv.");
  }
  model.set_decision(decision);
  formats::SaveModel(model, model_path);
  if (IsHoldoutOf(model.origin(), chosen_on)) return;
  progress.Note(fmt::format(
      "Warning: these rows are not the holdout of {}{}.\n"
      "The threshold holds only if they are this model's predictions on rows that did not shape "
      "it.",
      Printable(model_path), model.origin().holdout_rows == 0 ? ", which has none" : ""));
}

}  // namespace neural::workflows
