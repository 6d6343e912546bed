#include "certify/choosing/target.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>

#include "neural/core/error.h"
#include "neural/metrics/goals.h"

namespace neural::metrics {
namespace {

void CheckTargetShare(Goal goal, double value, bool guaranteed) {
  const char* name = goal == Goal::kNpv ? "NPV" : GoalName(goal);
  if (value == 1 && guaranteed) {
    throw Error(fmt::format("No number of rows can guarantee {} {} of 1.",
                            goal == Goal::kPrecision || goal == Goal::kRecall ? "a" : "an", name),
                "Ask for less, such as 0.999, or read it off these rows with --empirical.",
                "empirical");
  }
  if (!(value > 0 && value <= 1)) {
    throw Error(fmt::format("The target {} is {}, not between 0 and 1.", name, value),
                "Give it as a share, such as 0.99.");
  }
}

void CheckTargetCosts(double false_positive, double false_negative) {
  const double sum = false_positive + false_negative;
  if (false_positive < 0 || false_negative < 0 || sum == 0 || !std::isfinite(sum)) {
    throw Error(fmt::format("The costs are {} and {}.", false_positive, false_negative),
                "Give two finite costs, neither negative and not both 0, such as 10,1.");
  }
}

void CheckPrices(const std::vector<double>& prices, bool defers) {
  if (!defers) {
    throw Error("Prices are those of a cheap and a dear model, and there is only one.",
                "Leave out --price, or give --defer-to and --accuracy.", "price");
  }
  if (prices.size() != 2 || !(prices[0] >= 0 && prices[1] > prices[0]) || std::isinf(prices[1])) {
    throw Error(fmt::format("The prices are {}.", fmt::join(prices, ",")),
                "Give --price the cheap model's and then the dear one's, such as 0.01,2.", "price");
  }
}

}  // namespace

const char* GoalName(Goal goal) {
  constexpr std::array kNames = {"precision", "recall",   "best_f1",  "cost",
                                 "npv",       "coverage", "accuracy", "agreement"};
  return kNames.at(static_cast<size_t>(goal));
}

const char* GoalName(const ThresholdTarget& target) {
  return target.reject ? "triage" : GoalName(target.goal);
}

void ThresholdTarget::Check() const {
  if (has_value()) CheckTargetShare(goal, value, asks_for_guarantee());
  if (goal == Goal::kCost) CheckTargetCosts(false_positive_cost, false_negative_cost);
  if (reject) {
    if (goal != Goal::kPrecision || (reject->goal != Goal::kNpv && reject->goal != Goal::kRecall)) {
      throw Error("A triage accepts by a precision, and rejects by an NPV or a recall.",
                  "Give --precision with one of --npv and --recall.", "precision");
    }
    CheckTargetShare(reject->goal, reject->value, asks_for_guarantee());
  }
  if (!prices.empty()) CheckPrices(prices, defers());
  if (!(level > 0.5 && level < 1)) {
    throw Error(fmt::format("The level is {}, not between 0.5 and 1.", level),
                "Give the share of samples in which the guarantee must hold, such as 0.95.");
  }
}

ThresholdTarget WithGoals(const Goals& goals, ThresholdTarget target) {
  using enum Goal;
  std::vector<RejectTarget> given;
  if (goals.precision) given.push_back({kPrecision, *goals.precision});
  if (goals.recall) given.push_back({kRecall, *goals.recall});
  if (goals.npv) given.push_back({kNpv, *goals.npv});
  if (goals.coverage) given.push_back({kCoverage, *goals.coverage});
  if (goals.accuracy) given.push_back({kAccuracy, *goals.accuracy});
  if (goals.best_f1) given.push_back({kBestF1});
  if (!goals.costs.empty()) {
    if (goals.costs.size() != 2) throw Error("--cost: give two costs, such as 10,1.", {}, "cost");
    given.push_back({kCost});
    target.false_positive_cost = goals.costs[0];
    target.false_negative_cost = goals.costs[1];
  }
  const bool triage = given.size() == 2 && goals.precision && (goals.recall || goals.npv);
  if (given.size() != 1 && !triage) {
    throw Error(
        "Give exactly one of --precision, --recall, --npv, --coverage, --best-f1, --cost and "
        "--accuracy, since one threshold meets one target.",
        "For a triage, give --precision with --npv or --recall.", "precision");
  }
  target.goal = given.front().goal;
  target.value = given.front().value;
  target.reject = triage ? std::optional(given.back()) : std::nullopt;
  return target;
}

void CheckTargetFits(const ThresholdTarget& target, const RowsAtHand& rows) {
  if (!rows.has_scores) {
    throw Error("The predictions have no scores, so there is no threshold to choose.",
                "Save each row's confidence or class scores too, or name them with --scores.",
                "scores");
  }
  if (rows.weighted && target.asks_for_guarantee()) {
    throw Error("The guarantee counts rows, and does not hold for weighted ones.",
                "Leave the weights out, or read the threshold off the curve with --empirical.",
                "empirical");
  }
  if (target.defers() != rows.has_dear_model) {
    throw Error("--accuracy is the target for a cheap and a dear model together.",
                "Give it with --defer-to. For one model, ask for a --precision.", "defer-to");
  }
  if (target.defers() && (rows.view != View::kTop1 || rows.weighted)) {
    throw Error("Deferring judges each row's answer, and counts each row once.",
                "Give it one class a row, and no --view class or --weight.", "view");
  }
  if (target.needs_class_view() && rows.view != View::kClass) {
    throw Error(
        "Rejecting rows needs the class view: a low score must speak against one class, and in the "
        "top1 view it only says that the model is unsure.",
        "Name the class with --positive, or give --precision alone.", "positive");
  }
  if (rows.bounded && target.rejects_by_npv()) {
    throw Error("A bounded evaluation does not keep the highest score that an NPV would reject.",
                "Leave out --bounded.", "bounded");
  }
}

}  // namespace neural::metrics
