#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/text.h"
#include "neural/report/threshold.h"
#include "report/words/number_text.h"
#include "report/words/paragraph.h"
#include "report/words/sample_notes.h"
#include "report/words/shortfall_words.h"
#include "report/words/text_table.h"
#include "report/words/threshold_words.h"

namespace neural::report {
namespace {

// "Threshold 0.9", or "Accept from 0.9 and reject up to 0.1".
std::string ThresholdsPhrase(const metrics::ThresholdChoice& choice) {
  const metrics::ThresholdTarget& target = choice.target;
  if (!target.needs_class_view()) return fmt::format("Threshold {}", choice.limit);
  const std::string low =
      fmt::format("{} {}", target.rejects_by_npv() ? "up to" : "below", choice.rejection.limit);
  if (std::isnan(choice.threshold)) return "Reject " + low;
  return fmt::format("Accept from {}{}", choice.limit,
                     std::isnan(choice.rejection.threshold) ? "" : " and reject " + low);
}

std::string ChoiceHeadline(const metrics::ThresholdChoice& choice) {
  const metrics::ThresholdTarget& target = choice.target;
  const std::string standing = Standing(choice);
  if (choice.met() && choice.slices.empty()) {
    return fmt::format("{} for {}: {}\n", ThresholdsPhrase(choice), Aim(choice), standing);
  }
  if (choice.met()) {
    return fmt::format("Thresholds for {}, in {} of {}: {}\n", Aim(choice),
                       WithCommas(std::ranges::count_if(choice.slices, &metrics::SliceChoice::met)),
                       WithCommas(std::ssize(choice.slices)), standing);
  }
  if (!target.asks_for_guarantee()) return fmt::format("No threshold for {}\n", Aim(choice));
  return fmt::format("Cannot certify {} with {} confidence\n", Aim(choice),
                     GivenPercent(target.level));
}

std::string ChoiceViewLine(const metrics::ThresholdChoice& choice) {
  if (!choice.view) return "";
  if (IsOfTags(choice)) return "Each tag of a row is judged by its own score.\n";
  if (choice.policy->scores.saved_prediction) {
    return "View top1: a row is judged by the score of its saved prediction.\n";
  }
  if (!choice.positive) return "View top1: a row is judged by its highest score.\n";
  return fmt::format("View class: a row is judged by its score for {}.\n",
                     Quoted(*choice.positive));
}

std::string ChoiceOutcomesTable(const metrics::ThresholdChoice& choice) {
  const metrics::WeightedOutcomes& at = choice.outcomes;
  std::vector<std::string> headings = {"TP", "FP", "TN", "FN", "precision", "recall", "coverage"};
  std::vector<std::string> cells = {Count(at.true_positives), Count(at.false_positives),
                                    Count(at.true_negatives), Count(at.false_negatives),
                                    Percent(at.precision()),  Percent(at.recall()),
                                    Percent(at.coverage())};
  if (choice.target.goal == metrics::Goal::kBestF1) {
    headings.emplace_back("F1");
    cells.push_back(Percent(at.f1()));
  } else if (choice.target.goal == metrics::Goal::kCost) {
    headings.emplace_back("cost");
    cells.push_back(Count(choice.target.CostOf(at)));
  }
  TextTable table(headings, 0);
  table.AddRow(cells);
  return table.ToString();
}

std::string SidesTable(const metrics::ThresholdChoice& choice) {
  const metrics::WeightedOutcomes& at = choice.outcomes;
  const metrics::Rejection& low = choice.rejection;
  TextTable table({"", "rows", "share", "positive", "negative", "right"});
  const auto add = [&](const char* way, double positives, double negatives, double right) {
    table.AddRow({way, Count(positives + negatives), Percent((positives + negatives) / at.rows()),
                  Count(positives), Count(negatives), std::isnan(right) ? "" : Percent(right)});
  };
  if (choice.target.reject) add("accept", at.true_positives, at.false_positives, at.precision());
  add("review", std::max(0.0, at.false_negatives - low.positives),
      std::max(0.0, at.true_negatives - low.negatives), metrics::kUndefined);
  add("reject", low.positives, low.negatives, low.npv());
  return table.ToString();
}

std::string DeferralTable(const metrics::ThresholdChoice& choice) {
  const metrics::WeightedOutcomes& at = choice.outcomes;
  const bool agrees = choice.target.goal == metrics::Goal::kAgreement;
  TextTable table({"answered by", "rows", "share", agrees ? "differ" : "wrong",
                   agrees ? "agreement" : "accuracy"});
  const auto add = [&](const char* who, double rows, double wrong) {
    table.AddRow(
        {who, Count(rows), Percent(rows / at.rows()), Count(wrong), Percent(1 - wrong / rows)});
  };
  const auto errors = static_cast<double>(choice.deferral->errors);
  add("cheap model", at.accepted(), at.false_positives);
  add("dear model", at.rows() - at.accepted(), errors - at.false_positives);
  add("both", at.rows(), errors);
  return table.ToString();
}

std::string TableOfChoice(const metrics::ThresholdChoice& choice) {
  if (choice.deferral) return DeferralTable(choice);
  return choice.target.needs_class_view() ? SidesTable(choice) : ChoiceOutcomesTable(choice);
}

std::string SliceChoicesTable(const metrics::ThresholdChoice& choice) {
  constexpr size_t kMostShown = 50;
  const auto threshold = [](double value) {
    return std::isnan(value) ? std::string("none") : fmt::format("{}", value);
  };
  const bool accepts = choice.target.goal != metrics::Goal::kNpv;
  const bool rejects = choice.target.needs_class_view();
  const bool by_recall = choice.target.goal == metrics::Goal::kRecall;
  std::vector<std::string> headings = {SliceNoun(choice), "rows"};
  if (accepts) {
    headings.insert(headings.end(),
                    {"threshold", "accepted", "wrong", by_recall ? "recall" : "precision"});
  }
  if (rejects) {
    headings.insert(
        headings.end(),
        {choice.target.rejects_by_npv() ? "reject up to" : "reject below", "rejected", "wrong"});
  }
  std::vector<const metrics::SliceChoice*> shown;
  shown.reserve(choice.slices.size());
  for (const metrics::SliceChoice& slice : choice.slices) shown.push_back(&slice);
  if (shown.size() > kMostShown) {
    std::ranges::stable_sort(shown, std::greater(),
                             [](const auto* one) { return one->outcomes.rows(); });
    shown.resize(kMostShown);
  }
  TextTable table(headings);
  for (const metrics::SliceChoice* slice : shown) {
    const metrics::WeightedOutcomes& at = slice->outcomes;
    std::vector<std::string> cells = {slice->name, Count(at.rows())};
    if (accepts) {
      cells.insert(cells.end(),
                   {threshold(slice->limit), Count(at.accepted()), Count(at.false_positives),
                    Percent(by_recall ? at.recall() : at.precision())});
    }
    if (rejects) {
      cells.insert(cells.end(), {threshold(slice->rejection.limit), Count(slice->rejection.rows()),
                                 Count(slice->rejection.positives)});
    }
    cells.push_back(slice->met() ? "" : CauseWords(slice->shortfall->cause));
    table.AddRow(std::move(cells));
  }
  std::string text = fmt::format("A {} with no threshold, or one never seen, goes to a person.\n{}",
                                 SliceNoun(choice), table.ToString());
  if (shown.size() < choice.slices.size()) {
    text += fmt::format("  and {} more, none larger; --json has all.\n",
                        WithCommas(std::ssize(choice.slices) - std::ssize(shown)));
  }
  return text;
}

std::string AcceptedClassesTable(const metrics::ThresholdChoice& choice) {
  constexpr size_t kMostShown = 10;
  const std::vector<metrics::AcceptedClass>& classes = choice.by_predicted_class;
  const bool has_target = choice.target.goal == metrics::Goal::kPrecision;
  TextTable table({"predicted", "accepted", "wrong", "precision"});
  for (size_t i = 0; i < std::min(classes.size(), kMostShown); ++i) {
    const metrics::AcceptedClass& one = classes[i];
    const char* standing = "";
    if (has_target && one.precision() < choice.target.value) {
      standing = IsClearlyBelowTarget(one, choice) ? "below the target" : "perhaps bad luck";
    }
    table.AddRow({one.name, Count(one.true_positives + one.false_positives),
                  Count(one.false_positives), Percent(one.precision()), standing});
  }
  std::string text = has_target ? "The target is for all accepted rows together. By class:\n"
                                : "The accepted rows by class:\n";
  text += table.ToString();
  if (classes.size() > kMostShown) {
    text += fmt::format("  and {} more, none less precise; --json has all.\n",
                        WithCommas(static_cast<int64_t>(classes.size() - kMostShown)));
  }
  if (has_target && classes.front().precision() < choice.target.value && choice.slices.empty()) {
    text += "--per-class certifies a threshold for each class.\n";
  }
  return text;
}

}  // namespace

std::string ToText(const metrics::ThresholdChoice& choice) {
  std::string text = ChoiceHeadline(choice) + ChoiceViewLine(choice);
  text += '\n' + Paragraph(Explanation(choice));
  if (choice.bounded) {
    text += Paragraph(
        "The rows were summarised in bins, and only thresholds between bins were tried. The counts "
        "are exact.");
  }
  if (const std::string advice = Advice(choice); !advice.empty()) text += '\n' + Paragraph(advice);
  if (HasAnyThreshold(choice)) {
    if (!choice.met() && choice.slices.empty()) text += '\n' + ThresholdsPhrase(choice) + ".\n";
    text += choice.weighted_rows ? "\nOn these rows, by weight:\n" : "\nOn these rows:\n";
    text += TableOfChoice(choice);
    text += '\n' + Paragraph(Workload(choice));
  }
  for (const std::string& note : SampleNotes(choice)) text += '\n' + Paragraph(note);
  if (!choice.slices.empty()) text += '\n' + SliceChoicesTable(choice);
  const bool per_class = choice.policy->split == policy::Split::kClass;
  if (!choice.by_predicted_class.empty() && !per_class && !choice.deferral) {
    text += '\n' + AcceptedClassesTable(choice);
  }
  return text;
}

}  // namespace neural::report
