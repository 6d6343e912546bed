#include "measure/evaluation/fitted_thresholds.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/score_type.h"
#include "measure/tally/curve_tally.h"

namespace neural::metrics {
namespace {

// Fewer rows say little about the range of a model's scores.
constexpr int64_t kLeastRowsToFit = 100;
constexpr std::array kFittedRecalls = {0.02, 0.1, 0.25, 0.5, 0.75, 0.9, 0.97};

bool DefaultsMissTheScores(const Evaluation& evaluation) {
  if (!evaluation.has_scores() || evaluation.bounded || evaluation.rows < kLeastRowsToFit ||
      !std::ranges::equal(evaluation.thresholds, EvaluationOptions().thresholds, {},
                          &ThresholdFigures::threshold)) {
    return false;
  }
  const auto finds_next_to_nothing = [](const ThresholdFigures& at) {
    return at.outcomes.recall() < 0.01;
  };
  return evaluation.score_kind == ScoreKind::kRaw ||
         std::ranges::count_if(evaluation.thresholds, finds_next_to_nothing) >= 2;
}

}  // namespace

std::vector<double> FittedThresholds(const Evaluation& evaluation) {
  if (!DefaultsMissTheScores(evaluation)) return {};
  const double positives = evaluation.thresholds[0].outcomes.positives();
  std::vector<double> scores;
  double found = 0;
  evaluation.rankings->view_by_score().VisitGroups([&](std::span<const Group> groups) {
    for (const Group& group : groups) {
      found += group.positives;
      while (scores.size() < kFittedRecalls.size() &&
             found > kFittedRecalls[scores.size()] * positives) {
        scores.push_back(group.score);
      }
    }
  });
  std::erase_if(scores, [](double score) { return !std::isfinite(score); });
  std::ranges::reverse(scores);
  scores.erase(std::ranges::unique(scores).begin(), scores.end());
  // In the fewest digits that keep them apart, and keep the highest within reach.
  for (int digits = 2; digits < 10 && !scores.empty(); ++digits) {
    std::vector<double> rounded = scores;
    for (double& score : rounded) score = WithDigits(score, digits);
    if (std::ranges::adjacent_find(rounded) == rounded.end() &&
        evaluation.At(rounded.back()).outcomes.accepted() > 0) {
      return rounded;
    }
  }
  return scores;
}

}  // namespace neural::metrics
