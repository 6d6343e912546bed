#include "report/page/page_model.h"

#include <string>
#include <utility>
#include <vector>

#include "core/score_type.h"
#include "measure/tally/class_averages.h"
#include "report/curves/curve_sample.h"
#include "report/page/score_axis.h"
#include "report/page/stops.h"
#include "report/slices/selection.h"
#include "report/words/file_names.h"

namespace neural::report {
namespace {

constexpr size_t kReliabilityPoints = 12;
constexpr size_t kMostListedMistakes = 200;

// [what the model says, what is so, rows]
Json ReliabilityPoint(double claimed, double found, double rows) {
  return {WithDigits(claimed, 6), WithDigits(found, 6), WithDigits(rows, 10)};
}

// Of the score that the threshold meets. Where a class is rare, bins of equal width would put all
// rows in the first, so these hold about equal shares of the rows and of the positives.
Json ReliabilityOfScore(const metrics::Curve& curve) {
  const auto ends = SpreadPoints(curve.size(), kReliabilityPoints + 1, [&](size_t point) {
    return curve.At(point).coverage() + (curve.positives() > 0 ? 2 * curve.At(point).recall() : 0);
  });
  Json points = Json::array();
  metrics::WeightedOutcomes before;
  size_t next = 0;
  for (size_t bin = ends.size() > 1 ? 1 : 0; bin < ends.size(); ++bin) {
    double scores = 0;
    for (double above = before.accepted(); next <= ends[bin]; ++next) {
      const double accepted = curve.At(next).accepted();
      scores += curve.thresholds[next] * (accepted - std::exchange(above, accepted));
    }
    const metrics::WeightedOutcomes after = curve.At(ends[bin]);
    const double rows = after.accepted() - before.accepted();
    points.push_back(ReliabilityPoint(scores / rows,
                                      (after.true_positives - before.true_positives) / rows, rows));
    before = after;
  }
  return points;
}

Json ReliabilityJson(const metrics::Evaluation& evaluation, const metrics::Curve& curve) {
  if (evaluation.score_kind == ScoreKind::kRaw) return nullptr;
  if (evaluation.view == metrics::View::kClass) return ReliabilityOfScore(curve);
  Json points = Json::array();
  for (const metrics::CalibrationBin& bin : evaluation.calibration) {
    if (bin.rows > 0) points.push_back(ReliabilityPoint(bin.confidence, bin.accuracy, bin.rows));
  }
  return points;
}

Json EvaluationJsonWithoutFolders(const metrics::Evaluation& evaluation) {
  Json figures = EvaluationJson(evaluation, false);
  figures.erase("thresholds");
  figures.erase("calibration");
  std::vector<std::string> files;
  files.reserve(evaluation.mistakes.size());
  for (const metrics::Mistake& mistake : evaluation.mistakes) files.push_back(mistake.source);
  files = WithoutCommonFolder(std::move(files));
  for (size_t i = 0; i < figures["mistakes"].size(); ++i) {
    if (!files[i].empty()) figures["mistakes"][i]["file"] = files[i];
  }
  Json& mistakes = figures["mistakes"];
  if (mistakes.size() > kMostListedMistakes) {
    mistakes.erase(mistakes.begin() + kMostListedMistakes, mistakes.end());
  }
  AbridgeTexts(mistakes);
  AbridgeTexts(figures["positive"]);
  return figures;
}

}  // namespace

Json PageModelJson(const metrics::Evaluation& evaluation, const metrics::Curve& curve,
                   std::span<const double> precisions, const ListedParts& listed) {
  Json model = {{"evaluation", EvaluationJsonWithoutFolders(evaluation)},
                {"raw", evaluation.score_kind == ScoreKind::kRaw},
                {"weighted", evaluation.weighted_rows},
                {"related", evaluation.has_related_rows},
                {"unanswered", metrics::CountFailures(evaluation)},
                {"real_classes", metrics::CountRealClasses(evaluation)},
                {"bounded", evaluation.bounded}};
  if (const std::optional<size_t> rarer = RarerOfTwoClasses(evaluation)) {
    model["rarer_class"] = ClassJson(evaluation, *rarer);
    AbridgeTexts(model["rarer_class"]);
  }
  if (curve.size() == 0) {
    AddParts(evaluation, listed, nullptr, model);
    return model;
  }
  const ScoreAxis axis = ScoreAxis::For(curve, evaluation.score_kind);
  const Stops stops(evaluation, curve, axis, precisions);
  const size_t bins = evaluation.rows < 2000 ? 20 : 40;
  const ScoreHistogram histogram = CountAlong(axis, bins, curve, evaluation.score_type);
  stops.AddTo(model);
  model["axis"] = {{"stretched", axis.stretched}, {"lower", axis.lower}, {"upper", axis.upper}};
  model["histogram"] = {{"positives", histogram.positives}, {"negatives", histogram.negatives}};
  model["reliability"] = ReliabilityJson(evaluation, curve);
  AddParts(evaluation, listed, &stops, model);
  return model;
}

}  // namespace neural::report
