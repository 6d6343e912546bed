#include "core/score_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <unordered_set>

#include "core/text.h"
#include "neural/core/error.h"

namespace neural {
namespace {

[[noreturn]] void RefuseScore(double score, size_t row, ScoreKind kind) {
  const std::string cause = fmt::format("Row {} has a score of {}", row + 1, score);
  if (std::isnan(score)) {
    throw Error(fmt::format("Row {} has a score that is NaN.", row + 1),
                "Mend the model's output, or leave such rows out.");
  }
  if (kind == ScoreKind::kLogit) throw Error(cause + ", and no logit may be +infinity.");
  throw Error(cause + ", which is not a probability.",
              "Say that the scores are logits, or raw scores that only rank rows.");
}

}  // namespace

bool AllWithin(std::span<const double> values, double lowest, double highest) {
  // Spelled as vectors, with flags of 32 bits, since g++ takes wider ones apart under SSE2.
  using Pair [[gnu::vector_size(16)]] = double;
  using Flags [[gnu::vector_size(16)]] = int32_t;
  const auto fits = [=](Pair pair) {
    return std::bit_cast<Flags>(pair >= lowest) & std::bit_cast<Flags>(pair <= highest);
  };
  if (values.empty()) return true;
  Flags all = fits(Pair{values.back(), values.back()});
  for (size_t i = 1; i < values.size(); i += 2) all &= fits(Pair{values[i - 1], values[i]});
  return all[0] != 0 && all[2] != 0;
}

std::span<const double> RowsAsDoubles(const ScoreMatrix& scores, size_t begin, size_t end,
                                      std::vector<double>& copy) {
  const size_t count = (end - begin) * scores.columns;
  if (count == 0) return {};
  if ((scores.widened || scores.type == ScoreType::kFloat64) && scores.column_stride == 1 &&
      scores.row_stride == static_cast<ptrdiff_t>(scores.columns)) {
    return {static_cast<const double*>(scores.data) + begin * scores.columns, count};
  }
  copy.resize(count);
  scores.CopyRows(begin, end, copy);
  return copy;
}

void CheckScoreShape(const PredictionBatch& batch) {
  const PredictionSchema& schema = *batch.schema;
  const size_t columns = batch.scores.columns;
  const size_t classes = schema.classes.size();
  bool fits = false;
  switch (schema.layout) {
    case Layout::kScorePerClass:
      fits = columns >= 1 && columns <= classes;
      break;
    case Layout::kOneScore:
      fits = columns == 1 && classes == 2 && (schema.scored_class == 0 || schema.scored_class == 1);
      break;
    case Layout::kConfidence:
      fits = columns == 1;
      break;
    case Layout::kCorrectness:
      fits = columns <= 1 && classes == 0;
      break;
    case Layout::kNoScores:
      fits = columns == 0;
      break;
  }
  if (!fits) {
    throw Error(
        fmt::format("{} scores a row do not fit {} classes in this layout.", columns, classes));
  }
  std::unordered_set<std::string_view> seen;
  for (const std::string& name : schema.classes) {
    if (!seen.insert(name).second) {
      throw Error(fmt::format("The class {} is named twice.", Quoted(name)));
    }
  }
}

void CheckScoreRows(const PredictionSchema& schema, std::span<const double> scores, size_t columns,
                    size_t begin) {
  constexpr double kInfinite = std::numeric_limits<double>::infinity();
  const ScoreKind kind = schema.score_kind;
  double lowest = -kInfinite;
  double highest = kind == ScoreKind::kLogit ? std::numeric_limits<double>::max() : kInfinite;
  if (kind == ScoreKind::kProbability) {
    lowest = -kProbabilitySlack;
    highest = 1 + kProbabilitySlack;
  }
  if (!AllWithin(scores, lowest, highest)) {
    size_t i = 0;
    while (AllWithin(scores.subspan(i, 1), lowest, highest)) ++i;
    RefuseScore(scores[i], begin + i / columns, kind);
  }
  if (kind != ScoreKind::kLogit || schema.layout != Layout::kScorePerClass || schema.multilabel)
    return;
  for (size_t first = 0; first < scores.size(); first += columns) {
    if (std::ranges::max(scores.subspan(first, columns)) == -kInfinite) {
      throw Error(fmt::format("All logits of row {} are -infinity.", begin + first / columns + 1));
    }
  }
}

}  // namespace neural
