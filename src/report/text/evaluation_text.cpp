#include "report/text/evaluation_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/text.h"
#include "measure/evaluation/fitted_thresholds.h"
#include "measure/tally/class_averages.h"
#include "neural/report/evaluation.h"
#include "report/slices/selection.h"
#include "report/text/slice_text.h"
#include "report/words/number_text.h"
#include "report/words/text_table.h"

namespace neural::report {
namespace {

using metrics::Evaluation;

// What keeps the text to about one screen; JSON and the HTML report hold the rest.
constexpr size_t kClassesOnScreen = 10;
constexpr size_t kWeakestClassesOnScreen = 5;
constexpr size_t kTagsOnScreen = 30;
constexpr size_t kThresholdsOnScreen = 40;
constexpr size_t kMatrixClassesOnScreen = 4;
constexpr size_t kMistakesOnScreen = 3;

// "name value, name value" for the figures that have a value, as a line.
std::string FigureLine(std::initializer_list<std::pair<std::string_view, std::string>> figures) {
  std::string line;
  for (const auto& [name, value] : figures) {
    if (value != "n/a") line += fmt::format("{}{} {}", line.empty() ? "  " : ", ", name, value);
  }
  return line.empty() ? line : line + '\n';
}

std::string AccuracyLines(const Evaluation& evaluation) {
  std::string text = fmt::format("{} {}{}", WithCommas(evaluation.rows),
                                 evaluation.weighted_rows ? "weighted " : "",
                                 evaluation.rows == 1 ? "row" : "rows");
  const size_t classes = metrics::CountRealClasses(evaluation);
  if (evaluation.multilabel) {
    return text +
           fmt::format(", {} {}. {}\n", WithCommas(classes), classes == 1 ? "tag" : "tags",
                       evaluation.multilabel->has_predicted_tags
                           ? "The predicted tags are the model's answer."
                           : "A tag is predicted from 0.5.") +
           FigureLine({{"every tag right in", Percent(evaluation.multilabel->subset_accuracy)},
                       {"Hamming loss", Decimal(evaluation.multilabel->hamming_loss)}});
  }
  if (classes > 0) {
    text += fmt::format(", {} {}", WithCommas(classes), classes == 1 ? "class" : "classes");
  }
  text += fmt::format(". Accuracy {}", Percent(evaluation.accuracy));
  if (!std::isnan(evaluation.baseline_accuracy)) {
    text +=
        fmt::format(" (baseline, the commonest class: {})", Percent(evaluation.baseline_accuracy));
  }
  const auto top = [&](int k) {
    const bool telling = evaluation.top_k.contains(k) && classes > static_cast<size_t>(k);
    return Percent(telling ? evaluation.top_k.at(k) : metrics::kUndefined);
  };
  return text + ".\n" +
         FigureLine({{"balanced accuracy", Percent(evaluation.balanced_accuracy)},
                     {"MCC", Decimal(evaluation.mcc)},
                     {"top-2", top(2)},
                     {"top-5", top(5)}});
}

std::string AreaText(double area, const metrics::Interval& bounds) {
  if (std::isnan(bounds.lower)) return Decimal(area);
  // Rounded outward, so that the printed bounds hold too.
  return fmt::format("{:.5f} to {:.5f}", std::floor(bounds.lower * 1e5) / 1e5,
                     std::ceil(bounds.upper * 1e5) / 1e5);
}

std::string RarerClassLines(const Evaluation& evaluation) {
  const std::optional<size_t> rarer = RarerOfTwoClasses(evaluation);
  if (!rarer) return "";
  const metrics::ClassFigures& figures = evaluation.per_class[*rarer];
  return fmt::format("It finds {} of the rows of {}.\n", Percent(figures.recall),
                     Quoted(evaluation.classes[*rarer])) +
         FigureLine({{"precision", Percent(figures.precision)},
                     {"average precision",
                      AreaText(figures.average_precision, figures.average_precision_bounds)},
                     {"ROC AUC", AreaText(figures.roc_auc, figures.roc_auc_bounds)}});
}

std::string AreaLine(const Evaluation& evaluation) {
  const char* meaning = RarerOfTwoClasses(evaluation) && evaluation.has_scores()
                            ? "  Here a positive is a right answer, of either class:\n"
                            : "";
  return meaning +
         FigureLine({{"average precision", AreaText(evaluation.areas.average_precision,
                                                    evaluation.average_precision_bounds)},
                     {"ROC AUC", AreaText(evaluation.areas.roc_auc, evaluation.roc_auc_bounds)},
                     {"AURC", Decimal(evaluation.aurc)},
                     {"AUGRC", Decimal(evaluation.augrc)}});
}

std::string CalibrationLines(const Evaluation& evaluation) {
  if (evaluation.calibration.empty()) return "";
  double rows = 0;
  double confidence = 0;
  for (const metrics::CalibrationBin& bin : evaluation.calibration) {
    rows += bin.rows;
    if (bin.rows > 0) confidence += bin.rows * bin.confidence;
  }
  confidence /= rows;
  // A gap is named only beyond one point, and beyond two standard errors of the accuracy.
  const double noise =
      2 * std::sqrt(std::max(confidence * (1 - confidence), 0.0) / evaluation.rows);
  const double gap = confidence - evaluation.accuracy;
  const char* verdict = gap > 0 ? "Overconfident" : "Underconfident";
  if (std::abs(gap) <= std::max(0.01, noise)) verdict = "No clear bias in confidence";
  return fmt::format("\n{}: on average {} sure, and {} right.\n", verdict, Percent(confidence),
                     Percent(evaluation.accuracy)) +
         FigureLine({{"ECE", Decimal(evaluation.ece)},
                     {"log loss", Decimal(evaluation.log_loss)},
                     {"Brier", Decimal(evaluation.brier)}});
}

std::string ClassTable(const Evaluation& evaluation) {
  const std::vector<metrics::ClassFigures>& classes = evaluation.per_class;
  if (classes.empty()) return "";
  std::vector<size_t> shown = ClassesByConcern(evaluation);
  std::string heading = evaluation.multilabel ? "tag" : "class";
  if (shown.size() > (evaluation.multilabel ? kTagsOnScreen : kClassesOnScreen)) {
    shown.resize(evaluation.multilabel ? kTagsOnScreen : kWeakestClassesOnScreen);
    heading = evaluation.multilabel ? "weakest tags" : "weakest classes";
  } else {
    std::ranges::sort(shown);
  }
  const size_t columns = std::isnan(evaluation.macro.average_precision) ? 5 : 7;
  const auto first_columns = [columns](std::vector<std::string> cells) {
    cells.resize(columns);
    return cells;
  };
  TextTable table(
      first_columns({heading, "support", "precision", "recall", "F1", "avg prec", "ROC AUC"}));
  const auto add = [&](const std::string& name, const metrics::ClassFigures& figures) {
    table.AddRow(first_columns({Abridged(name), Count(figures.support), Percent(figures.precision),
                                Percent(figures.recall), Percent(figures.f1),
                                Decimal(figures.average_precision), Decimal(figures.roc_auc)}));
  };
  for (const size_t i : shown) add(evaluation.classes[i], classes[i]);
  add("(macro)", evaluation.macro);
  add("(weighted)", evaluation.weighted);
  if (evaluation.multilabel) add("(micro)", evaluation.multilabel->micro);
  return '\n' + table.ToString() +
         LeftOutLine(shown.size(), classes.size(), evaluation.multilabel ? "tags" : "classes");
}

std::string ConfusionLines(const Evaluation& evaluation) {
  const std::vector<std::string>& classes = evaluation.classes;
  if (evaluation.confusion.empty()) return "";
  if (classes.size() <= kMatrixClassesOnScreen) {
    std::vector<std::vector<std::string>> rows;
    for (const std::string& name : classes) rows.emplace_back(classes.size() + 1, "0")[0] = name;
    for (const auto& cell : evaluation.confusion) {
      rows[cell.label][cell.prediction + 1] = Count(cell.rows);
    }
    std::vector<std::string> headings = classes;
    headings.insert(headings.begin(), "label \\ predicted");
    TextTable table(headings);
    for (auto& row : rows) table.AddRow(std::move(row));
    return '\n' + table.ToString();
  }
  std::vector<metrics::ConfusionCell> cells = evaluation.confusion;
  std::erase_if(cells, [](const auto& cell) { return cell.label == cell.prediction; });
  std::ranges::stable_sort(cells, std::greater(), &metrics::ConfusionCell::rows);
  std::string line;
  for (size_t i = 0; i < std::min(cells.size(), kMistakesOnScreen); ++i) {
    line += fmt::format("{} {} as {} ({})", i == 0 ? "  most confused:" : ",",
                        Printable(classes[cells[i].label]), Printable(classes[cells[i].prediction]),
                        Count(cells[i].rows));
  }
  return line.empty() ? line : line + '\n';
}

// The evaluation's own, unless they are the defaults and miss the scores.
std::vector<metrics::ThresholdFigures> ThresholdsToShow(const Evaluation& evaluation,
                                                        const std::vector<double>& fitted) {
  std::vector<metrics::ThresholdFigures> shown;
  shown.reserve(fitted.size());
  for (const double threshold : fitted) shown.push_back(evaluation.At(threshold));
  return shown.empty() ? evaluation.thresholds : shown;
}

// The slices have room for one: the middle of the fitted ones, else the highest up to 0.9, else the
// first. Where a class is sought, 0.9 would find few of it, so there it is the highest up to 0.5.
std::optional<double> ThresholdForSlices(const Evaluation& evaluation) {
  const std::vector<double> fitted = metrics::FittedThresholds(evaluation);
  if (!fitted.empty()) return fitted[fitted.size() / 2];
  const double most = evaluation.view == metrics::View::kTop1 ? 0.9 : 0.5;
  std::optional<double> best;
  for (const metrics::ThresholdFigures& at : evaluation.thresholds) {
    if (!best || (at.threshold <= most && (*best > most || at.threshold > *best))) {
      best = at.threshold;
    }
  }
  return best;
}

std::string MistakeLines(const Evaluation& evaluation) {
  if (evaluation.mistakes.empty()) return "";
  const bool one_file = std::ranges::all_of(evaluation.mistakes, [&](const auto& mistake) {
    return mistake.source == evaluation.mistakes.front().source;
  });
  std::string text = "\nMost confident mistakes:\n";
  for (size_t i = 0; i < std::min(evaluation.mistakes.size(), kMistakesOnScreen); ++i) {
    const metrics::Mistake& mistake = evaluation.mistakes[i];
    text += fmt::format("  {}{}{} {}: ", mistake.id.empty() ? "" : Printable(mistake.id) + ", ",
                        one_file ? "" : Printable(mistake.source) + ", ",
                        mistake.unit.empty() ? "row" : mistake.unit, mistake.line);
    if (evaluation.multilabel) {
      const bool was_missed = mistake.label >= 0;
      text += Printable(evaluation.classes[was_missed ? mistake.label : mistake.prediction]);
      text += was_missed ? " missed, " : " wrongly given, ";
    } else if (mistake.label >= 0) {
      text += fmt::format("{} taken for {}, ", Printable(evaluation.classes[mistake.label]),
                          Printable(evaluation.classes[mistake.prediction]));
    }
    text += fmt::format("confidence {:.6g}\n", mistake.confidence);
  }
  return text;
}

}  // namespace

std::string ThresholdTable(const Evaluation& evaluation) {
  if (!evaluation.has_scores()) return "There are no scores, so no threshold applies.\n";
  std::string title = "View top1: when the model is this confident, is it right?\n";
  if (evaluation.multilabel)
    title = "All tags together: each pair of a row and a tag counts once.\n";
  if (evaluation.positive) {
    title = fmt::format("View class: {} against the rest.\n", Quoted(*evaluation.positive));
  }
  const std::vector<double> fitted = metrics::FittedThresholds(evaluation);
  std::vector<metrics::ThresholdFigures> shown = ThresholdsToShow(evaluation, fitted);
  const size_t all = shown.size();
  shown.resize(std::min(all, kThresholdsOnScreen));
  const bool has_intervals = !evaluation.weighted_rows && !evaluation.multilabel;
  TextTable table({"threshold", "TP", "FP", "TN", "FN", "precision",
                   has_intervals ? "95% interval" : "", "recall", "coverage"},
                  0);
  for (const auto& [threshold, counts, precision_interval, recall_interval] : shown) {
    table.AddRow(
        {fmt::format("{}", threshold), Count(counts.true_positives), Count(counts.false_positives),
         Count(counts.true_negatives), Count(counts.false_negatives), Percent(counts.precision()),
         PercentRange(precision_interval), Percent(counts.recall()), Percent(counts.coverage())});
  }
  return title + table.ToString() + LeftOutLine(shown.size(), all, "thresholds") +
         (fitted.empty() ? ""
                         : "  The usual thresholds miss these scores, so these were picked from "
                           "their range.\n");
}

std::string ToText(const Evaluation& evaluation) {
  std::string text = AccuracyLines(evaluation) + RarerClassLines(evaluation);
  for (const std::string& warning : evaluation.warnings) text += "! " + warning + '\n';
  return text + '\n' + ThresholdTable(evaluation) + AreaLine(evaluation) +
         CalibrationLines(evaluation) + ClassTable(evaluation) + ConfusionLines(evaluation) +
         SliceLines(evaluation, ThresholdForSlices(evaluation)) + MistakeLines(evaluation);
}

}  // namespace neural::report
