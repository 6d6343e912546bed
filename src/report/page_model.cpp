#include "report/page_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "report/curve_sample.h"
#include "report/file_names.h"
#include "report/score_axis.h"
#include "report/stops.h"

namespace neural::report {
namespace {

constexpr size_t kMostClassesInMatrix = 20;
constexpr size_t kWorstPairs = 100;

// The classes' curves share this many points, within these limits for each.
constexpr size_t kClassCurvePoints = 200'000;
constexpr size_t kLeastPointsOfClass = 16;
constexpr size_t kMostPointsOfClass = 400;

// Thresholds are text: the page shows those very digits, and JSON has no infinity.
Json StopsJson(const Stops& stops) {
  Json columns;
  for (const char* key : {"threshold", "tp", "fp", "tn", "fn"}) columns[key] = Json::array();
  for (const auto& [threshold, outcomes] : stops.outcomes) {
    columns["threshold"].push_back(fmt::format("{}", threshold));
    columns["tp"].push_back(outcomes.true_positives);
    columns["fp"].push_back(outcomes.false_positives);
    columns["tn"].push_back(outcomes.true_negatives);
    columns["fn"].push_back(outcomes.false_negatives);
  }
  return columns;
}

Json TargetsJson(const Stops& stops) {
  const auto index_of = [&](std::optional<double> threshold) {
    if (!threshold) return Json();
    return Json(std::distance(stops.outcomes.begin(), stops.outcomes.find(*threshold)));
  };
  Json targets = Json::array();
  for (const PrecisionStops& target : stops.targets) {
    targets.push_back({{"precision", target.precision},
                       {"observed", index_of(target.observed)},
                       {"certified", index_of(target.certified)},
                       {"minimum_rows", target.minimum_rows.value_or(0)}});
  }
  return targets;
}

void AddThresholdControl(const metrics::Evaluation& evaluation, std::span<const double> precisions,
                         Json& model) {
  const metrics::Curve curve = evaluation.ViewCurve();
  if (curve.size() == 0) {
    model["stops"] = StopsJson({});
    return;
  }
  const ScoreAxis axis = ScoreAxis::For(curve, evaluation.score_kind);
  const Stops stops = ChooseStops(evaluation, curve, axis, precisions);
  const size_t bins = evaluation.rows < 2000 ? 20 : 40;
  const ScoreHistogram histogram = CountAlong(axis, bins, curve, evaluation.score_type);
  model["stops"] = StopsJson(stops);
  model["targets"] = TargetsJson(stops);
  model["axis"] = {{"stretched", axis.stretched}, {"lower", axis.lower}, {"upper", axis.upper}};
  model["histogram"] = {{"positives", histogram.positives}, {"negatives", histogram.negatives}};
}

Json ClassCurvesJson(const metrics::Evaluation& evaluation) {
  const size_t classes = evaluation.per_class.size();
  const auto short_form = [](double share) { return std::round(share * 1e5) / 1e5; };
  Json curves = Json::array();
  for (size_t index = 0; index < classes; ++index) {
    const size_t most =
        std::clamp(kClassCurvePoints / classes, kLeastPointsOfClass, kMostPointsOfClass);
    std::vector<double> recall;
    std::vector<double> precision;
    for (const auto& point : SamplePrecisionRecall(evaluation.ClassCurve(index), most)) {
      recall.push_back(short_form(point.recall));
      precision.push_back(short_form(point.precision));
    }
    curves.push_back({{"recall", recall}, {"precision", precision}});
  }
  return curves;
}

// Cells are [label, predicted, rows], the fullest first: all that are not 0, or of many classes
// the worst mistakes.
Json ConfusionCellsJson(const metrics::Evaluation& evaluation) {
  if (evaluation.confusion.empty()) return nullptr;
  const bool whole = evaluation.classes.size() <= kMostClassesInMatrix;
  std::vector<metrics::ConfusionCell> cells = evaluation.confusion;
  std::ranges::stable_sort(cells, std::greater(), &metrics::ConfusionCell::rows);
  if (!whole) {
    std::erase_if(cells, [](const auto& cell) { return cell.label == cell.prediction; });
    cells.resize(std::min(cells.size(), kWorstPairs));
  }
  Json list = Json::array();
  for (const auto& [label, predicted, rows] : cells) list.push_back({label, predicted, rows});
  return {{"whole", whole}, {"cells", list}};
}

Json EvaluationJsonWithoutFolders(const metrics::Evaluation& evaluation) {
  Json figures = EvaluationJson(evaluation);
  std::vector<std::string> files;
  files.reserve(evaluation.mistakes.size());
  for (const metrics::Mistake& mistake : evaluation.mistakes) files.push_back(mistake.source);
  files = WithoutCommonFolder(std::move(files));
  for (size_t i = 0; i < figures["mistakes"].size(); ++i) {
    if (!files[i].empty()) figures["mistakes"][i]["file"] = files[i];
  }
  return figures;
}

}  // namespace

Json PageModelJson(const metrics::Evaluation& evaluation, std::span<const double> precisions) {
  Json model = {{"evaluation", EvaluationJsonWithoutFolders(evaluation)},
                {"raw", evaluation.score_kind == ScoreKind::kRaw},
                {"weighted", evaluation.weighted_rows},
                {"bounded", evaluation.bounded},
                {"class_curves", ClassCurvesJson(evaluation)},
                {"confusion", ConfusionCellsJson(evaluation)}};
  model["evaluation"].erase("confusion_matrix");  // It grows with the square of the classes.
  AddThresholdControl(evaluation, precisions, model);
  return model;
}

}  // namespace neural::report
