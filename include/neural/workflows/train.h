#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "neural/core/matrix_view.h"
#include "neural/core/progress.h"
#include "neural/core/thread_pool.h"
#include "neural/io/input_options.h"
#include "neural/metrics/evaluation.h"
#include "neural/nn/classifier.h"
#include "neural/train/options.h"

namespace neural::workflows {

enum class Model {
  kMlp,       // A multilayer perceptron.
  kCnn,       // A convolutional network, for pictures.
  kEnsemble,  // Several small perceptrons, for tables.
  kText,      // Sparse models of n-grams, for tables with free text.
};

// "mlp", "cnn", "ensemble" or "text". Parsing another name throws Error.
std::string_view Name(Model model);
Model ParseModel(std::string_view name);

// "64", or a height and a width as in "48x64". Other text throws Error.
data::ImageShape ParsePictureSize(std::string_view text);

// Each field is the flag of `neural train` of the same name. An unset one gets a default that
// suits the kind and the number of rows; docs/training.md lists them.
struct TrainingOptions {
  std::optional<std::vector<size_t>> hidden;
  nn::Activation activation = nn::Activation::kRelu;
  std::optional<double> dropout;
  train::Optimizer optimizer = train::Optimizer::kAdamW;
  std::optional<double> learning_rate;
  std::optional<double> weight_decay;
  std::optional<train::Schedule> schedule;
  std::optional<size_t> epochs;
  std::optional<size_t> batch_size;
  bool balance = false;  // Weigh rows so that each class counts the same in the loss.
  bool augment = false;  // Distort images anew in each epoch.

  // Either sets a tenth of the training rows aside for validation.
  std::optional<size_t> patience;  // Epochs without a lower validation loss; 0 never stops early.
  std::optional<bool> calibrate;   // Fit a temperature.

  std::optional<double> holdout;  // The share of rows that nothing is fitted on; 0 for none.
  uint64_t seed = 1;

  // Where to count outcomes, if not at the default thresholds.
  std::vector<double> thresholds;

  std::optional<Model> model;
  std::optional<size_t> members;  // Of an ensemble.

  std::vector<nn::Block> blocks;  // Of a convolutional network; empty for the default.
  std::optional<double> warm_up;
  std::optional<size_t> shift;  // In pixels.
  std::optional<bool> flip;
  // What picture files are scaled to, or the shape of flat rows of pixels. Its channels are unused.
  std::optional<data::ImageShape> size;

  // These name columns. Where the columns have no names, "1" is the first.
  std::optional<std::string> group;  // Rows that share its value stay on one side of each split.
  std::optional<std::string> time;   // The latest rows are held out.
  std::vector<std::string> use;      // To learn from, though they would be left out or refused.
  bool independent = false;          // Look for no other groups, no duplicates and no order.

  // The label of rows that fit no class. They are not learnt, and are measured as wrong answers.
  std::optional<std::string> other;

  // A frozen network that reads the texts or the pictures: "minilm", "multilingual" or "dinov2", a
  // repository of the Hugging Face hub, or a folder. See docs/encoders.md.
  std::optional<std::string> encoder;
};

// What does not apply to a run is undefined.
struct EpochSummary {
  double loss = metrics::kUndefined;  // Running figures, over the epoch's batches.
  double accuracy = metrics::kUndefined;
  double train_seconds = metrics::kUndefined;  // Wall time, without evaluation.
  double validation_loss = metrics::kUndefined;
  double test_accuracy = metrics::kUndefined;
  double test_precision = metrics::kUndefined;  // Both at 0.5, in the top1 view.
  double test_recall = metrics::kUndefined;
};

// What the split of the rows had to respect.
struct SplitSummary {
  std::vector<std::string> groups;  // The column of TrainingOptions::group, and any owners.
  size_t duplicate_rows = 0;        // Those that have a copy, or are nearly the same as another.
  std::optional<std::string> time;  // The column by which the latest rows were held out.
};

struct TrainingResult {
  nn::Classifier classifier;
  TrainingOptions options;  // With each default filled in.
  size_t threads = 0;
  size_t train_rows = 0;  // Those that the weights were fitted on.
  size_t validation_rows = 0;
  std::vector<EpochSummary> epochs;
  size_t kept_epoch = 0;  // Whose weights the classifier has, from 1: the last, or the best.
  std::optional<metrics::Evaluation> holdout;
  std::optional<metrics::Evaluation> test;
  SplitSummary split;
  // Of the CSV files that Train wrote, by name. A later run replaces only files that still match.
  std::map<std::string, std::string> checksums;
};

// Labelled rows of numbers in the caller's memory.
struct Examples {
  MatrixView<const float> rows;            // Not scaled; NaN for a missing value.
  std::span<const int32_t> labels;         // Indices into `classes`.
  std::vector<std::string> classes;        // At least two.
  std::vector<std::string> feature_names;  // One a column; if empty, columns go by position.
  std::span<const float> weights;   // How much each row counts in training; if empty, all alike.
  std::span<const int64_t> groups;  // In place of TrainingOptions::group; may be empty.
};

// Trains as `neural train` does, with the same bits for the same rows, and touches no file. To
// stop it, throw from `progress`, which is called after each step. Throws Error for bad rows or
// options, and when training diverges.
TrainingResult Fit(const Examples& examples, const TrainingOptions& options, ThreadPool& pool,
                   const Progress& progress = {});

// The arguments of `neural train` that name files and columns.
struct TrainingFiles {
  // Tables, a folder of their parts, NumPy arrays, or a folder of images. They are read as one.
  std::vector<std::string> data;
  std::optional<std::string> test;
  std::optional<std::string> label;        // The column of the labels,
  std::optional<std::string> labels_file;  // or their file.
  std::optional<std::string> test_labels_file;
  std::vector<std::string> ignore;
  std::vector<std::string> categorical;  // Columns to read as text, though they hold numbers.
  std::string out = "run";
  bool resume = false;
  std::optional<std::string> weight;  // The column that says how much each row counts.
  data::DateOrder date_order = data::DateOrder::kUnknown;  // Where the dates leave it open.
  io::InputOptions reading;
  std::vector<std::string> classes;  // Names for the labels 0, 1, 2 and so on.
  std::vector<std::string> keep;     // Columns to copy to holdout.csv and predictions.csv.
  bool overwrite = false;  // Replace a model that holds a policy, and files that no run wrote.
  std::vector<std::string> text;  // Columns of free text, beside those that look like it.
};

// An epoch that has just ended.
struct EpochReport {
  size_t epoch = 0;  // From 1.
  size_t planned_epochs = 0;
  EpochSummary summary;
  // With TrainingOptions::thresholds: the test set at this epoch, or else the holdout.
  std::optional<metrics::Evaluation> evaluation;
};
using EpochCallback = std::function<void(const EpochReport&)>;

// All of `neural train`: reads the files, trains with checkpoints, and fills the folder `out`. An
// earlier run's files stay as they are until all the new ones are safely written.
TrainingResult Train(const TrainingFiles& files, const TrainingOptions& options, ThreadPool& pool,
                     const Progress& progress = {}, const EpochCallback& on_epoch = {});

// What `neural train` prints: after each epoch, at the end, and with --json.
std::string ToText(const EpochReport& report);
std::string ToText(const TrainingResult& result);
std::string ToJson(const TrainingResult& result);

}  // namespace neural::workflows
