#include "report/page/decision_page.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>

#include "report/json/json.h"
#include "report/page/page.h"
#include "report/words/shortfall_words.h"
#include "report/words/threshold_words.h"

namespace neural::report {
namespace {

using metrics::ThresholdChoice;

constexpr size_t kMostSlicesOnDecisionPage = 2000;

// As text, so that the page shows the very digits that the command prints.
Json ThresholdDigits(double threshold) {
  return std::isnan(threshold) ? Json() : Json(fmt::format("{}", threshold));
}

// Of a whole choice, or of one slice.
template <typename Choice>
Json WaysJson(const Choice& choice) {
  const RowsEachWay ways = OfTenThousand(choice.outcomes, choice.rejection);
  return {{"met", choice.met()},
          {"rows", choice.outcomes.rows()},
          {"threshold", ThresholdDigits(choice.threshold)},
          {"reject_threshold", ThresholdDigits(choice.rejection.threshold)},
          {"accepted", ways.accepted},
          {"reviewed", ways.reviewed},
          {"rejected", ways.rejected},
          {"precision", choice.outcomes.precision()},
          {"npv", choice.rejection.npv()},
          {"wrongly_accepted", choice.outcomes.false_positives / choice.outcomes.rows()},
          {"wrongly_rejected", choice.rejection.positives / choice.outcomes.rows()},
          {"cause", choice.met() ? "" : CauseWords(choice.shortfall->cause)}};
}

Json TargetWaysJson(const ThresholdChoice& choice, const char* kind) {
  Json ways = WaysJson(choice);
  ways.update({{"aim", Aim(choice)},
               {"kind", kind},
               {"slices_met", std::ranges::count_if(choice.slices, &metrics::SliceChoice::met)}});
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
Json AnsweredClassesJson(std::span<const metrics::AcceptedClass> classes) {
  Json list = Json::array();
  for (const auto& one : classes.first(std::min(classes.size(), kMostSlicesOnDecisionPage))) {
    list.push_back({{"name", one.name},
                    {"accepted", one.true_positives + one.false_positives},
                    {"wrong", one.false_positives},
                    {"precision", one.precision()}});
  }
  return list;
}

}  // namespace

std::string DecisionPage(const ThresholdChoice& choice, const NearbyChoices& nearby,
                         const std::string& title) {
  Json targets = Json::array();
  for (const auto& other : nearby.looser) targets.push_back(TargetWaysJson(other, "looser"));
  targets.push_back(TargetWaysJson(choice, "chosen"));
  for (const auto& other : nearby.stricter) targets.push_back(TargetWaysJson(other, "stricter"));

  const metrics::ThresholdTarget& target = choice.target;
  const bool per_class = choice.policy && choice.policy->split == policy::Split::kClass;
  const auto classes =
      std::span(choice.by_predicted_class).first(per_class ? 0 : choice.by_predicted_class.size());
  return PageAround(
      {{"page", "decision"},
       {"title", title},
       {"guaranteed", choice.guaranteed()},
       {"promise", choice.guaranteed() ? Claim(choice) : Explanation(choice)},
       {"assumption", choice.guaranteed() ? Assumption(choice) : ""},
       {"advice", Advice(choice)},
       {"notes", SampleNotes(choice)},
       {"decides", HasAnyThreshold(choice)},
       {"positive", JsonOfOptional(choice.positive)},
       {"precision_target", target.goal == metrics::Goal::kPrecision ? Json(target.value) : Json()},
       {"reject_word", target.rejects_by_npv() ? "up to" : "below"},
       {"targets", targets},
       {"slice_noun", SliceNoun(choice)},
       {"slice_plural", SliceNoun(choice, true)},
       {"slice_count", choice.slices.size()},
       {"slices", SliceWaysJson(choice)},
       {"class_count", classes.size()},
       {"classes", AnsweredClassesJson(classes)}});
}

}  // namespace neural::report
