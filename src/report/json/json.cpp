#include "report/json/json.h"

#include <algorithm>
#include <cmath>

#include "core/score_type.h"
#include "core/text.h"
#include "neural/report/evaluation.h"
#include "report/json/gaps.h"
#include "report/words/number_text.h"

namespace neural::report {
namespace {

using metrics::Evaluation;

// Beyond this the matrix would be millions of zeros.
constexpr size_t kMostMatrixClasses = 2000;

Json ThresholdsJson(const std::vector<metrics::ThresholdFigures>& thresholds, bool weighted) {
  if (thresholds.empty()) return nullptr;
  Json list = Json::array();
  for (const auto& figures : thresholds) list.push_back(ThresholdJson(figures, weighted));
  return list;
}

void AddClassFigures(const Evaluation& evaluation, const metrics::ClassFigures& figures,
                     Json& object) {
  object["support"] = RowsJson(figures.support, evaluation.weighted_rows);
  object["precision"] = figures.precision;
  object["recall"] = figures.recall;
  object["f1"] = figures.f1;
  object["average_precision"] = figures.average_precision;
  object["roc_auc"] = figures.roc_auc;
  if (!evaluation.bounded) return;
  object["average_precision_bounds"] = IntervalJson(figures.average_precision_bounds);
  object["roc_auc_bounds"] = IntervalJson(figures.roc_auc_bounds);
}

void AddClassesJson(const Evaluation& evaluation, bool with_lists, Json& object) {
  for (const char* key : {"per_class", "macro", "weighted", "confusion_matrix"}) object[key] = {};
  const size_t classes = evaluation.classes.size();
  if (classes == 0) return;
  AddClassFigures(evaluation, evaluation.macro, object["macro"]);
  AddClassFigures(evaluation, evaluation.weighted, object["weighted"]);
  if (!with_lists) return;
  for (size_t i = 0; i < classes; ++i) object["per_class"].push_back(ClassJson(evaluation, i));
  if (evaluation.confusion.empty() || classes > kMostMatrixClasses) return;
  Json matrix(classes, Json(classes, RowsJson(0, evaluation.weighted_rows)));
  for (const metrics::ConfusionCell& cell : evaluation.confusion) {
    matrix[cell.label][cell.prediction] = RowsJson(cell.rows, evaluation.weighted_rows);
  }
  object["confusion_matrix"] = std::move(matrix);
}

Json CalibrationJson(const Evaluation& evaluation) {
  Json list;
  for (const metrics::CalibrationBin& bin : evaluation.calibration) {
    list.push_back({{"lower", bin.lower},
                    {"upper", bin.upper},
                    {"rows", RowsJson(bin.rows, evaluation.weighted_rows)},
                    {"confidence", bin.confidence},
                    {"accuracy", bin.accuracy}});
  }
  return list;
}

void AddMultilabelJson(const Evaluation& evaluation, Json& object) {
  object["multilabel"] = true;
  AddClassFigures(evaluation, evaluation.multilabel->micro, object["micro"]);
  object["subset_accuracy"] = evaluation.multilabel->subset_accuracy;
  object["hamming_loss"] = evaluation.multilabel->hamming_loss;
}

Json MistakesJson(const Evaluation& evaluation) {
  if (!evaluation.has_scores()) return nullptr;
  const auto name = [&](int32_t index) {
    return index < 0 ? Json() : Json(evaluation.classes[index]);
  };
  Json list = Json::array();
  for (const metrics::Mistake& mistake : evaluation.mistakes) {
    list.push_back({{"file", mistake.source.empty() ? Json() : Json(mistake.source)},
                    {"line", mistake.line},
                    {"label", name(mistake.label)},
                    {"prediction", name(mistake.prediction)},
                    {"confidence", FewestDigits(evaluation.score_type, mistake.confidence)}});
    if (!mistake.id.empty()) list.back()["id"] = mistake.id;
  }
  return list;
}

std::string DumpOnOneLine(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// As dump(2) would, but a list of plain values stays on one line, so that a matrix looks like one.
void DumpIndented(const Json& value, size_t depth, std::string& text) {
  if (value.empty() || value.is_primitive() ||
      (value.is_array() && std::ranges::all_of(value, &Json::is_primitive))) {
    text += DumpOnOneLine(value);
    return;
  }
  text += value.is_array() ? '[' : '{';
  for (auto item = value.begin(); item != value.end(); ++item) {
    text += item == value.begin() ? "\n" : ",\n";
    text.append(2 * (depth + 1), ' ');
    if (value.is_object()) text += DumpOnOneLine(item.key()) + ": ";
    DumpIndented(*item, depth + 1, text);
  }
  text += '\n';
  text.append(2 * depth, ' ');
  text += value.is_array() ? ']' : '}';
}

}  // namespace

const char* ViewName(metrics::View view) { return view == metrics::View::kTop1 ? "top1" : "class"; }

Json RowsJson(double rows, bool weighted) {
  return weighted ? Json(rows) : Json(std::llround(rows));
}

Json IntervalJson(const metrics::Interval& interval) {
  return std::isnan(interval.lower) ? Json() : Json::array({interval.lower, interval.upper});
}

void AddOutcomes(const metrics::WeightedOutcomes& outcomes, bool weighted, Json& object) {
  object["tp"] = RowsJson(outcomes.true_positives, weighted);
  object["fp"] = RowsJson(outcomes.false_positives, weighted);
  object["tn"] = RowsJson(outcomes.true_negatives, weighted);
  object["fn"] = RowsJson(outcomes.false_negatives, weighted);
  object["precision"] = outcomes.precision();
  object["recall"] = outcomes.recall();
  object["f1"] = outcomes.f1();
  object["coverage"] = outcomes.coverage();
  object["decision_accuracy"] = outcomes.decision_accuracy();
}

Json ThresholdJson(const metrics::ThresholdFigures& figures, bool weighted) {
  Json object = {{"threshold", figures.threshold}};
  AddOutcomes(figures.outcomes, weighted, object);
  object["precision_interval"] = IntervalJson(figures.precision_interval);
  object["recall_interval"] = IntervalJson(figures.recall_interval);
  return object;
}

Json ClassJson(const Evaluation& evaluation, size_t index) {
  Json object = {{"class", evaluation.classes[index]}};
  AddClassFigures(evaluation, evaluation.per_class[index], object);
  if (evaluation.multilabel) {
    object["thresholds"] =
        ThresholdsJson(evaluation.by_class[index].thresholds, evaluation.weighted_rows);
  }
  return object;
}

Json SliceJson(const Evaluation& evaluation, const metrics::Slice& slice) {
  return {{"slice", slice.name},
          {"rows", slice.rows},
          {AccuracyKey(evaluation), slice.accuracy},
          {"average_precision", slice.areas.average_precision},
          {"roc_auc", slice.areas.roc_auc},
          {"thresholds", ThresholdsJson(slice.thresholds, evaluation.weighted_rows)}};
}

Json EvaluationJson(const Evaluation& evaluation, bool with_lists) {
  Json object = {{"format_version", kJsonFormatVersion}};
  if (evaluation.multilabel) AddMultilabelJson(evaluation, object);
  object["rows"] = evaluation.rows;
  object["skipped_rows"] = evaluation.skipped_rows;
  if (const auto& replies = evaluation.output.replies) {
    const metrics::FailureCounts& failures = evaluation.failures;
    object["replies"] = {{"model", replies->model.empty() ? Json() : Json(replies->model)},
                         {"failed", failures.failed},
                         {"refused", failures.refused},
                         {"cut_off", failures.cut_off},
                         {"off_list", failures.off_list}};
  }
  object["classes"] = evaluation.classes.empty() || !with_lists ? Json() : Json(evaluation.classes);
  object["view"] = ViewName(evaluation.view);
  object["positive"] = evaluation.positive ? Json(*evaluation.positive) : Json();
  object["accuracy"] = evaluation.accuracy;
  object["baseline_accuracy"] = evaluation.baseline_accuracy;
  object["balanced_accuracy"] = evaluation.balanced_accuracy;
  object["mcc"] = evaluation.mcc;
  object["top_k"] = nullptr;
  for (const auto& [k, share] : evaluation.top_k) object["top_k"][std::to_string(k)] = share;
  object["average_precision"] = evaluation.areas.average_precision;
  object["roc_auc"] = evaluation.areas.roc_auc;
  if (evaluation.bounded) {
    object["average_precision_bounds"] = IntervalJson(evaluation.average_precision_bounds);
    object["roc_auc_bounds"] = IntervalJson(evaluation.roc_auc_bounds);
  }
  object["aurc"] = evaluation.aurc;
  object["augrc"] = evaluation.augrc;
  object["ece"] = evaluation.ece;
  object["brier"] = evaluation.brier;
  object["log_loss"] = evaluation.log_loss;
  object["thresholds"] = ThresholdsJson(evaluation.thresholds, evaluation.weighted_rows);
  AddClassesJson(evaluation, with_lists, object);
  object["calibration"] = CalibrationJson(evaluation);
  object["slices"] = nullptr;
  object["gaps"] = nullptr;
  if (with_lists) {
    for (const auto& slice : evaluation.slices)
      object["slices"].push_back(SliceJson(evaluation, slice));
    object["gaps"] = GapsJson(evaluation);
  }
  object["mistakes"] = MistakesJson(evaluation);
  object["warnings"] = evaluation.warnings;
  return object;
}

void AbridgeTexts(Json& value) {
  if (value.is_string()) value = Abridged(value.get_ref<const std::string&>());
  if (value.is_primitive()) return;
  for (Json& item : value) AbridgeTexts(item);
}

std::string Dump(const Json& document) {
  std::string text;
  DumpIndented(document, 0, text);
  return PrintableJson(text) + '\n';
}

std::string ToJson(const Evaluation& evaluation) { return Dump(EvaluationJson(evaluation)); }

}  // namespace neural::report
