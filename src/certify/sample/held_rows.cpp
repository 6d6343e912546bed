#include "certify/sample/held_rows.h"

#include <numeric>

#include "measure/ranking/ranking.h"

namespace neural::metrics {

HeldRows HeldRows::Pick(std::span<const size_t> rows) const {
  HeldRows picked = {ValuesAt(scores, rows),     ValuesAt(positive, rows),
                     ValuesAt(weights, rows),    ValuesAt(answers, rows),
                     ValuesAt(slices, rows),     ValuesAt(undecidable, rows),
                     ValuesAt(dear_right, rows), ValuesAt(places, rows)};
  for (const Groups& of_key : groups) picked.groups.push_back(ValuesAt(of_key, rows));
  return picked;
}

Curve HeldRows::ToCurve(ScoreType type, ScoreKind kind, bool bounded, ThreadPool& pool) const {
  Curve curve;
  if (size() == 0) return curve;
  ScoredRows rows{ScoreMatrix::Of(scores, 1), positive, weights};
  rows.scores.type = type;
  rows.scores.widened = true;
  if (!bounded) return ComputeCurve(rows, pool);
  constexpr int kResolution = 13;  // That of a bounded evaluation.
  const auto ranking =
      MakeBinnedRanking(kind == ScoreKind::kRaw ? ScoreScale::kAny : ScoreScale::kProbability,
                        kResolution, !weights.empty());
  ranking->Add(rows);
  ranking->Sort();
  ranking->AppendTo(curve);
  return curve;
}

RowsByKey::RowsByKey(std::span<const int32_t> key_of_row, size_t keys)
    : starts(keys + 1), rows(key_of_row.size()) {
  for (const int32_t key : key_of_row) ++starts[key + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<size_t> next = starts;
  for (size_t row = 0; row < rows.size(); ++row) rows[next[key_of_row[row]]++] = row;
}

}  // namespace neural::metrics
