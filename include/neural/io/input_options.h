#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "neural/core/predictions.h"

namespace neural::io {

// Whether the rows must come with their true classes.
enum class Truth {
  kRequired,
  kOptional,  // A row whose label is blank or absent has the label -1.
  kUnused,    // Every row has.
};

// What to read as what. Each field is the command-line flag of the same name; where one is unset,
// the rules of docs/input.md decide.
struct InputOptions {
  std::optional<std::string> label;        // The column of the truth.
  std::optional<std::string> labels_file;  // --labels: the truth, in another file.
  std::vector<std::string> scores;
  std::optional<std::string> prediction;
  std::optional<std::string> weight;
  std::vector<std::string> by;       // The columns that group rows into slices, each by itself.
  std::vector<std::string> classes;  // In the order of the score columns.
  ScoreKind score_kind = ScoreKind::kProbability;
  std::optional<std::string> positive;  // Whose score it is, in a file with only one.
  bool open_set = false;    // A label with no score column is a wrong answer, not an error.
  bool bounded = false;     // Hold a fixed number of rows at a time, however large the input.
  bool multilabel = false;  // A row may have any number of labels.
  bool no_scores = false;   // Measure the predictions alone.
  bool logprobs = false;    // The scores are logarithms of probabilities.
  std::optional<std::string> answer;  // The key of the class, where a language model answers JSON.

  // How files are opened and matched, which is all that `train` and `predict` take from here.
  std::optional<std::string> id;           // Names each row, and matches it to its label.
  std::vector<std::string> ignore_labels;  // Rows with these are left out and counted.
  std::optional<std::string> encoding;     // Any name that iconv knows.
  std::optional<char> decimal;             // '.' or ','.
  bool skip_invalid = false;               // Leave out rows that cannot be used, and count them.
  std::optional<std::string> sheet;        // Of a workbook that has several.
  std::optional<char> separator;
  std::optional<bool> header;            // Whether the table begins with the names of its columns.
  std::optional<std::string> labels_id;  // What the file of labels calls `id`, if not the same.
  // --rename: a label or prediction that is spelled as the first is read as the second.
  std::vector<std::pair<std::string, std::string>> renames;

  // Columns for PredictionBatch::kept: these in order, and then any others that pass `keep_if`.
  std::vector<std::string> keep;
  std::function<bool(std::string_view name)> keep_if;
  // Also keeps the few columns that could name the rows, to check the order of two files by them.
  bool keeps_key_columns = false;
  Truth truth = Truth::kRequired;
  // Gets the scores of each row that `skip_invalid` leaves out for its missing label.
  std::function<void(std::span<const double> scores)> on_unlabelled;
  // A row that cannot be scored stays in its batch, as a Failure::kInvalid.
  bool keeps_invalid = false;
  // Reads the rows as earlier ones were read, whose schema this is: in the same layout, with the
  // same classes, and from the columns of the same names unless `scores` or `prediction` is set.
  std::optional<PredictionSchema> like;
  // Given the names of the columns, once, it returns the options to go on with. They may differ in
  // what the columns mean, but not in how files are opened, and may keep no more columns as text.
  std::function<InputOptions(std::span<const std::string> columns)> revise;
};

}  // namespace neural::io
