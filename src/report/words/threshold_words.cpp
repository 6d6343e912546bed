#include "report/words/threshold_words.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <vector>

#include "core/text.h"
#include "measure/base/binomial.h"
#include "report/words/number_text.h"
#include "report/words/shortfall_words.h"

namespace neural::report {
namespace {

using metrics::Goal;
using metrics::ThresholdChoice;

// Whether the promise of a recall is about escaping rejection, and not about being accepted.
bool CountsReviewedAsFound(const ThresholdChoice& choice) {
  return choice.target.reject && choice.target.reject->goal == Goal::kRecall;
}

std::string ClaimOf(const ThresholdChoice& choice, Goal goal, double value) {
  const std::string share = GivenPercent(value);
  const std::string positives = PositiveRowsPhrase(choice);
  if (goal == Goal::kPrecision) {
    return fmt::format("at least {} of the rows that it accepts are {}", share, positives);
  }
  if (goal == Goal::kNpv) {
    return fmt::format("at least {} of the rows that it rejects are not {}", share, positives);
  }
  if (goal == Goal::kAccuracy) return fmt::format("at least {} of all answers are right", share);
  if (goal == Goal::kAgreement) {
    return fmt::format("at least {} of all answers agree with the dear model's", share);
  }
  return CountsReviewedAsFound(choice)
             ? fmt::format("at least {} of the {} escape rejection", share, positives)
             : fmt::format("it accepts at least {} of the {}", share, positives);
}

// Whom the promise is about, where that is more than one threshold.
std::string ScopeSentences(const ThresholdChoice& choice) {
  const metrics::ThresholdTarget& target = choice.target;
  std::string text;
  if (CountsReviewedAsFound(choice)) text += " A row that goes to a person counts as found.";
  if (target.goal == Goal::kAgreement) text += " That is no promise that they are right.";
  if (target.defers()) text += " The cheap model's own answers may fall short of that share.";
  if (const int64_t skipped = choice.sample.skipped_rows; skipped > 0) {
    text += fmt::format(" It says nothing of rows like the {} that {} left out.",
                        skipped == 1 ? "one" : WithCommas(skipped), skipped == 1 ? "was" : "were");
  }
  if (choice.slices.empty()) return text;
  const char* noun = SliceNoun(choice);
  if (!choice.policy->promise.each) {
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

// Whole numbers that add up to 10,000.
struct RowsEachWay {
  int64_t accepted = 0;
  int64_t rejected = 0;
  int64_t reviewed = 0;
};

RowsEachWay OfTenThousand(const metrics::WeightedOutcomes& outcomes,
                          const metrics::Rejection& rejection) {
  const auto scaled = [&outcomes](double rows) -> int64_t {
    return rows > 0 ? std::llround(10'000 * rows / outcomes.rows()) : 0;
  };
  const int64_t accepted = scaled(outcomes.accepted());
  const int64_t decided = scaled(outcomes.accepted() + rejection.rows());
  return {accepted, decided - accepted, 10'000 - decided};
}

// The errors that were seen are fewer, and must not be taken for the promise.
std::string AllowanceSentence(const ThresholdChoice& choice, const RowsEachWay& ways) {
  if (!choice.guaranteed()) return "";
  const policy::Promise& promise = choice.policy->promise;
  std::vector<std::string> allowed;
  const auto allow = [&allowed](std::optional<double> target, int64_t rows, const char* which) {
    if (!target || rows == 0) return;
    const double wrong = (1 - *target) * static_cast<double>(rows);
    allowed.push_back(
        fmt::format("{} of the {}",
                    wrong < 1 ? fmt::format("{:.1g}", wrong) : Count(std::round(wrong)), which));
  };
  allow(promise.precision, ways.accepted, "accepted");
  allow(promise.npv, ways.rejected, "rejected");
  if (allowed.empty()) return "";
  return fmt::format(" The promise allows about {} to be wrong.", fmt::join(allowed, " and "));
}

std::string DeferralWorkload(const ThresholdChoice& choice) {
  const int64_t cheap = OfTenThousand(choice.outcomes, choice.rejection).accepted;
  std::string text =
      fmt::format("In every 10,000 new rows, the cheap model answers about {} and the dear one {}.",
                  WithCommas(cheap), WithCommas(10'000 - cheap));
  if (const auto saved = SavedShare(choice)) {
    const double dear_alone = 10'000 * choice.target.prices[1];
    text += fmt::format(" They cost {}, where the dear model alone costs {}: {} {}.",
                        Count(dear_alone * (1 - *saved)), Count(dear_alone),
                        Percent(std::abs(*saved)), *saved < 0 ? "more" : "less");
  }
  return text;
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

std::string PlainAim(const ThresholdChoice& choice) {
  const metrics::ThresholdTarget& target = choice.target;
  if (!target.has_value()) return Aim(choice);
  const auto aim_of = [&choice](Goal goal, double value) {
    std::string words = "all answers right";
    if (goal == Goal::kPrecision) words = "accepted rows right";
    if (goal == Goal::kNpv) words = "rejected rows right";
    if (goal == Goal::kCoverage) words = "rows accepted";
    if (goal == Goal::kAgreement) words = "all answers in agreement";
    if (goal == Goal::kRecall) {
      words = PositiveRowsPhrase(choice) + (choice.positive ? " found" : " accepted");
    }
    return fmt::format("{} of {}", GivenPercent(value), words);
  };
  std::string aim = aim_of(target.goal, target.value);
  if (target.reject) aim += " and " + aim_of(target.reject->goal, target.reject->value);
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
  const auto& period = choice.policy->promise.period;
  return fmt::format(
      "This assumes that new rows come from the same source as these {}{}, that {} are independent "
      "draws which played no part in making the model, and that the target was set before looking "
      "at them.",
      WithCommas(choice.sample.rows - choice.sample.calibration_rows),
      period ? fmt::format(" of {} to {}", Printable(period->first), Printable(period->last)) : "",
      choice.sample.keys.empty() ? "these" : "these or their groups");
}

std::string Standing(const ThresholdChoice& choice) {
  if (!choice.guaranteed()) return "empirical, not guaranteed";
  return fmt::format("guaranteed with {} confidence{}{}", GivenPercent(choice.target.level),
                     choice.policy->promise.each ? ", each by itself" : "",
                     choice.sample.skipped_rows > 0 ? ", for rows like those kept" : "");
}

std::string Explanation(const ThresholdChoice& choice) {
  if (choice.guaranteed()) return Claim(choice) + ' ' + Assumption(choice);
  return choice.met() ? NoGuaranteeSentences(choice) : Reason(choice);
}

bool IsClearlyBelowTarget(const metrics::AcceptedClass& one, const ThresholdChoice& choice) {
  if (choice.target.goal != Goal::kPrecision) return false;
  if (choice.weighted_rows) return one.precision() < choice.target.value;
  const int64_t right = std::llround(one.true_positives);
  const int64_t accepted = right + std::llround(one.false_positives);
  return metrics::BinomialCdf(right, accepted, choice.target.value) < 0.05;
}

std::optional<double> SavedShare(const ThresholdChoice& choice) {
  const std::vector<double>& prices = choice.target.prices;
  if (prices.empty() || !choice.met()) return std::nullopt;
  // The cheap model scores every row, also those that it leaves to the dear one.
  return choice.outcomes.coverage() - prices[0] / prices[1];
}

std::string Workload(const ThresholdChoice& choice) {
  if (choice.target.defers()) return DeferralWorkload(choice);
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
      fmt::format("In every 10,000 {}, about {}",
                  IsOfTags(choice) ? "pairs of a row and a tag" : "new rows", ways.front());
  for (size_t i = 1; i < ways.size(); ++i)
    text += (i + 1 == ways.size() ? " and " : ", ") + ways[i];
  return text + '.' + AllowanceSentence(choice, {accepted, rejected, reviewed});
}

bool IsOfTags(const ThresholdChoice& choice) { return choice.policy->split == policy::Split::kTag; }

const char* SliceNoun(const ThresholdChoice& choice, bool plural) {
  if (IsOfTags(choice)) return plural ? "tags" : "tag";
  if (choice.policy->split == policy::Split::kClass) {
    return plural ? "classes" : "class";
  }
  return plural ? "slices" : "slice";
}

std::string PositiveRowsPhrase(const ThresholdChoice& choice) {
  if (choice.positive) return "rows of the class " + Quoted(*choice.positive);
  return choice.view == metrics::View::kTop1 ? "right answers" : "positive rows";
}

std::string KeyPhrase(const metrics::RowKey& key) {
  if (key.kind == metrics::RowKey::Kind::kScore) return "score";
  return key.kind == metrics::RowKey::Kind::kDuplicates ? "set of duplicates" : Quoted(key.column);
}

bool HasAnyThreshold(const ThresholdChoice& choice) {
  return choice.met() || choice.outcomes.accepted() + choice.rejection.rows() > 0;
}

}  // namespace neural::report
