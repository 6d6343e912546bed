#include "workflows/audit/label_judge.h"

#include <fmt/format.h>

#include <numeric>
#include <string>
#include <string_view>
#include <unordered_map>

#include "core/text.h"
#include "neural/core/error.h"
#include "workflows/audit/log_columns.h"

namespace neural::workflows {
namespace {

std::vector<int32_t> PlacesInPolicy(const PredictionSchema& scores,
                                    const std::vector<std::string>& names) {
  std::vector<int32_t> places(names.size());
  std::iota(places.begin(), places.end(), 0);
  if (scores.classes.empty()) return places;  // Both lists of names are then the batch's.
  std::unordered_map<std::string_view, int32_t> known;
  for (const std::string& name : scores.classes) known.emplace(name, known.size());
  const int32_t other = scores.pools_other_classes ? 1 - scores.scored_class : -1;
  for (size_t i = 0; i < names.size(); ++i) {
    const auto found = known.find(names[i]);
    places[i] = found == known.end() ? other : found->second;
  }
  return places;
}

}  // namespace

LabelJudge::LabelJudge(const policy::Policy& policy, const PredictionBatch& batch,
                       const policy::Decisions& decisions)
    : policy_(policy),
      batch_(batch),
      decisions_(decisions),
      labels_(PlacesInPolicy(policy.scores, batch.schema->classes)),
      answers_(PlacesInPolicy(policy.scores, decisions.classes)) {}

bool LabelJudge::IsPositive(size_t row) const {
  const int32_t label = batch_.labels[row];
  if (policy_.scores.layout == Layout::kCorrectness) return label == 1;
  if (static_cast<size_t>(label) >= labels_.size()) {
    throw Error(
        fmt::format("{}: the label is none of the batch's classes.", LoggedRowPlace(batch_, row)));
  }
  const int32_t answer = decisions_.predictions[row];
  if (policy_.positive && decisions_.actions[row] == policy::Action::kReject) {
    return labels_[label] >= 0 && policy_.scores.classes[labels_[label]] == *policy_.positive;
  }
  if (answer < 0) return false;
  const std::string& name = decisions_.classes[answer];
  if (answers_[answer] < 0 || (policy_.positive && name != *policy_.positive)) {
    throw Error(fmt::format("{}: the log was made under another policy: this one never answers {}.",
                            LoggedRowPlace(batch_, row), Quoted(name)),
                "Give the policy that made these decisions.");
  }
  return labels_[label] == answers_[answer];
}

}  // namespace neural::workflows
