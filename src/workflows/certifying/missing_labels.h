#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "neural/core/predictions.h"
#include "neural/io/input_options.h"

namespace neural::workflows {

// Where only some rows have a label, they are a plain sample only if they were not chosen by their
// scores, as those of a sheet of `neural label` or of a review are. The scores show that.
class MissingLabelCheck {
 public:
  // `positive` is the class whose score is judged, if one is named.
  explicit MissingLabelCheck(std::optional<std::string> positive)
      : positive_(std::move(positive)) {}

  // Has a reader with these options report the rows that it skips. This must outlive the reading.
  void Watch(io::InputOptions& input);

  void AddLabelled(const PredictionBatch& batch);

  // Throws Error if the rows with a label score otherwise than all rows do.
  void Finish() const;

 private:
  // The scores of some thousands of evenly spaced rows.
  class ScoreSample {
   public:
    // Whether the next row is to be added.
    bool CountRow() { return rows_++ % step_ == 0; }
    void Add(std::span<const double> scores);

    int64_t rows() const { return rows_; }
    const std::vector<std::vector<double>>& kept() const { return kept_; }

   private:
    std::vector<std::vector<double>> kept_;
    int64_t rows_ = 0;
    int64_t step_ = 1;
  };

  std::vector<double> SortedRanksOf(const ScoreSample& sample) const;

  std::optional<std::string> positive_;
  bool watches_ = false;
  std::optional<PredictionSchema> schema_;
  ScoreSample labelled_;
  ScoreSample unlabelled_;
};

}  // namespace neural::workflows
