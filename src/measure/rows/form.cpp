#include "measure/rows/form.h"

#include <fmt/format.h>

#include <utility>

#include "core/label_keys.h"
#include "core/text.h"
#include "neural/core/error.h"

namespace neural::metrics {
namespace {

int32_t PositiveClassOf(const Form& form, const EvaluationOptions& options) {
  const std::vector<std::string>& classes = form.scored_classes;
  if (classes.empty()) {
    throw Error("The class view needs a score for the positive class, and these rows have none.",
                "Leave out --positive and --view: the figures of each class are shown anyway.",
                "positive");
  }
  if (options.positive) {
    const int32_t index = io::FindClassLoosely(classes, *options.positive);
    if (index >= 0) return index;
    throw Error(fmt::format("No class with a score is called {}.", Quoted(*options.positive)),
                fmt::format("Give --positive one of {}.", ListOfNames(classes)), "positive");
  }
  if (form.layout == Layout::kOneScore) return form.scored_class;
  const int32_t one = io::FindClassLoosely(classes, "1");
  if (classes.size() == 2 && one >= 0) return one;
  throw Error("The class view needs a class to measure against the rest.",
              fmt::format("Give --positive one of {}.", ListOfNames(classes)), "positive");
}

}  // namespace

Form Form::Of(const PredictionBatch& batch) {
  const PredictionSchema& schema = *batch.schema;
  Form form = {schema.layout, schema.score_kind, batch.scores.type};
  if (schema.layout == Layout::kScorePerClass) {
    form.scored_classes.assign(schema.classes.begin(),
                               schema.classes.begin() + static_cast<int>(batch.scores.columns));
  } else if (schema.layout == Layout::kOneScore) {
    form.scored_classes = schema.classes;
    form.scored_class = schema.scored_class;
    form.has_answers = schema.score_kind != ScoreKind::kRaw || !batch.predictions.empty();
  }
  form.classes_are_ordered = schema.classes_are_ordered;
  form.has_scores = batch.scores.columns > 0;
  form.has_weights = !batch.weights.empty();
  form.has_slices = !batch.slices.empty();
  form.multilabel = schema.multilabel;
  if (schema.multilabel) {
    form.scored_classes = schema.classes;
    form.has_predicted_tags = !batch.predicted_tags.empty();
    form.has_answers = form.has_predicted_tags || schema.score_kind != ScoreKind::kRaw;
  }
  form.slice_columns = schema.slice_columns;
  return form;
}

void Form::RequireSame(const Form& other) const {
  const auto require = [](bool same, std::string_view what) {
    if (same) return;
    throw Error(fmt::format("These rows differ from the earlier ones in {}.", what),
                "Give all parts of one evaluation in the same form.");
  };
  require(
      layout == other.layout && has_scores == other.has_scores && has_answers == other.has_answers,
      "their layout");
  require(scored_classes == other.scored_classes && scored_class == other.scored_class,
          "the classes that have scores, or their order");
  require(score_kind == other.score_kind, "their kind of score (probability, logit or raw)");
  require(!has_scores || compared_type() == other.compared_type(),
          "their scores' type (float16, float32 or float64)");
  require(has_weights == other.has_weights, "having weights");
  require(has_slices == other.has_slices && slice_columns == other.slice_columns, "their slices");
  require(multilabel == other.multilabel, "having several labels a row");
  require(has_predicted_tags == other.has_predicted_tags, "having predicted tags");
}

void CheckThreshold(double threshold, ScoreKind kind) {
  // A little over 1 is a way to accept nothing; more is a percentage, or a logit.
  if (kind != ScoreKind::kRaw && (threshold <= -1 || threshold >= 2)) {
    throw Error(fmt::format("The threshold {} is not a probability.", threshold),
                "Give thresholds from 0 to 1, also for logits and percentages.");
  }
}

ViewedForm::ViewedForm(Form form, const EvaluationOptions& options) : Form(std::move(form)) {
  for (const double threshold : options.thresholds) {
    if (has_scores) CheckThreshold(threshold, score_kind);
  }
  if (multilabel) {
    if (options.view || options.positive) {
      throw Error("With --multilabel, every tag is measured against the rest.",
                  "Leave out --view and --positive. To measure some tags, name them in --scores.",
                  "view");
    }
    view = View::kClass;
    return;
  }
  const bool names_a_class = options.positive || layout == Layout::kOneScore;
  view = options.view.value_or(names_a_class ? View::kClass : View::kTop1);
  if (view == View::kClass) {
    positive_class = PositiveClassOf(*this, options);
  } else if (layout == Layout::kOneScore && score_kind == ScoreKind::kRaw) {
    throw Error("One raw score gives no confidence in an answer, so it has no top1 view.",
                "Leave out --view, or give probabilities or --logits.", "view");
  }
}

}  // namespace neural::metrics
