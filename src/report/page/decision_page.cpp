#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "neural/report/threshold.h"
#include "report/json/json.h"
#include "report/page/page.h"
#include "report/words/sample_notes.h"
#include "report/words/shortfall_words.h"
#include "report/words/threshold_words.h"

namespace neural::report {
namespace {

using metrics::ThresholdChoice;

constexpr size_t kMostSlicesOnDecisionPage = 2000;
constexpr double kRoundingError = 1e-12;

constexpr std::array kRoundTargets = {0.01, 0.02,  0.05,  0.1,   0.2,    0.3,    0.4,    0.5,
                                      0.6,  0.7,   0.8,   0.85,  0.9,    0.95,   0.97,   0.98,
                                      0.99, 0.995, 0.998, 0.999, 0.9995, 0.9999, 0.99999};

// The round target that lies `steps` above `value`, or below it where `steps` is negative.
std::optional<double> RoundTargetNear(double value, int steps) {
  const auto [below, above] = std::ranges::equal_range(kRoundTargets, value);
  const auto index =
      steps < 0 ? below - kRoundTargets.begin() + steps : above - kRoundTargets.begin() + steps - 1;
  if (index < 0 || index >= std::ssize(kRoundTargets)) return std::nullopt;
  return kRoundTargets[index];
}

// Both sides of a triage move together. The best F1 and the least cost have no stricter form, and
// are set beside targets of precision near the one that they reach.
std::optional<metrics::ThresholdTarget> NearbyTarget(const ThresholdChoice& choice, int steps) {
  metrics::ThresholdTarget target = choice.target;
  target.advise = false;
  if (!target.has_value()) {
    if (!choice.met()) return std::nullopt;
    target.goal = metrics::Goal::kPrecision;
    target.value = choice.outcomes.precision();
    target.empirical = choice.weighted_rows;
  }
  const auto value = RoundTargetNear(target.value, steps);
  if (!value) return std::nullopt;
  target.value = *value;
  if (auto& reject = target.reject) {
    reject->value = RoundTargetNear(reject->value, steps).value_or(reject->value);
  }
  return target;
}

// As text, so that the page shows the very digits that the command prints.
Json ThresholdDigits(double threshold) {
  return std::isnan(threshold) ? Json() : Json(fmt::format("{}", threshold));
}

// Of a whole choice, or of one slice.
template <typename Choice>
Json WaysJson(const Choice& choice) {
  const double accepted = choice.outcomes.accepted() / choice.outcomes.rows();
  const double rejected = choice.rejection.rows() / choice.outcomes.rows();
  const double rest = 1 - accepted - rejected;
  return {{"met", choice.met()},
          {"rows", choice.outcomes.rows()},
          {"threshold", ThresholdDigits(choice.limit)},
          {"reject_threshold", ThresholdDigits(choice.rejection.limit)},
          {"accepted", accepted},
          {"reviewed", rest < kRoundingError ? 0 : rest},
          {"rejected", rejected},
          {"precision", choice.outcomes.precision()},
          {"npv", choice.rejection.npv()},
          {"wrongly_accepted", choice.outcomes.false_positives / choice.outcomes.rows()},
          {"wrongly_rejected", choice.rejection.positives / choice.outcomes.rows()},
          {"cause", choice.met() ? "" : CauseWords(choice.shortfall->cause)}};
}

Json TargetWaysJson(const ThresholdChoice& choice, const char* kind) {
  Json ways = WaysJson(choice);
  ways.update({{"aim", PlainAim(choice)},
               {"kind", kind},
               {"slices_met", std::ranges::count_if(choice.slices, &metrics::SliceChoice::met)}});
  if (choice.deferral) {
    ways["wrong_in_all"] = static_cast<double>(choice.deferral->errors) / choice.outcomes.rows();
    ways["saved"] = JsonOfOptional(SavedShare(choice));
  }
  return ways;
}

// The largest, where there are too many.
Json SliceWaysJson(const ThresholdChoice& choice) {
  std::vector<const metrics::SliceChoice*> shown;
  shown.reserve(choice.slices.size());
  for (const metrics::SliceChoice& slice : choice.slices) shown.push_back(&slice);
  if (shown.size() > kMostSlicesOnDecisionPage) {
    std::ranges::stable_sort(shown, std::greater(),
                             [](const auto* slice) { return slice->outcomes.rows(); });
    shown.resize(kMostSlicesOnDecisionPage);
  }
  Json slices = Json::array();
  for (const metrics::SliceChoice* slice : shown) {
    slices.push_back(WaysJson(*slice));
    slices.back()["name"] = slice->name;
  }
  return slices;
}

// The least precise, where there are too many.
Json AnsweredClassesJson(const ThresholdChoice& choice,
                         std::span<const metrics::AcceptedClass> classes) {
  Json list = Json::array();
  for (const auto& one : classes.first(std::min(classes.size(), kMostSlicesOnDecisionPage))) {
    list.push_back({{"name", one.name},
                    {"accepted", one.true_positives + one.false_positives},
                    {"wrong", one.false_positives},
                    {"precision", one.precision()},
                    {"clearly_below", IsClearlyBelowTarget(one, choice)}});
  }
  return list;
}

}  // namespace

// The page that assets/pages/decision.js draws.
std::string ToHtml(const ThresholdChoice& choice, const std::string& title, ThreadPool& pool) {
  Json targets = Json::array();
  for (const int steps : {-2, -1, 0, 1, 2}) {
    if (steps == 0) {
      targets.push_back(TargetWaysJson(choice, "chosen"));
    } else if (const auto other = NearbyTarget(choice, steps); other && choice.evidence) {
      targets.push_back(TargetWaysJson(metrics::ChooseThreshold(choice, *other, pool),
                                       steps < 0 ? "looser" : "stricter"));
    }
  }

  const metrics::ThresholdTarget& target = choice.target;
  const policy::Promise& promise = choice.policy->promise;
  const bool lists_classes = choice.policy->split != policy::Split::kClass && !choice.deferral;
  const auto classes = std::span(choice.by_predicted_class)
                           .first(lists_classes ? choice.by_predicted_class.size() : 0);
  return PageAround({{"page", "decision"},
                     {"title", title},
                     {"guaranteed", choice.guaranteed()},
                     {"standing", Standing(choice)},
                     {"goal", promise.goal},
                     {"is_triage", choice.target.reject.has_value()},
                     {"rows", choice.sample.rows},
                     {"of_tags", IsOfTags(choice)},
                     {"promise", choice.guaranteed() ? Claim(choice) : Explanation(choice)},
                     {"assumption", choice.guaranteed() ? Assumption(choice) : ""},
                     {"advice", Advice(choice)},
                     {"notes", SampleNotes(choice)},
                     {"decides", HasAnyThreshold(choice)},
                     {"positive", JsonOfOptional(choice.positive)},
                     {"missed_share", metrics::Ratio(choice.rejection.positives,
                                                     choice.outcomes.true_positives +
                                                         choice.outcomes.false_negatives)},
                     {"precision_target", JsonOfOptional(promise.precision)},
                     {"npv_target", JsonOfOptional(promise.npv)},
                     {"accuracy_target", JsonOfOptional(promise.accuracy)},
                     {"reject_word", target.rejects_by_npv() ? "up to" : "below"},
                     {"targets", targets},
                     {"slice_noun", SliceNoun(choice)},
                     {"slice_plural", SliceNoun(choice, true)},
                     {"slice_count", choice.slices.size()},
                     {"slices", SliceWaysJson(choice)},
                     {"class_count", classes.size()},
                     {"classes", AnsweredClassesJson(choice, classes)}});
}

}  // namespace neural::report
