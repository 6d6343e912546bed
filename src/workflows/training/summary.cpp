#include <fmt/format.h>

#include <cmath>

#include "core/text.h"
#include "neural/nn/simd.h"
#include "neural/workflows/train.h"
#include "report/json/json.h"
#include "report/text/evaluation_text.h"
#include "report/text/terminal_plot.h"
#include "report/words/number_text.h"
#include "workflows/training/plan/settings.h"
#include "workflows/training/run/run.h"

namespace neural::workflows {
namespace {

using report::Percent;

std::string AccuracyLine(std::string_view part, const metrics::Evaluation& evaluation) {
  return fmt::format("{}: accuracy {} on {} rows (the commonest class alone: {})\n", part,
                     Percent(evaluation.accuracy), WithCommas(evaluation.rows),
                     Percent(evaluation.baseline_accuracy));
}

}  // namespace

std::string ToText(const EpochReport& report) {
  const EpochSummary& summary = report.summary;
  const std::string planned = std::to_string(report.planned_epochs);
  std::string text = fmt::format("epoch {:>{}}/{}  loss {:.4f}  accuracy {:>7}", report.epoch,
                                 planned.size(), planned, summary.loss, Percent(summary.accuracy));
  if (!std::isnan(summary.validation_loss)) {
    text += fmt::format("  validation loss {:.4f}", summary.validation_loss);
  }
  if (!std::isnan(summary.test_accuracy)) {
    text += fmt::format("  test {}  precision {}  recall {} at 0.5", Percent(summary.test_accuracy),
                        Percent(summary.test_precision), Percent(summary.test_recall));
  }
  text += fmt::format("  {:.3f} s\n", summary.train_seconds);
  return report.evaluation ? text + report::ThresholdTable(*report.evaluation) + "\n" : text;
}

std::string ToText(const TrainingResult& result) {
  std::string text = "\n";
  if (*result.options.patience > 0) {
    text += fmt::format("Kept epoch {} of {}, which had the lowest validation loss.\n",
                        result.kept_epoch, result.epochs.size());
  }
  if (*result.options.calibrate && result.options.model != Model::kText) {
    text += fmt::format("Temperature {:.3f}, from {} validation rows.\n",
                        result.classifier.temperature(), WithCommas(result.validation_rows));
  }
  if (result.holdout) text += AccuracyLine("Holdout", *result.holdout);
  if (result.test) text += AccuracyLine("Test set", *result.test);
  const auto& shown = result.test ? result.test : result.holdout;
  if (shown) {
    for (const std::string& warning : shown->warnings) text += "! " + warning + '\n';
  }
  if (!shown) return text + "Nothing was measured: there is neither a holdout nor a test set.\n";
  return text + "\n" + report::ThresholdTable(*shown) + "\n" + report::TerminalPlot(*shown);
}

std::string ToJson(const TrainingResult& result) {
  report::Json epochs = report::Json::array();
  for (const EpochSummary& summary : result.epochs) {
    report::Json epoch = {{"epoch", epochs.size() + 1}};
    for (const auto& [name, figure] : kEpochFigures) epoch[name] = summary.*figure;
    epochs.push_back(std::move(epoch));
  }
  const auto or_null = [](const std::optional<metrics::Evaluation>& evaluation) {
    return evaluation ? report::EvaluationJson(*evaluation) : report::Json();
  };
  const SplitSummary& split = result.split;
  return report::Dump({{"format_version", report::kJsonFormatVersion},
                       {"simd", nn::SimdTarget()},
                       {"threads", result.threads},
                       {"options", TrainingOptionsJson(result.options)},
                       {"split",
                        {{"groups", split.groups},
                         {"duplicate_rows", split.duplicate_rows},
                         {"time", split.time ? report::Json(*split.time) : report::Json()}}},
                       {"train_rows", result.train_rows},
                       {"validation_rows", result.validation_rows},
                       {"epochs", std::move(epochs)},
                       {"kept_epoch", result.kept_epoch},
                       {"temperature", result.classifier.temperature()},
                       {"holdout", or_null(result.holdout)},
                       {"test", or_null(result.test)},
                       {"checksums", result.checksums}});
}

}  // namespace neural::workflows
