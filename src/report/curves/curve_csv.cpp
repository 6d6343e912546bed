#include <fmt/format.h>

#include <cmath>
#include <iterator>

#include "core/os/atomic_file.h"
#include "core/score_type.h"
#include "neural/core/error.h"
#include "neural/report/evaluation.h"

namespace neural::report {

void WriteCurve(const metrics::Evaluation& evaluation, const std::string& path) {
  if (!evaluation.has_scores()) {
    throw Error("These predictions have no scores, so there is no curve.", "Leave out --curve.",
                "curve");
  }
  const metrics::Curve curve = evaluation.ViewCurve();
  AtomicFile file(path);
  file.Write("threshold,tp,fp,tn,fn,precision,recall,f1,coverage,false_positive_rate,risk\n");
  std::string line;
  for (size_t point = 0; point < curve.size(); ++point) {
    const metrics::WeightedOutcomes at = curve.At(point);
    line = fmt::to_string(ShortestEquivalent(evaluation.score_type, curve.thresholds[point]));
    for (const double value : {at.true_positives, at.false_positives, at.true_negatives,
                               at.false_negatives, at.precision(), at.recall(), at.f1(),
                               at.coverage(), metrics::Ratio(at.false_positives, curve.negatives()),
                               metrics::Ratio(at.false_positives, at.accepted())}) {
      line += ',';
      if (!std::isnan(value)) fmt::format_to(std::back_inserter(line), "{}", value);
    }
    file.Write(line += '\n');
  }
  file.Commit();
}

}  // namespace neural::report
