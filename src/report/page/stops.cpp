#include "report/page/stops.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <ranges>

#include "core/score_type.h"
#include "measure/evaluation/fitted_thresholds.h"
#include "report/curves/curve_sample.h"
#include "report/words/round_threshold.h"

namespace neural::report {
namespace {

constexpr size_t kSpreadStops = 2000;

// Steps are short wherever anything moves fast: either kind of row, or the score on its axis. So
// they are fine both where scores pile up and where they are rare.
std::vector<size_t> SpreadAlong(const metrics::Curve& curve, const ScoreAxis& axis, size_t most) {
  const auto share = [](double part, double whole) { return whole > 0 ? part / whole : 0; };
  return SpreadPoints(curve.size(), most, [&](size_t point) {
    return share(curve.true_positives[point], curve.positives()) +
           share(curve.false_positives[point], curve.negatives()) -
           axis.ShareOf(curve.thresholds[point]);
  });
}

}  // namespace

Stops::Stops(const metrics::Evaluation& evaluation, const metrics::Curve& curve,
             const ScoreAxis& axis, std::span<const double> precisions)
    : evaluation_(evaluation),
      curve_(curve),
      fitted_(metrics::FittedThresholds(evaluation)),
      to_look_up_(GuaranteesToLookUp(evaluation, curve)) {
  for (const double precision : precisions) {
    headline_.push_back(MeetTarget(evaluation, curve, metrics::Goal::kPrecision, precision));
  }
  if (evaluation.positive && curve.positives() > 0) {
    for (const double recall : {0.5, 0.8, 0.95}) {
      headline_.push_back(MeetTarget(evaluation, curve, metrics::Goal::kRecall, recall));
    }
  }
  for (const TargetPoints& target : headline_) AddPoint(target.observed);
  for (const auto* targets : {&headline_, &to_look_up_}) {
    for (const TargetPoints& target : *targets) AddPoint(target.guaranteed);
  }
  for (const size_t point : SpreadAlong(curve, axis, kSpreadStops - outcomes_.size()))
    AddPoint(point);
  for (const double threshold : fitted_) outcomes_[threshold] = evaluation.At(threshold).outcomes;
  for (size_t i = 0; i < std::min(evaluation.thresholds.size(), kMostNamedStops); ++i) {
    const metrics::ThresholdFigures& named = evaluation.thresholds[i];
    // Default thresholds that lie beyond all scores would be a dead stretch of the slider.
    if (fitted_.empty() || named.outcomes.accepted() > 0)
      outcomes_[named.threshold] = named.outcomes;
  }
  start_ = ChooseStart();
}

double Stops::ThresholdOf(size_t point) const {
  // Below a point of a bounded curve lie the scores of the next bin, which it does not list.
  return evaluation_.bounded ? ShortestEquivalent(evaluation_.score_type, curve_.thresholds[point])
                             : RoundestThreshold(curve_, point, evaluation_.score_type);
}

void Stops::AddPoint(std::optional<size_t> point) {
  if (point) outcomes_[ThresholdOf(*point)] = curve_.At(*point);
}

// At 0.5 where that is of use. Else, to find a class, a round threshold with about the best F1; and
// for answers, the one that accepts half of them.
double Stops::ChooseStart() const {
  const auto merit = [this](const metrics::WeightedOutcomes& at) {
    if (evaluation_.view == metrics::View::kTop1) return std::min(at.coverage(), 1 - at.coverage());
    return at.true_positives > 0 ? at.f1() : 0;
  };
  const auto best =
      std::ranges::max_element(outcomes_, {}, [&](const auto& stop) { return merit(stop.second); });
  const auto half = outcomes_.find(0.5);
  if (half != outcomes_.end() && evaluation_.score_kind != ScoreKind::kRaw &&
      (evaluation_.view == metrics::View::kTop1
           ? half->second.coverage() >= 0.1
           : merit(half->second) >= 0.9 * merit(best->second))) {
    return 0.5;
  }
  const auto digits = [](double threshold) { return fmt::formatted_size("{}", threshold); };
  double start = best->first;
  for (const auto& [threshold, at] : outcomes_) {
    if (merit(at) >= 0.97 * merit(best->second) && digits(threshold) < digits(start))
      start = threshold;
  }
  return start;
}

std::vector<double> Stops::Thresholds() const {
  std::vector<double> falling;
  falling.reserve(outcomes_.size());
  for (const auto& stop : std::views::reverse(outcomes_)) falling.push_back(stop.first);
  return falling;
}

size_t Stops::IndexOf(double threshold) const {
  return std::distance(outcomes_.begin(), outcomes_.find(threshold));
}

Json Stops::TargetsJson(const std::vector<TargetPoints>& targets) const {
  const auto index_of = [this](std::optional<size_t> point) {
    return point ? Json(IndexOf(ThresholdOf(*point))) : Json();
  };
  Json list = Json::array();
  for (const TargetPoints& target : targets) {
    list.push_back({{target.goal == metrics::Goal::kRecall ? "recall" : "precision", target.value},
                    {"observed", index_of(target.observed)},
                    {"guaranteed", index_of(target.guaranteed)},
                    {"minimum_rows", target.minimum_rows.value_or(0)}});
  }
  return list;
}

void Stops::AddTo(Json& model) const {
  Json columns;
  for (const auto& [threshold, outcomes] : outcomes_) {
    // As text: the page shows those very digits, and JSON has no infinity.
    columns["threshold"].push_back(fmt::format("{}", threshold));
    columns["tp"].push_back(outcomes.true_positives);
    columns["fp"].push_back(outcomes.false_positives);
    columns["tn"].push_back(outcomes.true_negatives);
    columns["fn"].push_back(outcomes.false_negatives);
  }
  model["stops"] = std::move(columns);
  model["targets"] = TargetsJson(headline_);
  model["guarantees"] = TargetsJson(to_look_up_);
  model["ticks"] = fitted_;
  model["start"] = IndexOf(start_);
}

}  // namespace neural::report
