#include "predictions/arrays/array_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <span>
#include <utility>

#include "neural/core/error.h"
#include "predictions/labels/class_matcher.h"

namespace neural::io {
namespace {

// Calls visit(row, scores) for each row in order.
template <typename Visit>
void VisitScoreRows(const ScoreMatrix& scores, const Visit& visit) {
  const size_t step = std::min(scores.rows, 1 + 4096 / scores.columns);
  std::vector<double> block(step * scores.columns);
  for (size_t begin = 0; begin < scores.rows; begin += step) {
    const size_t count = std::min(step, scores.rows - begin);
    scores.CopyRows(begin, begin + count, std::span(block).first(count * scores.columns));
    for (size_t i = 0; i < count; ++i) {
      visit(begin + i, std::span(block).subspan(i * scores.columns, scores.columns));
    }
  }
}

template <typename T>
std::span<const T> GatherRows(std::span<const T> all, const std::vector<size_t>& rows,
                              std::vector<T>& kept) {
  if (all.empty()) return {};
  kept.reserve(rows.size());
  for (const size_t row : rows) kept.push_back(all[row]);
  return kept;
}

// `Item` has the size of a score.
template <typename Item>
ScoreMatrix GatherScores(ScoreMatrix all, const std::vector<size_t>& rows,
                         std::vector<char>& kept) {
  constexpr auto kSize = static_cast<ptrdiff_t>(sizeof(Item));
  const auto columns = static_cast<ptrdiff_t>(all.columns);
  kept.resize(rows.size() * all.columns * sizeof(Item));
  char* to = kept.data();
  for (const size_t row : rows) {
    const char* from =
        static_cast<const char*>(all.data) + static_cast<ptrdiff_t>(row) * all.row_stride * kSize;
    for (ptrdiff_t column = 0; column < columns; ++column, to += kSize) {
      std::memcpy(to, from + column * all.column_stride * kSize, sizeof(Item));
    }
  }
  return {kept.data(), all.type, rows.size(), all.columns, columns, 1, all.widened};
}

}  // namespace

ValidRows::ValidRows(PredictionBatch all, const InputOptions& options, int64_t first_line)
    : batch_(std::move(all)) {
  const size_t rows = batch_.rows();
  std::vector<bool> is_left_out;
  const auto leave_out = [&](size_t row) {
    is_left_out.resize(rows);
    is_left_out[row] = true;
  };
  const bool all_have_labels = std::ranges::min(batch_.labels) >= 0;
  for (size_t row = 0; row < rows && !all_have_labels; ++row) {
    const bool is_missing =
        batch_.labels[row] == ClassMatcher::kMissing && options.truth == Truth::kRequired;
    if (is_missing && !options.skip_invalid) {
      throw Error(fmt::format("The label of row {} is missing.", row + 1),
                  "Mend the row, or leave such rows out with --skip-invalid.", "skip-invalid");
    }
    if (is_missing || batch_.labels[row] == kIgnoredRow) leave_out(row);
  }
  std::vector<size_t> invalid;
  if (options.skip_invalid) {
    VisitScoreRows(batch_.scores, [&](size_t row, std::span<const double> scores) {
      const bool lacks_weight = !batch_.weights.empty() && std::isnan(batch_.weights[row]);
      if (lacks_weight || std::ranges::any_of(scores, [](double s) { return std::isnan(s); })) {
        options.keeps_invalid ? invalid.push_back(row) : leave_out(row);
      } else if (options.on_unlabelled && batch_.labels[row] == ClassMatcher::kMissing) {
        options.on_unlabelled(scores);
      }
    });
  }
  if (!invalid.empty()) MarkInvalid(invalid);
  if (!is_left_out.empty()) {
    std::vector<size_t> kept;
    for (size_t row = 0; row < rows; ++row) {
      if (is_left_out[row]) continue;
      kept.push_back(row);
      lines_.push_back(first_line + static_cast<int64_t>(row));
    }
    Keep(kept);
  } else if (first_line != 1 && (options.skip_invalid || !options.ignore_labels.empty())) {
    // Without lines, rows are counted as if none had been left out before.
    lines_.resize(rows);
    std::iota(lines_.begin(), lines_.end(), first_line);
  }
  batch_.lines = lines_;
}

void ValidRows::MarkInvalid(const std::vector<size_t>& rows) {
  ScoreMatrix& scores = batch_.scores;
  mended_scores_.resize(scores.rows * scores.columns);
  scores.CopyRows(0, scores.rows, mended_scores_);
  marks_.resize(scores.rows);
  for (const size_t row : rows) {
    std::fill_n(&mended_scores_[row * scores.columns], scores.columns, 0.0);
    marks_[row] = Failure::kInvalid;
  }
  const ScoreType type = scores.type;
  scores = ScoreMatrix::Of(std::span<const double>(mended_scores_), scores.columns);
  scores.type = type;
  scores.widened = true;
  batch_.failures = marks_;
}

void ValidRows::Keep(const std::vector<size_t>& rows) {
  batch_.skipped_rows = static_cast<int64_t>(batch_.rows() - rows.size());
  batch_.labels = GatherRows(batch_.labels, rows, labels_);
  batch_.weights = GatherRows(batch_.weights, rows, weights_);
  batch_.slices = GatherRows(batch_.slices, rows, slices_);
  batch_.unusual = GatherRows(batch_.unusual, rows, unusual_);
  batch_.failures = GatherRows(batch_.failures, rows, failures_);
  ScoreMatrix& scores = batch_.scores;
  if (scores.widened || scores.type == ScoreType::kFloat64) {
    scores = GatherScores<uint64_t>(scores, rows, scores_);
  } else if (scores.type == ScoreType::kFloat32) {
    scores = GatherScores<uint32_t>(scores, rows, scores_);
  } else {
    scores = GatherScores<uint16_t>(scores, rows, scores_);
  }
}

std::vector<LabelAndWinner> CountWinnersOf(const PredictionBatch& batch) {
  std::vector<int32_t> winners(batch.rows());
  VisitScoreRows(batch.scores, [&winners](size_t row, std::span<const double> scores) {
    winners[row] = static_cast<int32_t>(std::ranges::max_element(scores) - scores.begin());
  });
  return CountWinners(batch.labels, winners);
}

}  // namespace neural::io
