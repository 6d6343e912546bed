#include "report/words/shortfall_words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "certify/target.h"
#include "certify/triage.h"
#include "core/text.h"
#include "report/words/number_text.h"
#include "report/words/threshold_words.h"

namespace neural::report {
namespace {

using metrics::Goal;
using metrics::Shortfall;
using metrics::ThresholdChoice;

// One promise that was not met: the only one, or one side of a triage.
struct UnmetSide {
  Goal goal;
  double value;
  const Shortfall& shortfall;

  const char* subject() const { return goal == Goal::kNpv ? "NPV" : "Precision"; }
  const char* decided() const { return goal == Goal::kNpv ? "rejected" : "accepted"; }
  // At the closest threshold, with the rows that this side decides as the accepted ones.
  metrics::WeightedOutcomes closest() const {
    const metrics::WeightedOutcomes& at = shortfall.closest->outcomes;
    return goal == Goal::kNpv ? metrics::Mirrored(at) : at;
  }
};

std::vector<UnmetSide> UnmetSidesOf(const ThresholdChoice& choice) {
  const metrics::ThresholdTarget& target = choice.target;
  std::vector<UnmetSide> sides;
  if (std::isnan(choice.threshold)) sides.push_back({target.goal, target.value, *choice.shortfall});
  if (choice.reject_shortfall) {
    sides.push_back({target.reject->goal, target.reject->value, *choice.reject_shortfall});
  }
  return sides;
}

std::string TooFewRowsReason(const ThresholdChoice& choice, const UnmetSide& side) {
  if (!side.shortfall.minimum_rows) return "Too few rows: none was left to certify on.";
  const std::string minimum = WithCommas(*side.shortfall.minimum_rows);
  if (side.goal != Goal::kRecall) {
    return fmt::format(
        "Too few rows: it takes at least {} even if none is wrong, and there are only {}.", minimum,
        Count(choice.outcomes.rows()));
  }
  return fmt::format(
      "Too few rows: it takes at least {} {}, and there are only {}. With so few, only {} is safe.",
      minimum, PositiveRowsPhrase(choice), Count(choice.outcomes.positives()),
      choice.target.reject ? "rejecting no row" : "accepting every row");
}

std::string NeverReachedReason(const UnmetSide& side) {
  const metrics::WeightedOutcomes at = side.closest();
  return fmt::format(
      "{} never reaches {} on these rows. The best is {} ({} of {}), at threshold {}.",
      side.subject(), GivenPercent(side.value), Percent(at.precision()), Count(at.true_positives),
      Count(at.accepted()), side.shortfall.closest->threshold);
}

std::string ShortOfEvidenceReason(const UnmetSide& side) {
  std::string reason = fmt::format("{} reaches {} on these rows, but that could be luck.",
                                   side.subject(), GivenPercent(side.value));
  if (!side.shortfall.closest) return reason;
  const int64_t tolerated = *side.shortfall.tolerated_errors;
  return fmt::format(
      "{} The strongest case, threshold {}, is not certified: it has {} wrong among {} {}, {}.",
      reason, side.shortfall.closest->threshold, Count(side.closest().false_positives),
      Count(side.closest().accepted()), side.decided(),
      tolerated < 0 ? "which are too few even with none wrong"
                    : fmt::format("where at most {} may be", WithCommas(tolerated)));
}

std::string NothingIsCheaperReason(const ThresholdChoice& choice) {
  const auto& [threshold, outcomes] = *choice.shortfall->closest;
  return fmt::format(
      "Accepting nothing is cheapest: on these rows it costs {}, and the best threshold, {}, costs "
      "{}.",
      Count(choice.target.CostOf(choice.outcomes)), threshold,
      Count(choice.target.CostOf(outcomes)));
}

std::string ReasonOfSide(const ThresholdChoice& choice, const UnmetSide& side) {
  switch (side.shortfall.cause) {
    case Shortfall::Cause::kTooFewRows:
      return TooFewRowsReason(choice, side);
    case Shortfall::Cause::kNeverReached:
      return NeverReachedReason(side);
    case Shortfall::Cause::kShortOfEvidence:
      return ShortOfEvidenceReason(side);
    case Shortfall::Cause::kNothingIsCheaper:
      return NothingIsCheaperReason(choice);
    case Shortfall::Cause::kOtherSideSuffices:
      return fmt::format(
          "The other side decides more rows alone than both can together. Ask more of it, or leave "
          "out --{}.",
          GoalName(side.goal));
    case Shortfall::Cause::kNoPositives:
      break;
  }
  return fmt::format("There are no {}, so recall is undefined.", PositiveRowsPhrase(choice));
}

std::string AdviceOnSide(const UnmetSide& side) {
  const Shortfall& shortfall = side.shortfall;
  std::string advice;
  if (shortfall.rows_needed) {
    advice = fmt::format("{} {} rows like these would likely certify it. ",
                         side.goal == Goal::kRecall
                             ? "About"
                             : "If the model is as good as it looks at its best, about",
                         WithCommas(*shortfall.rows_needed));
  } else if (shortfall.cause == Shortfall::Cause::kNeverReached) {
    advice = "But nothing in these rows suggests that more of them would certify it. ";
  } else {
    advice = "These rows say too little to tell how many more would certify it. ";
  }
  if (!shortfall.certifiable_target) {
    return advice + fmt::format("They certify no {}.", GoalWord(side.goal));
  }
  return advice + fmt::format(
                      "The best that these rows would certify is --{} {}; a target picked after "
                      "seeing the rows is best confirmed on fresh ones.",
                      GoalName(side.goal), *shortfall.certifiable_target);
}

const char* SideLabel(const ThresholdChoice& choice, const UnmetSide& side) {
  if (!choice.target.reject) return "";
  return side.goal == Goal::kPrecision ? "To accept: " : "To reject: ";
}

}  // namespace

const char* GoalWord(Goal goal) { return goal == Goal::kNpv ? "NPV" : GoalName(goal); }

const char* CauseName(Shortfall::Cause cause) {
  constexpr std::array kNames = {"too_few_rows", "never_reached",      "short_of_evidence",
                                 "no_positives", "nothing_is_cheaper", "other_side_suffices"};
  return kNames.at(static_cast<size_t>(cause));
}

std::string CauseWords(Shortfall::Cause cause) {
  std::string words = CauseName(cause);
  std::ranges::replace(words, '_', ' ');
  return words;
}

std::string Reason(const ThresholdChoice& choice) {
  if (!choice.slices.empty()) {
    return fmt::format("None of the {} {} gets {}. The cause for the largest is: {}.",
                       WithCommas(std::ssize(choice.slices)), SliceNoun(choice, true),
                       choice.target.reject ? "both thresholds" : "a threshold",
                       CauseWords(choice.shortfall->cause));
  }
  const std::vector<UnmetSide> sides = UnmetSidesOf(choice);
  std::string reason;
  if (choice.target.reject) {
    reason = sides.size() == 2 ? "Neither side has a threshold." : "Only one side has a threshold.";
  }
  for (const UnmetSide& side : sides) {
    reason += fmt::format("{}{}{}", reason.empty() ? "" : " ", SideLabel(choice, side),
                          ReasonOfSide(choice, side));
  }
  return reason;
}

std::string Advice(const ThresholdChoice& choice) {
  if (choice.met() || !choice.target.asks_for_guarantee() || !choice.target.advise) return "";
  if (!choice.slices.empty()) {
    return fmt::format(
        "That does not show the target to be out of reach. Each {} needs enough rows of its own: "
        "give more rows, merge small {} beforehand, or ask for less.",
        SliceNoun(choice), SliceNoun(choice, true));
  }
  std::string advice;
  for (const UnmetSide& side : UnmetSidesOf(choice)) {
    if (side.shortfall.cause == Shortfall::Cause::kOtherSideSuffices) continue;
    advice += fmt::format(" {}{}", SideLabel(choice, side), AdviceOnSide(side));
  }
  return advice.empty() ? "" : "That does not show the target to be out of reach." + advice;
}

}  // namespace neural::report
