#include "workflows/labelling/answer_book.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"
#include "neural/core/error.h"

namespace neural::workflows {

AnswerBook::AnswerBook(const LabelPool& pool, bool is_review)
    : pool_(&pool), is_review_(is_review), classes_(io::KnownClasses(pool.classes)) {
  for (uint32_t row = 0; row < pool.rows(); ++row) {
    if (pool.labels[row] < 0) continue;
    // In a log, only the rows that were marked for checking are known to be labelled blind.
    const bool saw_model = !pool.marked.empty() && pool.marked[row] == 0;
    Add(row, {.label = pool.classes[pool.labels[row]], .saw_model = saw_model});
  }
}

std::string AnswerBook::Spelled(const LabelAnswer& answer) const {
  std::string word = Lowercase(Trimmed(answer.label));
  if (word == kSkippedLabel || word == kOtherLabel) return word;
  const auto exact = std::ranges::find(pool_->classes, Trimmed(answer.label));
  if (exact != pool_->classes.end()) return *exact;
  if (const int32_t found = classes_.Find(answer.label); found >= 0) return pool_->classes[found];
  throw Error(fmt::format("{}{} is none of the classes {}.",
                          answer.place.empty() ? "" : answer.place + ": ", Quoted(answer.label),
                          ListOfNames(pool_->classes)),
              fmt::format("Mend it, or write {} for a row that fits no class and {} for one that "
                          "cannot be told.",
                          kOtherLabel, kSkippedLabel));
}

bool AnswerBook::Agrees(uint32_t row, const std::string& label) const {
  return pool_->answers[row] >= 0 && pool_->classes[pool_->answers[row]] == label;
}

// People who see the model's answer let errors stand, so their agreement proves nothing.
bool AnswerBook::Counts(uint32_t row, const LabelAnswer& answer) const {
  if (answer.label == kSkippedLabel) return false;
  return is_review_ || !answer.saw_model || !Agrees(row, answer.label);
}

bool AnswerBook::IsNews(uint32_t row, const LabelAnswer& answer) const {
  const auto found = votes_.find(row);
  if (found == votes_.end()) return true;
  const bool counts = Counts(row, answer);
  // Where answers disagree, a further labeller's vote settles it.
  const bool has_rival = std::ranges::any_of(
      found->second, [&](const Vote& vote) { return vote.counts && vote.label != answer.label; });
  if (answer.label == kSkippedLabel && has_rival && OutcomeOf(row) != Outcome::kDisputed) {
    return false;
  }
  return std::ranges::none_of(found->second, [&](const Vote& vote) {
    return vote.label == answer.label && (vote.counts || !counts) &&
           (!has_rival || vote.labeller == answer.labeller);
  });
}

void AnswerBook::Add(uint32_t row, const LabelAnswer& answer) {
  votes_[row].push_back({answer.label, answer.labeller, Counts(row, answer)});
}

void AnswerBook::Remove(uint32_t row, const std::string& labeller) {
  std::erase_if(votes_[row], [&](const Vote& vote) { return vote.labeller == labeller; });
}

AnswerBook::Outcome AnswerBook::OutcomeOf(uint32_t row) const {
  const auto found = votes_.find(row);
  if (found == votes_.end()) return Outcome::kOpen;
  const std::vector<Vote>& votes = found->second;
  if (const std::optional<size_t> winner = WinningVote(votes))
    return Agrees(row, votes[*winner].label) ? Outcome::kRight : Outcome::kWrong;
  // A skip after a dispute says that nobody can tell. One before it says nothing.
  if (std::ranges::any_of(votes, &Vote::counts) && votes.back().label != kSkippedLabel)
    return Outcome::kDisputed;
  const bool is_skipped = std::ranges::count(votes, kSkippedLabel, &Vote::label) > 0;
  return is_skipped ? Outcome::kSkipped : Outcome::kOpen;
}

metrics::Known AnswerBook::KnownOf(uint32_t row) const {
  const Outcome outcome = OutcomeOf(row);
  if (outcome == Outcome::kOpen || outcome == Outcome::kDisputed) return metrics::Known::kOpen;
  return outcome == Outcome::kRight ? metrics::Known::kRight : metrics::Known::kWrong;
}

std::vector<uint32_t> AnswerBook::rows() const {
  std::vector<uint32_t> rows;
  rows.reserve(votes_.size());
  for (const auto& [row, votes] : votes_) rows.push_back(row);
  return rows;
}

}  // namespace neural::workflows
