#include "report/words/threshold_words.h"

#include <fmt/format.h>

#include <cmath>

#include "core/text.h"
#include "report/words/number_text.h"
#include "report/words/shortfall_words.h"

namespace neural::report {
namespace {

using metrics::Goal;
using metrics::ThresholdChoice;

std::string ClaimOf(const ThresholdChoice& choice, Goal goal, double value) {
  const std::string share = GivenPercent(value);
  const std::string positives = PositiveRowsPhrase(choice);
  if (goal == Goal::kPrecision) {
    return fmt::format("at least {} of the rows that it accepts are {}", share, positives);
  }
  if (goal == Goal::kNpv) {
    return fmt::format("at least {} of the rows that it rejects are not {}", share, positives);
  }
  return choice.target.reject
             ? fmt::format("at least {} of the {} escape rejection", share, positives)
             : fmt::format("it accepts at least {} of the {}", share, positives);
}

// Whom the promise is about, where that is more than one threshold.
std::string ScopeSentences(const ThresholdChoice& choice) {
  const metrics::ThresholdTarget& target = choice.target;
  std::string text;
  if (target.reject && target.reject->goal == Goal::kRecall) {
    text += " A row that goes to a person counts as found.";
  }
  if (choice.slices.empty()) return text;
  const char* noun = SliceNoun(choice);
  if (!choice.policy || !choice.policy->promise.each) {
    return text + fmt::format(" That holds for every {} with a threshold, all at once.", noun);
  }
  return text +
         fmt::format(
             " Each {}'s promise stands alone: of these {}, up to {:.2g} are wrong on average.",
             noun, WithCommas(std::ssize(choice.slices)),
             (1 - target.level) * static_cast<double>(choice.slices.size()));
}

std::string NoGuaranteeSentences(const ThresholdChoice& choice) {
  const metrics::ThresholdTarget& target = choice.target;
  if (target.goal == Goal::kCoverage) {
    return "Nothing is promised: this threshold accepts that share of these rows, and of new ones "
           "it may accept a little more or less.";
  }
  if (target.has_value()) {
    return fmt::format(
        "Nothing is promised: this empirical threshold was read off these rows, and on new ones "
        "such a threshold falls short of its {} about half the time.",
        GoalWord(target.goal));
  }
  return fmt::format(
      "Nothing is promised: this threshold has the {} on these rows, and may do a little worse on "
      "new ones.",
      target.goal == Goal::kBestF1 ? "highest F1" : "lowest cost");
}

std::string GroupNote(const metrics::SampleFigures& sample, const policy::Promise& promise) {
  std::string note = fmt::format(
      "The {} rows are in {} groups by {}. At most one row of each was drawn: {} were used. {}",
      WithCommas(sample.rows), WithCommas(*sample.groups), Quoted(*promise.group),
      WithCommas(sample.rows_used),
      promise.group_cap == 1
          ? "The promise counts every group alike, however many rows it has."
          : fmt::format("The promise counts a group as its rows, up to {}.", promise.group_cap));
  if (sample.groups_over_cap == 0) return note;
  return note + fmt::format(
                    " Warning: the groups differ in size, and {} have more than {} row{}. If large "
                    "groups fare worse, the figure over all rows can miss the target. To promise "
                    "that, give --group-cap the largest size that a group can have.",
                    WithCommas(sample.groups_over_cap), promise.group_cap,
                    promise.group_cap == 1 ? "" : "s");
}

std::string SingleThresholdNote(const ThresholdChoice& choice) {
  std::string single =
      choice.target.reject ? "One threshold, for the precision alone" : "One threshold";
  if (!choice.slices.empty())
    single += fmt::format(", promising nothing for each {}", SliceNoun(choice));
  if (choice.sample->calibration_rows > 0) single += ", without calibration";
  if (choice.sample->groups) single += ", taking all rows for independent";
  const bool by_npv = choice.target.goal == Goal::kNpv;
  const double rejected = by_npv || choice.target.reject ? choice.rejection.rows() : 0;
  const double decided = (choice.outcomes.accepted() + rejected) / choice.outcomes.rows();
  const char* verb = by_npv ? "reject" : "accept";
  return fmt::format("This {}s {} of the rows. {}, would {} {}.",
                     choice.target.reject ? "decide" : verb, Percent(decided > 0 ? decided : 0),
                     single, verb,
                     *choice.single_coverage > 0 ? Percent(*choice.single_coverage) : "none");
}

}  // namespace

std::string Aim(const ThresholdChoice& choice) {
  const metrics::ThresholdTarget& target = choice.target;
  std::string aim = fmt::format("{} {}", GivenPercent(target.value), GoalWord(target.goal));
  if (const auto& reject = target.reject) {
    aim += fmt::format(" and {} {}", GivenPercent(reject->value), GoalWord(reject->goal));
  }
  if (target.goal == Goal::kBestF1) aim = "the best F1";
  if (target.goal == Goal::kCost) {
    aim = fmt::format("the least cost, at {} an FP and {} an FN", target.false_positive_cost,
                      target.false_negative_cost);
  }
  return choice.slices.empty() ? aim : fmt::format("{} in each {}", aim, SliceNoun(choice));
}

std::string Claim(const ThresholdChoice& choice) {
  const metrics::ThresholdTarget& target = choice.target;
  std::string claim = ClaimOf(choice, target.goal, target.value);
  if (target.reject) claim += " and " + ClaimOf(choice, target.reject->goal, target.reject->value);
  return fmt::format("With {} confidence, {}, in the long run.{}", GivenPercent(target.level),
                     claim, ScopeSentences(choice));
}

std::string Assumption(const ThresholdChoice& choice) {
  const bool grouped = choice.sample && choice.sample->groups;
  return fmt::format(
      "This assumes that new rows come from the same source as these {}, that {} are independent "
      "draws which played no part in making the model, and that the target was set before looking "
      "at them.",
      Count(choice.outcomes.rows() /
            static_cast<double>(IsOfTags(choice) ? choice.slices.size() : 1)),
      grouped ? "their groups" : "these");
}

std::string Explanation(const ThresholdChoice& choice) {
  if (choice.guaranteed()) return Claim(choice) + ' ' + Assumption(choice);
  return choice.met() ? NoGuaranteeSentences(choice) : Reason(choice);
}

RowsEachWay OfTenThousand(const metrics::WeightedOutcomes& outcomes,
                          const metrics::Rejection& rejection) {
  const auto scaled = [&outcomes](double rows) -> int64_t {
    return rows > 0 ? std::llround(10'000 * rows / outcomes.rows()) : 0;
  };
  const int64_t accepted = scaled(outcomes.accepted());
  const int64_t decided = scaled(outcomes.accepted() + rejection.rows());
  return {accepted, decided - accepted, 10'000 - decided};
}

std::string Workload(const ThresholdChoice& choice) {
  const auto [accepted, rejected, reviewed] = OfTenThousand(choice.outcomes, choice.rejection);
  const std::string name = choice.positive ? Quoted(*choice.positive) : "positive";
  std::vector<std::string> ways;
  if (choice.target.goal != Goal::kNpv) {
    ways.push_back(fmt::format("{} are accepted{}", WithCommas(accepted),
                               choice.positive ? " as " + name : ""));
  }
  if (choice.rejection.rows() > 0 || !std::isnan(choice.rejection.threshold)) {
    ways.push_back(fmt::format("{} are rejected unseen as not {}", WithCommas(rejected), name));
  }
  const bool leaves_none = reviewed == 0 && ways.size() == 2 && !choice.target.reject;
  if (!leaves_none) ways.push_back(WithCommas(reviewed) + " go to a person");
  std::string text =
      fmt::format("Of 10,000 {}, about {}", IsOfTags(choice) ? "pairs of a row and a tag" : "rows",
                  ways.front());
  for (size_t i = 1; i < ways.size(); ++i)
    text += (i + 1 == ways.size() ? " and " : ", ") + ways[i];
  return text + '.';
}

std::vector<std::string> SampleNotes(const ThresholdChoice& choice) {
  std::vector<std::string> notes;
  if (!choice.sample || !choice.policy) return notes;
  if (const auto& calibration = choice.policy->calibration) {
    notes.push_back(fmt::format(
        "{} of the {} rows fitted a temperature ({:.3g}) and a bias for each class, and played no "
        "other part. Answers and thresholds are those of the calibrated probabilities, so apply "
        "them through the saved policy.",
        WithCommas(choice.sample->calibration_rows), WithCommas(choice.sample->rows),
        calibration->temperature));
  }
  if (choice.sample->groups) notes.push_back(GroupNote(*choice.sample, choice.policy->promise));
  if (choice.single_coverage) notes.push_back(SingleThresholdNote(choice));
  return notes;
}

bool IsOfTags(const ThresholdChoice& choice) {
  // Without a policy the choice is an evaluation's, whose only parts are tags.
  return choice.policy ? choice.policy->split == policy::Split::kTag : !choice.slices.empty();
}

const char* SliceNoun(const ThresholdChoice& choice, bool plural) {
  if (IsOfTags(choice)) return plural ? "tags" : "tag";
  if (choice.policy && choice.policy->split == policy::Split::kClass) {
    return plural ? "classes" : "class";
  }
  return plural ? "slices" : "slice";
}

std::string PositiveRowsPhrase(const ThresholdChoice& choice) {
  if (choice.positive) return "rows of the class " + Quoted(*choice.positive);
  return choice.view == metrics::View::kTop1 ? "right answers" : "positive rows";
}

bool HasAnyThreshold(const ThresholdChoice& choice) {
  return choice.met() || choice.outcomes.accepted() + choice.rejection.rows() > 0;
}

}  // namespace neural::report
