#include "predictions/guess/score_cut.h"

#include <map>
#include <vector>

namespace neural::io {

ScoreCut CutOf(std::span<const double> scores, std::span<const int32_t> classes, int32_t above) {
  ScoreCut cut;
  for (size_t row = 0; row < scores.size(); ++row) {
    if (classes[row] >= 0) cut.Add(scores[row], classes[row] == above);
  }
  return cut;
}

bool FollowsFromScores(const Sample& sample, const Columns& scores, const LabelColumn& labels) {
  if (scores.empty()) return false;
  if (scores.size() == 1 && !scores.front()->is_list()) {
    const std::vector<double> numbers = sample.Numbers(*scores.front());
    return labels.classes.size() == 2 &&
           (CutOf(numbers, labels.rows, 0).holds() || CutOf(numbers, labels.rows, 1).holds());
  }
  const std::vector<int32_t> winners = sample.Winners(scores);
  std::map<int32_t, int32_t> label_of_winner;
  for (size_t row = 0; row < winners.size(); ++row) {
    if (winners[row] < 0 || labels.rows[row] < 0) continue;
    if (label_of_winner.try_emplace(winners[row], labels.rows[row]).first->second !=
        labels.rows[row])
      return false;
  }
  return true;
}

}  // namespace neural::io
