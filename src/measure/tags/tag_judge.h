#pragma once

#include <vector>

#include "measure/rows/row_judge.h"

namespace neural::metrics {

// A tag is predicted from this probability.
inline constexpr double kTagCut = 0.5;

// Rows with tags, judged. Scores, ranks, flags and weights have a run of `count` values for each
// tag. A row is correct when every known tag is. Its confidence is that in its most confident wrong
// tag, whose code is its label and its prediction: twice the tag's index, plus 1 if it was missed.
struct JudgedTags : JudgedRows {
  std::vector<double> repeated_weights;
  std::vector<double> answers;  // 0 or 1, where the rows have predicted tags.
};

// Judges rows [begin, end) of a checked batch into `out`, reusing its memory.
void JudgeTags(const PredictionBatch& batch, size_t begin, size_t end, const Form& form,
               ThreadPool& pool, JudgedTags& out);

}  // namespace neural::metrics
