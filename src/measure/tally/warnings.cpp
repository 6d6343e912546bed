#include "measure/tally/warnings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "measure/tally/class_averages.h"

namespace neural::metrics {
namespace {

// How far under the accuracy a class's recall must lie to be called out.
constexpr double kFlatteringGap = 0.25;

std::string OfRows(double part, double whole, bool weighted) {
  if (weighted) return fmt::format("{:.1f}% right by weight", 100 * part / whole);
  return fmt::format("{} right of {}", WithCommas(std::llround(part)),
                     WithCommas(std::llround(whole)));
}

void WarnWhereAccuracyFlatters(Evaluation& evaluation) {
  const double accuracy = evaluation.accuracy;
  if (accuracy <= evaluation.baseline_accuracy) {
    evaluation.warnings.push_back(fmt::format(
        "Accuracy flatters: always answering the commonest class gives {:.1f}%, the model {:.1f}%.",
        100 * evaluation.baseline_accuracy, 100 * accuracy));
  }
  size_t weakest = 0;
  double lowest = 1;
  for (size_t i = 0; i < evaluation.per_class.size(); ++i) {
    if (evaluation.per_class[i].recall < lowest) {
      weakest = i;
      lowest = evaluation.per_class[i].recall;
    }
  }
  if (accuracy - lowest >= kFlatteringGap) {
    const double support = evaluation.per_class[weakest].support;
    evaluation.warnings.push_back(
        fmt::format("Accuracy flatters: it is {:.1f}%, but class {} has {}.", 100 * accuracy,
                    Quoted(evaluation.classes[weakest]),
                    OfRows(lowest * support, support, evaluation.weighted_rows)));
  }
}

// Whether an area under the ROC curve is too far under a half for chance, at one in a hundred.
bool IsWorseThanChance(double roc_auc, double positives, double negatives) {
  const double deviation = std::sqrt((positives + negatives + 1) / (12 * positives * negatives));
  return roc_auc < 0.45 && 0.5 - roc_auc > 2.33 * deviation;
}

void WarnOfReversedScore(const Form& form, Evaluation& evaluation) {
  const auto rows = static_cast<double>(evaluation.rows);
  double all = 0;
  for (const ClassFigures& figures : evaluation.per_class) all += figures.support;
  size_t reversed = 0;
  for (size_t i = 0; i < form.scored_classes.size(); ++i) {
    const double positives = rows * evaluation.per_class[i].support / all;
    if (IsWorseThanChance(evaluation.per_class[i].roc_auc, positives, rows - positives)) ++reversed;
  }
  if (2 * reversed > form.scored_classes.size()) {
    evaluation.warnings.push_back(
        fmt::format("The scores may be reversed: they rank clearly worse than chance (ROC AUC "
                    "{:.3f}). See whether they "
                    "belong to another class, or are distances or losses.",
                    evaluation.macro.roc_auc));
  } else if (const double right = rows * evaluation.accuracy;
             form.scored_classes.empty() &&
             IsWorseThanChance(evaluation.areas.roc_auc, right, rows - right)) {
    evaluation.warnings.push_back(
        fmt::format("The confidence may be reversed: wrong answers have clearly more of it (ROC "
                    "AUC {:.3f}). See whether "
                    "it is an uncertainty.",
                    evaluation.areas.roc_auc));
  }
}

void WarnOfClassesLeftOut(Evaluation& evaluation) {
  const std::initializer_list<std::pair<const char*, double ClassFigures::*>> figures = {
      {"precision", &ClassFigures::precision},
      {"recall", &ClassFigures::recall},
      {"F1", &ClassFigures::f1},
      {"average precision", &ClassFigures::average_precision},
      {"ROC AUC", &ClassFigures::roc_auc}};
  const std::vector<ClassFigures> classes = FiguresOfRealClasses(evaluation);
  std::string list;
  for (const auto& [name, figure] : figures) {
    const auto undefined =
        std::ranges::count_if(classes, [](double value) { return std::isnan(value); }, figure);
    if (undefined > 0 && !std::isnan(evaluation.macro.*figure)) {
      list += fmt::format("{}{} for {}", list.empty() ? "" : ", ", undefined, name);
    }
  }
  if (list.empty()) return;
  evaluation.warnings.push_back(
      fmt::format("Averages leave out classes whose figure is undefined: {}.", list));
}

}  // namespace

void AddWarnings(const Form& form, double unnormalised_share, Evaluation& evaluation) {
  if (const int64_t failures = CountFailures(evaluation); failures > 0) {
    evaluation.warnings.push_back(fmt::format(
        "Replies with no usable answer: {}. They count as wrong, with the lowest confidence. That "
        "lowers the accuracy, and raises the ROC AUC of the confidence.",
        WithCommas(failures)));
  }
  WarnOfReversedScore(form, evaluation);
  WarnWhereAccuracyFlatters(evaluation);
  WarnOfClassesLeftOut(evaluation);
  const size_t scored = form.scored_classes.size();
  if (form.layout == Layout::kScorePerClass && evaluation.classes.size() > scored) {
    evaluation.warnings.push_back(
        fmt::format("Rows whose label has no score, such as {}, count as wrong answers.",
                    Quoted(evaluation.classes[scored])));
  }
  if (unnormalised_share > 0.01) {
    evaluation.warnings.push_back(fmt::format(
        "The scores of {:.0f}% of rows do not add up to 1. They are used as they are, so read the "
        "log loss, Brier score and ECE with care.",
        100 * unnormalised_share));
  }
  if (evaluation.skipped_rows > 0) {
    evaluation.warnings.push_back(
        fmt::format("Invalid rows left out: {}.", WithCommas(evaluation.skipped_rows)));
  }
}

}  // namespace neural::metrics
