#include "measure/tally/curve_tally.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

#include "core/score_type.h"
#include "core/softmax.h"
#include "measure/rows/known_cells.h"

namespace neural::metrics {
namespace {

// About 6 MB a ranking, and bounds on the areas under 1e-4 apart on smooth scores.
constexpr int kFinestResolution = 13;

ScoreScale ScaleOfRanks(ScoreKind kind) {
  if (kind == ScoreKind::kLogit) return ScoreScale::kLogOdds;
  return kind == ScoreKind::kRaw ? ScoreScale::kAny : ScoreScale::kProbability;
}

}  // namespace

std::unique_ptr<Ranking> MakeRankingFor(const Form& form) {
  return form.has_weights ? MakeWeightedRanking() : MakeExactRanking(form.compared_type());
}

CurveTally::CurveTally(const ViewedForm& form, bool bounded) : form_(form), bounded_(bounded) {
  if (!form.has_scores) return;
  const auto add = [&](ScoreScale scale, int resolution) {
    all_.push_back(bounded ? MakeBinnedRanking(scale, resolution, form.has_weights)
                           : MakeRankingFor(form));
    return all_.size() - 1;
  };
  // The classes share about as many bins as two rankings of the finest kind have.
  const int halvings = classes() > 2 ? static_cast<int>(std::bit_width(classes() - 1)) - 1 : 0;
  for (size_t i = 0; i < classes(); ++i) {
    add(ScaleOfClass(i), std::max(kFinestResolution - halvings, 0));
  }
  const bool view_is_a_class = form.positive_class >= 0 && (!bounded || halvings == 0) &&
                               ScaleOfClass(form.positive_class) != ScoreScale::kNegatedProbability;
  view_by_rank_ =
      view_is_a_class ? form.positive_class : add(ScaleOfRanks(form.score_kind), kFinestResolution);
  view_by_score_ =
      form.has_logits() ? add(ScoreScale::kProbability, kFinestResolution) : view_by_rank_;
}

CurveTally::CurveTally(const CurveTally& other)
    : form_(other.form_),
      bounded_(other.bounded_),
      view_by_rank_(other.view_by_rank_),
      view_by_score_(other.view_by_score_) {
  for (const auto& ranking : other.all_) all_.push_back(ranking->Clone());
}

ScoreScale CurveTally::ScaleOfClass(size_t index) const {
  const bool is_complement = form_.layout == Layout::kOneScore &&
                             form_.score_kind == ScoreKind::kProbability &&
                             index != static_cast<size_t>(form_.scored_class);
  return is_complement ? ScoreScale::kNegatedProbability : ScaleOfRanks(form_.score_kind);
}

void CurveTally::AddTo(size_t index, const JudgedRows& rows) {
  if (index >= classes()) {
    const std::vector<double>& scores = index == view_by_rank_ ? rows.ranks : rows.scores;
    const KnownCells known(scores, rows.positive, rows.weights);
    all_[index]->Add({ScoreMatrix::Of(known.scores(), 1), known.positive(), known.weights()});
    return;
  }
  std::vector<uint8_t> is_label(rows.count);
  std::ranges::transform(
      rows.labels, is_label.begin(),
      [own = static_cast<int32_t>(index)](int32_t label) { return label == own; });
  const auto ranks = std::span(rows.class_ranks).subspan(index * rows.count, rows.count);
  all_[index]->Add({ScoreMatrix::Of(ranks, 1), is_label, rows.weights});
}

void CurveTally::Merge(const CurveTally& other) {
  for (size_t i = 0; i < size(); ++i) all_[i]->Merge(*other.all_[i]);
}

void CurveTally::Transfer(Archive& archive) {
  for (const auto& ranking : all_) ranking->Transfer(archive);
}

void CurveTally::Describe(ThreadPool& pool, Evaluation& out) {
  if (all_.empty()) return;
  std::vector<AreaEstimate> estimates(size());
  RiskAreas risk;
  pool.ParallelFor(size(), [&](size_t task) {
    // The view has the most to do, so it goes first.
    const size_t index = size() - 1 - task;
    all_[index]->Sort();
    if (index < classes() || index == view_by_rank_) estimates[index] = all_[index]->ComputeAreas();
    if (index == view_by_rank_ && !bounded_ && !form_.multilabel) {
      risk = all_[index]->ComputeRiskAreas(!form_.has_weights);
    }
  });
  out.areas = estimates[view_by_rank_].areas;
  out.average_precision_bounds = estimates[view_by_rank_].average_precision_bounds;
  out.roc_auc_bounds = estimates[view_by_rank_].roc_auc_bounds;
  out.aurc = risk.aurc;
  out.augrc = risk.augrc;
  for (size_t i = 0; i < classes(); ++i) {
    out.per_class[i].average_precision = estimates[i].areas.average_precision;
    out.per_class[i].roc_auc = estimates[i].areas.roc_auc;
    out.per_class[i].average_precision_bounds = estimates[i].average_precision_bounds;
    out.per_class[i].roc_auc_bounds = estimates[i].roc_auc_bounds;
  }
}

Curve CurveTally::ViewCurve() const {
  Curve curve;
  if (!all_.empty()) view_by_score().AppendTo(curve);
  return curve;
}

Curve CurveTally::ClassCurve(size_t index) const {
  Curve curve;
  if (index >= classes() || all_.empty()) return curve;
  all_[index]->AppendTo(curve);
  const ScoreScale scale = ScaleOfClass(index);
  for (double& threshold : curve.thresholds) {
    if (scale == ScoreScale::kLogOdds) threshold = Sigmoid(threshold);
    if (scale == ScoreScale::kNegatedProbability) {
      threshold = RoundTo(form_.score_type, 1 + threshold);
    }
  }
  return curve;
}

std::optional<WeightedOutcomes> CurveTally::CountClassAt(size_t index, double threshold) const {
  if (index >= classes() || all_.empty()) return std::nullopt;
  const Curve curve = ClassCurve(index);
  const double rounded = RoundTo(form_.compared_type(), threshold);
  const auto end = std::ranges::upper_bound(curve.thresholds, rounded, std::greater());
  if (end != curve.thresholds.begin()) return curve.At(end - curve.thresholds.begin() - 1);
  return WeightedOutcomes{0, 0, curve.negatives(), curve.positives()};
}

}  // namespace neural::metrics
