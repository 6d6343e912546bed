#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "neural/core/predictions.h"
#include "neural/io/prediction_reader.h"
#include "predictions/guess/score_order.h"

namespace neural::io {

// What the numbers in an array of labels are.
enum class LabelKind {
  kIntegers,  // The labels themselves.
  kColumns,   // The column of each row's class, as one-hot rows give it.
  kTexts,     // Indices into a list of strings; -1 is missing.
  kValues,    // The same, for the names of booleans or other numbers.
};

// Some rows of a caller's arrays. Each span has one entry a row or is empty.
struct PredictionArrays {
  std::span<const int64_t> labels;
  LabelKind label_kind = LabelKind::kIntegers;
  std::vector<std::string> label_names;
  ScoreMatrix scores;
  std::span<const double> weights;
  std::span<const int32_t> slices;  // Indices into `slice_names`.
  std::vector<std::string> slice_names;
  std::span<const uint8_t> unusual;
};

// The classes that the first labels suggested, where none were given.
struct GuessedClasses {
  std::vector<std::string> names;  // Empty until there is a guess.
  bool from_text = false;
  bool of_one_score = false;
};

// Reads arrays batch after batch. Their roles are known, so no table is made of them: the scores
// stay where they are, unless rows are to be left out.
class ArrayPredictions {
 public:
  using Consumer = std::function<void(const PredictionBatch&)>;

  explicit ArrayPredictions(GuessedClasses guess = {});
  ~ArrayPredictions();

  const GuessedClasses& guess() const { return guess_; }

  // Hands the rows to `consume` as one batch; the options must be the same in each call. Without
  // `first_line` these are all the rows, and a guess is checked against them. With it they are some
  // of many, and the caller checks at the end. After an Error this object is as it was.
  void Read(const PredictionArrays& arrays, const InputOptions& given,
            std::optional<int64_t> first_line, const Consumer& consume);

  // Throws Error if another order of the scores fits clearly better than the guess. The counts are
  // of all rows, by index into `classes`: those of the scores, and then any of an open set.
  void CheckGuess(std::span<const std::string> classes, std::span<const LabelAndWinner> counts,
                  bool open_set) const;

 private:
  class Matcher;

  GuessedClasses guess_;
  std::unique_ptr<Matcher> matcher_;  // Kept, since small batches repeat their labels.
};

}  // namespace neural::io
