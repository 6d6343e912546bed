#include "workflows/certifying/same_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "neural/core/error.h"

namespace neural::workflows {
namespace {

constexpr size_t kRowsCompared = 50;
constexpr double kRoundingOfScores = 1e-3;

}  // namespace

bool SameRowsCheck::File::IsLike(const File& other) const {
  const auto are_near = [](double one, double another) {
    return std::abs(one - another) <= kRoundingOfScores;
  };
  if (rows != other.rows || labels != other.labels || labels.size() < kRowsCompared ||
      !std::ranges::equal(scores, other.scores, are_near)) {
    return false;
  }
  // Two files that are sorted by their scores may both begin with certain rows.
  const auto [lowest, highest] = std::ranges::minmax(scores);
  return highest - lowest > 100 * kRoundingOfScores &&
         std::filesystem::path(name).extension() != std::filesystem::path(other.name).extension();
}

void SameRowsCheck::Add(const PredictionBatch& batch) {
  if (batch.rows() == 0 || batch.scores.columns == 0) return;
  if (files_.empty() || files_.back().name != batch.source) files_.push_back({batch.source});
  File& file = files_.back();
  file.rows += batch.rows();
  std::vector<double> scores(batch.scores.columns);
  for (size_t row = 0; row < batch.rows() && file.labels.size() < kRowsCompared; ++row) {
    batch.scores.CopyRows(row, row + 1, scores);
    file.labels.push_back(batch.labels[row]);
    file.scores.push_back(std::ranges::max(scores));
  }
}

void SameRowsCheck::Finish() const {
  for (size_t later = 0; later < files_.size(); ++later) {
    for (size_t earlier = 0; earlier < later; ++earlier) {
      if (!files_[later].IsLike(files_[earlier])) continue;
      throw Error(fmt::format("{} holds the rows of {} in another format, so they are given twice.",
                              files_[later].name, files_[earlier].name),
                  "Give one of them: the same rows again are no more evidence.");
    }
  }
}

}  // namespace neural::workflows
