#include "core/votes.h"

#include <algorithm>

namespace neural {
namespace {

// An annotator is one person, whose later answer mends an earlier one. A sheet may be anybody's.
bool IsWithdrawn(std::span<const Vote> votes, size_t index) {
  const Vote& vote = votes[index];
  return vote.labeller.starts_with(kAnnotatorMark) &&
         std::ranges::any_of(votes.subspan(index + 1), [&vote](const Vote& later) {
           return later.counts && later.labeller == vote.labeller;
         });
}

}  // namespace

std::optional<size_t> WinningVote(std::span<const Vote> votes) {
  const auto voters = std::ranges::count(votes, true, &Vote::counts);
  for (size_t candidate = 0; candidate < votes.size(); ++candidate) {
    ptrdiff_t alike = 0;
    for (size_t i = 0; i < votes.size(); ++i) {
      const bool agrees = votes[i].counts && votes[i].label == votes[candidate].label;
      alike += agrees && !IsWithdrawn(votes, i) ? 1 : 0;
    }
    if (2 * alike > voters) return candidate;
  }
  return std::nullopt;
}

}  // namespace neural
