#include "report/threshold_words.h"

#include <fmt/format.h>

#include "core/text.h"
#include "report/number_text.h"

namespace neural::report {
namespace {

using metrics::Goal;
using metrics::Shortfall;
using metrics::ThresholdChoice;

// "rows of the class "dog"", for a sentence.
std::string PositiveRowsPhrase(const ThresholdChoice& choice) {
  if (choice.positive) return "rows of the class " + Quoted(*choice.positive);
  return choice.view == metrics::View::kTop1 ? "right answers" : "positive rows";
}

std::string GuaranteeSentences(const ThresholdChoice& choice) {
  const std::string share = GivenPercent(choice.target.value);
  const std::string positives = PositiveRowsPhrase(choice);
  const std::string claim =
      choice.target.goal == Goal::kPrecision
          ? fmt::format("at least {} of the rows that it accepts are {}", share, positives)
          : fmt::format("it accepts at least {} of the {}", share, positives);
  return fmt::format(
      "With {} confidence, {}, in the long run. This assumes that new rows come from the same "
      "source as these {}, that these are independent draws which played no part in making the "
      "model, and that the target was set before looking at them.",
      GivenPercent(choice.target.level), claim, Count(choice.outcomes.rows()));
}

std::string NoGuaranteeSentences(const ThresholdChoice& choice) {
  const metrics::ThresholdTarget& target = choice.target;
  if (target.has_value()) {
    return fmt::format(
        "Nothing is promised: this empirical threshold was read off these rows, and on new ones "
        "such a threshold falls short of its {} about half the time.",
        GoalName(target.goal));
  }
  return fmt::format(
      "Nothing is promised: this threshold has the {} on these rows, and may do a little worse on "
      "new ones.",
      target.goal == Goal::kBestF1 ? "highest F1" : "lowest cost");
}

std::string TooFewRowsReason(const ThresholdChoice& choice) {
  const std::string minimum = WithCommas(*choice.shortfall->minimum_rows);
  if (choice.target.goal == Goal::kPrecision) {
    return fmt::format(
        "Too few rows: it takes at least {} even if none is wrong, and there are only {}.", minimum,
        Count(choice.outcomes.rows()));
  }
  return fmt::format(
      "Too few rows: it takes at least {} {}, and there are only {}. With so few, only accepting "
      "every row is safe.",
      minimum, PositiveRowsPhrase(choice), Count(choice.outcomes.positives()));
}

std::string NeverReachedReason(const ThresholdChoice& choice) {
  const auto& [threshold, outcomes] = *choice.shortfall->closest;
  return fmt::format(
      "Precision never reaches {} on these rows. The best is {} ({} of {}), at threshold {}.",
      GivenPercent(choice.target.value), Percent(outcomes.precision()),
      Count(outcomes.true_positives), Count(outcomes.accepted()), threshold);
}

std::string ShortOfEvidenceReason(const ThresholdChoice& choice) {
  std::string reason = fmt::format("Precision reaches {} on these rows, but that could be luck.",
                                   GivenPercent(choice.target.value));
  if (!choice.shortfall->closest) return reason;
  const auto& [threshold, outcomes] = *choice.shortfall->closest;
  const int64_t tolerated = *choice.shortfall->tolerated_errors;
  return fmt::format(
      "{} The strongest case, threshold {}, is not certified: it has {} wrong among {} accepted, "
      "{}.",
      reason, threshold, Count(outcomes.false_positives), Count(outcomes.accepted()),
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

}  // namespace

const char* GoalName(Goal goal) {
  if (goal == Goal::kPrecision) return "precision";
  if (goal == Goal::kRecall) return "recall";
  return goal == Goal::kBestF1 ? "best_f1" : "cost";
}

std::string Explanation(const ThresholdChoice& choice) {
  if (choice.guaranteed()) return GuaranteeSentences(choice);
  if (choice.met()) return NoGuaranteeSentences(choice);
  switch (choice.shortfall->cause) {
    case Shortfall::Cause::kTooFewRows:
      return TooFewRowsReason(choice);
    case Shortfall::Cause::kNeverReached:
      return NeverReachedReason(choice);
    case Shortfall::Cause::kShortOfEvidence:
      return ShortOfEvidenceReason(choice);
    case Shortfall::Cause::kNothingIsCheaper:
      return NothingIsCheaperReason(choice);
    case Shortfall::Cause::kNoPositives:
      break;
  }
  return fmt::format("There are no {}, so recall is undefined.", PositiveRowsPhrase(choice));
}

std::string Advice(const ThresholdChoice& choice) {
  if (choice.met() || !choice.target.asks_for_guarantee() || !choice.target.advise) return "";
  const Shortfall& shortfall = *choice.shortfall;
  const char* goal = GoalName(choice.target.goal);
  std::string advice = "That does not show the target to be out of reach. ";
  if (shortfall.rows_needed) {
    advice += fmt::format("{} {} rows like these would likely certify it. ",
                          choice.target.goal == Goal::kRecall
                              ? "About"
                              : "If the model is as good as it looks at its best, about",
                          WithCommas(*shortfall.rows_needed));
  } else {
    advice += "But nothing in these rows suggests that more of them would certify it. ";
  }
  if (!shortfall.certifiable_target) return advice + fmt::format("They certify no {}.", goal);
  return advice + fmt::format(
                      "The best that these rows would certify is --{} {}; a target picked after "
                      "seeing the rows is best confirmed on fresh ones.",
                      goal, *shortfall.certifiable_target);
}

}  // namespace neural::report
