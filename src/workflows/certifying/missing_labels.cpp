#include "workflows/certifying/missing_labels.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "neural/core/error.h"

namespace neural::workflows {
namespace {

constexpr size_t kMostScoresSampled = 8'192;
constexpr double kChanceToRefuseAPlainSample = 1e-4;
// A few hard rows that nobody could label do not count. The promise says that it is not about them.
constexpr double kLargestGapAllowed = 0.15;

// The largest difference between the shares of two sorted lists that lie in any one interval. This
// is Kuiper's statistic, which also shows rows that are taken from both ends.
double LargestGapInShares(std::span<const double> one, std::span<const double> other) {
  double above = 0;
  double below = 0;
  for (const std::span<const double> values : {one, other}) {
    for (const double value : values) {
      const auto share_of = [value](std::span<const double> sorted) {
        return static_cast<double>(std::ranges::upper_bound(sorted, value) - sorted.begin()) /
               static_cast<double>(sorted.size());
      };
      const double gap = share_of(one) - share_of(other);
      above = std::max(above, gap);
      below = std::max(below, -gap);
    }
  }
  return above + below;
}

// The first term of Kuiper's series, which is close for small chances.
bool IsBeyondChance(double gap, double rows, double other_rows) {
  const double squared = gap * gap * rows * other_rows / (rows + other_rows);
  return squared > 1 &&
         2 * (4 * squared - 1) * std::exp(-2 * squared) < kChanceToRefuseAPlainSample;
}

}  // namespace

void MissingLabelCheck::ScoreSample::Add(std::span<const double> scores) {
  kept_.emplace_back(scores.begin(), scores.end());
  if (kept_.size() < kMostScoresSampled) return;
  for (size_t i = 2; i < kept_.size(); i += 2) kept_[i / 2] = std::move(kept_[i]);
  kept_.resize(kept_.size() / 2);
  step_ *= 2;
}

void MissingLabelCheck::Watch(io::InputOptions& input) {
  watches_ = input.skip_invalid;
  input.on_unlabelled = [this](std::span<const double> scores) {
    if (!scores.empty() && unlabelled_.CountRow()) unlabelled_.Add(scores);
  };
}

void MissingLabelCheck::AddLabelled(const PredictionBatch& batch) {
  if (!watches_ || batch.rows() == 0 || batch.scores.columns == 0) return;
  if (!schema_) schema_ = *batch.schema;
  std::vector<double> scores(batch.scores.columns);
  for (size_t row = 0; row < batch.rows(); ++row) {
    if (batch.has_failed(row) || !labelled_.CountRow()) continue;
    batch.scores.CopyRows(row, row + 1, scores);
    labelled_.Add(scores);
  }
}

// For each row, a number that rises or falls with the score that a threshold would judge.
std::vector<double> MissingLabelCheck::SortedRanksOf(const ScoreSample& sample) const {
  const std::vector<std::string>& classes = schema_->classes;
  const size_t positive =
      positive_ ? std::ranges::find(classes, *positive_) - classes.begin() : classes.size();
  const double even = schema_->score_kind == ScoreKind::kLogit ? 0 : 0.5;
  std::vector<double> ranks;
  for (const std::vector<double>& scores : sample.kept()) {
    double rank = positive < scores.size() ? scores[positive] : std::ranges::max(scores);
    if (scores.size() == 2) rank = scores[1] - scores[0];
    // Only the rows with a label have had their confidence turned, and rounded, into a score.
    if (schema_->from_confidence) rank = std::round(std::abs(scores[0] - even) * 1024);
    ranks.push_back(rank);
  }
  std::ranges::sort(ranks);
  return ranks;
}

void MissingLabelCheck::Finish() const {
  if (labelled_.rows() == 0 || unlabelled_.rows() == 0) return;
  const int64_t all = labelled_.rows() + unlabelled_.rows();
  const std::vector<double> labelled = SortedRanksOf(labelled_);
  const std::vector<double> unlabelled = SortedRanksOf(unlabelled_);
  const double gap = LargestGapInShares(labelled, unlabelled);
  const double share_unlabelled =
      static_cast<double>(unlabelled_.rows()) / static_cast<double>(all);
  if (gap * share_unlabelled <= kLargestGapAllowed ||
      !IsBeyondChance(gap, static_cast<double>(labelled.size()),
                      static_cast<double>(unlabelled.size()))) {
    return;
  }
  throw Error(
      fmt::format("Only {} of the {} rows have a label, and their scores are not like the others'. "
                  "So they are no plain sample.",
                  WithCommas(labelled_.rows()), WithCommas(all)),
      "Give a sheet of neural label back to it with --add. Or label rows that are drawn at random. "
      "If later rows will be like those with a label, say --independent.",
      "independent");
}

}  // namespace neural::workflows
