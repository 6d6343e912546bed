#include "measure/ranking/ranking.h"

namespace neural::metrics {

Areas AreasFromSums(double precision_sum, double outranked_sum, double positives,
                    double negatives) {
  return {Ratio(precision_sum, positives), Ratio(outranked_sum, positives * negatives)};
}

AreaEstimate Ranking::ComputeAreas() const {
  double positives = 0;
  double negatives = 0;
  double precision_sum = 0;
  double outranked_sum = 0;
  VisitGroups([&](std::span<const Group> groups) {
    for (const Group& group : groups) {
      outranked_sum += group.negatives * (positives + group.positives / 2);
      positives += group.positives;
      negatives += group.negatives;
      precision_sum += group.positives * (positives / (positives + negatives));
    }
  });
  return {AreasFromSums(precision_sum, outranked_sum, positives, negatives)};
}

WeightedOutcomes Ranking::CountAt(double threshold) const {
  WeightedOutcomes outcomes;
  VisitGroups([&](std::span<const Group> groups) {
    for (const Group& group : groups) {
      const bool accepted = group.score >= threshold;
      (accepted ? outcomes.true_positives : outcomes.false_negatives) += group.positives;
      (accepted ? outcomes.false_positives : outcomes.true_negatives) += group.negatives;
    }
  });
  return outcomes;
}

RiskAreas Ranking::ComputeRiskAreas(bool with_aurc) const {
  double accepted = 0;
  double wrong = 0;
  double risk_sum = 0;
  double wrong_sum = 0;
  VisitGroups([&](std::span<const Group> groups) {
    for (const Group& group : groups) {
      const double size = group.positives + group.negatives;
      // Averaged over all orders of a tie, its wrong rows are spread evenly through it.
      const int64_t steps = with_aurc ? static_cast<int64_t>(size) : 0;
      for (int64_t step = 1; step <= steps; ++step) {
        risk_sum += (wrong * size + step * group.negatives) / ((accepted + step) * size);
      }
      wrong_sum += size * (wrong + group.negatives / 2);
      accepted += size;
      wrong += group.negatives;
    }
  });
  return {with_aurc ? Ratio(risk_sum, accepted) : kUndefined,
          Ratio(wrong_sum, accepted * accepted)};
}

void Ranking::AppendTo(Curve& curve) const {
  VisitGroups([&curve](std::span<const Group> groups) {
    double positives = curve.positives();
    double negatives = curve.negatives();
    size_t point = curve.size();
    for (auto* column : {&curve.thresholds, &curve.true_positives, &curve.false_positives}) {
      column->resize(point + groups.size());
    }
    for (const Group& group : groups) {
      curve.thresholds[point] = group.score;
      curve.true_positives[point] = positives += group.positives;
      curve.false_positives[point++] = negatives += group.negatives;
    }
  });
}

}  // namespace neural::metrics
