#include "report/words/shortfall_words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "certify/choosing/target.h"
#include "certify/choosing/triage.h"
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

  const char* subject() const {
    return goal == Goal::kNpv ? "Negative predictive value" : "Precision";
  }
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
        Count(side.shortfall.rows));
  }
  return fmt::format(
      "Too few rows: it takes at least {} {}, and there are only {}. With so few, only {} is safe.",
      minimum, PositiveRowsPhrase(choice), Count(side.shortfall.rows),
      choice.target.reject ? "rejecting no row" : "accepting every row");
}

std::string NeverReachedReason(const UnmetSide& side) {
  const metrics::WeightedOutcomes at = side.closest();
  return fmt::format(
      "{} never reaches {} on these rows. The best is {} ({} of {}), at threshold {}.",
      side.subject(), GivenPercent(side.value), Percent(at.precision()), Count(at.true_positives),
      Count(at.accepted()), side.shortfall.closest->threshold);
}

std::string CheapModelErrsReason(const ThresholdChoice& choice) {
  const auto& [threshold, at] = *choice.shortfall->closest;
  return fmt::format(
      "The cheap model can take no row: even its most confident ones, the {} with the score {}, "
      "add too many errors.",
      Count(at.accepted()), threshold);
}

std::string DearModelErrsReason(const ThresholdChoice& choice, const Shortfall& shortfall) {
  const std::string found =
      choice.deferral && !shortfall.key
          ? fmt::format(" It has {} such answers.", WithCommas(choice.deferral->dear_errors))
          : "";
  return fmt::format(
      "The dear model itself is wrong, or gives no answer, too often: among {} rows, at most {} "
      "answers may be wrong.{}",
      Count(shortfall.rows), WithCommas(*shortfall.tolerated_errors), found);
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
      tolerated < 0
          ? "which are too few even with none wrong, since all thresholds are tried at once"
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
      return choice.target.defers() ? CheapModelErrsReason(choice) : NeverReachedReason(side);
    case Shortfall::Cause::kShortOfEvidence:
      return ShortOfEvidenceReason(side);
    case Shortfall::Cause::kNothingIsCheaper:
      return NothingIsCheaperReason(choice);
    case Shortfall::Cause::kOtherSideSuffices:
      return fmt::format(
          "The other side decides more rows alone than both can together. Ask more of it, or leave "
          "out --{}.",
          GoalName(side.goal));
    case Shortfall::Cause::kTooManyUnusual:
      return fmt::format(
          "No threshold may accept the {} rows that are unusual or have no answer, "
          "and they are too many for this target.",
          Count(choice.unusual));
    case Shortfall::Cause::kDearModelErrs:
      return DearModelErrsReason(choice, side.shortfall);
    case Shortfall::Cause::kNoPositives:
      break;
  }
  return fmt::format("There are no {}, so recall is undefined.", PositiveRowsPhrase(choice));
}

std::string AdviceOnSide(const UnmetSide& side) {
  const Shortfall& shortfall = side.shortfall;
  std::string advice;
  if (shortfall.rows_needed) {
    advice = fmt::format(
        "{} fresh sample of about {} {} like these would likely certify it. ",
        side.goal == Goal::kRecall ? "A" : "If the model is as good as it looks at its best, a",
        WithCommas(*shortfall.rows_needed), shortfall.key ? "groups" : "rows");
  } else if (shortfall.cause == Shortfall::Cause::kTooManyUnusual) {
    advice = "But more rows are unlikely to certify it. ";
  } else if (shortfall.cause == Shortfall::Cause::kNeverReached) {
    advice = "But nothing in these rows suggests that more of them would certify it. ";
  } else {
    advice = "These rows say too little to tell how large a fresh sample would certify it. ";
  }
  if (!shortfall.certifiable_target) {
    return advice + fmt::format("They certify no {}.", GoalWord(side.goal));
  }
  return advice + fmt::format(
                      "These rows would pass --{} {}, but a target that is picked after seeing "
                      "them has no guarantee until a fresh sample certifies it.",
                      GoalName(side.goal), *shortfall.certifiable_target);
}

std::string KeyLabel(const ThresholdChoice& choice, const Shortfall& shortfall) {
  if (!shortfall.key) return "";
  return fmt::format("Each {} counts as one row. ", KeyPhrase(choice.sample.keys[*shortfall.key]));
}

const char* SideLabel(const ThresholdChoice& choice, const UnmetSide& side) {
  if (!choice.target.reject) return "";
  return side.goal == Goal::kPrecision ? "To accept: " : "To reject: ";
}

}  // namespace

const char* GoalWord(Goal goal) {
  return goal == Goal::kNpv ? "negative predictive value" : GoalName(goal);
}

const char* CauseName(Shortfall::Cause cause) {
  constexpr std::array kNames = {"too_few_rows",     "never_reached",      "short_of_evidence",
                                 "no_positives",     "nothing_is_cheaper", "other_side_suffices",
                                 "too_many_unusual", "dear_model_errs"};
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
    reason += fmt::format("{}{}{}{}", reason.empty() ? "" : " ", SideLabel(choice, side),
                          KeyLabel(choice, side.shortfall), ReasonOfSide(choice, side));
  }
  return reason;
}

std::string Advice(const ThresholdChoice& choice) {
  if (choice.met() || !choice.target.asks_for_guarantee() || !choice.target.advise) return "";
  if (!choice.slices.empty()) {
    return fmt::format(
        "That does not show the target to be out of reach. Each {} needs enough rows of its own: "
        "certify on a larger, fresh sample, with small {} merged beforehand.",
        SliceNoun(choice), SliceNoun(choice, true));
  }
  if (choice.target.defers()) {
    const double allowed = (1 - choice.target.value) * choice.outcomes.rows();
    if (choice.deferral && static_cast<double>(choice.deferral->dear_errors) > allowed) {
      return "More rows are unlikely to help. It takes a better dear model, or a lower target and "
             "a fresh sample.";
    }
    return "A fresh sample may certify it, if it is larger or the target is lower.";
  }
  std::string advice;
  for (const UnmetSide& side : UnmetSidesOf(choice)) {
    if (side.shortfall.cause == Shortfall::Cause::kOtherSideSuffices) continue;
    advice += fmt::format(" {}{}", SideLabel(choice, side), AdviceOnSide(side));
  }
  if (advice.empty()) return "";
  return "That does not show the target to be out of reach." + advice +
         " Adding rows until it passes voids the guarantee: neural label is made for that.";
}

}  // namespace neural::report
