#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "measure/rows/form.h"
#include "measure/rows/row_verdicts.h"

namespace neural::metrics {

// A run of rows, judged: what each part of an evaluator adds up. Fields that the form cannot give
// are empty.
struct JudgedRows : RowVerdicts {
  size_t count = 0;
  std::span<const int32_t> labels;
  std::span<const double> weights;
  std::vector<double> confidence;  // The score of the row's answer.
  std::vector<int32_t> place;      // Of the label among the classes by score; the first is 0.
  std::vector<double> log_loss;
  std::vector<double> brier;
  std::vector<uint8_t> sums_to_one;
  std::vector<double> class_ranks;  // [scored classes][count]: what each class's areas rank by.

  double WeightOf(size_t row) const { return weights.empty() ? 1 : weights[row]; }
};

// Judges rows [begin, end) of a checked batch into `out`, reusing its memory.
void JudgeRange(const PredictionBatch& batch, size_t begin, size_t end, const ViewedForm& form,
                ThreadPool& pool, JudgedRows& out);

}  // namespace neural::metrics
