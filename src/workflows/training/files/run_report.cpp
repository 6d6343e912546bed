#include "workflows/training/files/run_report.h"

#include <fmt/format.h>

#include <filesystem>
#include <span>
#include <vector>

#include "core/text.h"
#include "neural/metrics/evaluator.h"
#include "neural/report/html.h"
#include "workflows/training/files/report_texts.h"
#include "workflows/training/learners/scoring.h"
#include "workflows/training/plan/notes.h"

namespace neural::workflows {
namespace {

// With nothing held out the page still shows the history, beside these rows.
constexpr size_t kMostTrainingRowsShown = 100'000;

// The page is sent on, so it names the data but not where they lie.
std::string LastPathPart(const std::string& path) {
  const std::filesystem::path full = std::filesystem::absolute(path).lexically_normal();
  return (full.has_filename() ? full : full.parent_path()).filename();
}

// `chosen` lists the rows that were evaluated, or is empty for all. A mistake at line 2 is the
// first of them, as in a CSV file with a header.
std::vector<report::GreyImage> PicturesOfMistakes(const metrics::Evaluation& evaluation,
                                                  const data::RawRows& rows,
                                                  std::span<const size_t> chosen) {
  std::vector<report::GreyImage> pictures;
  const auto [height, width, channels] = rows.images.image_shape().value_or(data::ImageShape());
  if (!rows.are_images() || (channels != 1 && channels != 3)) return pictures;
  for (const metrics::Mistake& mistake : evaluation.mistakes) {
    const size_t row = chosen.empty() ? mistake.line - 2 : chosen[mistake.line - 2];
    const std::span<const uint8_t> pixels = rows.images.Pixels(row);
    pictures.push_back({width,
                        height,
                        {pixels.begin(), pixels.end()},
                        channels,
                        rows.files.empty() ? "" : rows.files[row]});
  }
  return pictures;
}

metrics::Evaluation EvaluateTrainingRows(const TrainingSetup& setup,
                                         const nn::Classifier& classifier, ThreadPool& pool) {
  const size_t step = 1 + setup.training.rows() / kMostTrainingRowsShown;
  std::vector<size_t> shown;
  for (size_t i = 0; i < setup.training.rows(); i += step) shown.push_back(setup.split.training[i]);
  const Predictions predictions = PredictHeldOut(classifier, setup.table.rows, shown, setup, pool);
  return metrics::Evaluate(predictions.Batch(), {.mistakes = 0}, pool);
}

}  // namespace

std::string TrainingPage(const std::string& data_path, const TrainingSetup& setup,
                         const data::RawRows& test, const TrainingResult& result,
                         ThreadPool& pool) {
  report::HtmlOptions page{.title = LastPathPart(data_path)};
  for (const EpochSummary& epoch : result.epochs) {
    page.history.push_back(
        {epoch.loss, epoch.validation_loss, epoch.accuracy, epoch.test_accuracy});
  }
  page.class_words = WordsOfClasses(result.classifier, setup, pool);
  const std::string model =
      fmt::format("{} {}, trained on {} rows.",
                  setup.options.model == Model::kText ? "Free text:" : "A network",
                  DescribeNetwork(setup), WithCommas(result.train_rows));
  if (!result.test && !result.holdout) {
    page.description = model + " Nothing was held out: these figures are of training rows, so " +
                       "they flatter the model, and no promise below holds.";
    return report::ToHtml(EvaluateTrainingRows(setup, result.classifier, pool), page);
  }
  const metrics::Evaluation& shown = result.test ? *result.test : *result.holdout;
  page.description = model + " Measured on the " + (result.test ? "test set." : "holdout.");
  const data::RawRows& rows = result.test ? test : setup.table.rows;
  const auto chosen = result.test ? std::span<const size_t>() : setup.split.holdout;
  page.mistake_images = PicturesOfMistakes(shown, rows, chosen);
  page.mistake_texts = TextsOfMistakes(shown, setup, rows, chosen);
  return report::ToHtml(shown, page);
}

}  // namespace neural::workflows
