#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "neural/core/predictions.h"
#include "neural/core/thread_pool.h"
#include "neural/metrics/evaluation.h"

namespace neural::metrics {

struct EvaluationOptions {
  // By default kClass when `positive` is set or the one score is a class's, else kTop1.
  std::optional<View> view;
  std::optional<std::string> positive;

  // Where to count the four outcomes. They keep their order.
  std::vector<double> thresholds = {0.1, 0.15, 0.25, 0.5, 0.75, 0.9, 0.99};

  // For calibration. More show finer miscalibration, and bias the ECE upward on few rows.
  int bins = 15;

  // How many of the most confident mistakes to keep.
  size_t mistakes = 20;

  // Keep a summary of fixed size in place of every score. Counts at `thresholds` and all figures
  // that need no ranking stay exact; areas come with a lower and an upper bound.
  bool bounded = false;

  // Also split the view by class, so that a report's classes follow its threshold: in View::kTop1
  // by predicted class, else by label. It keeps one more score a row.
  bool by_class = false;

  bool operator==(const EvaluationOptions&) const = default;
};

// Gathers predictions batch by batch. The counts do not depend on the order of rows, on how they
// were cut into batches or on how parts were merged. One thread at a time may use an Evaluator.
class Evaluator {
 public:
  // Throws Error for options out of range.
  explicit Evaluator(EvaluationOptions options = {});
  Evaluator(const Evaluator& other);
  Evaluator(Evaluator&& other) noexcept;
  Evaluator& operator=(Evaluator other) noexcept;
  ~Evaluator();

  const EvaluationOptions& options() const;
  int64_t rows() const;
  int64_t skipped_rows() const;

  // Keeps no pointer into the batch. Throws Error, and adds nothing, for a NaN score, a probability
  // outside 0..1, a bad label or weight, or a layout other than that of earlier batches.
  void Add(const PredictionBatch& batch, ThreadPool& pool);

  // Adds the rows of `other`. Throws Error unless it has the same options and layout.
  void Merge(const Evaluator& other);

  // Throws Error when there are no rows. On an rvalue it saves a copy of the scores.
  Evaluation Compute(ThreadPool& pool) const&;
  Evaluation Compute(ThreadPool& pool) &&;

  // The whole state as versioned bytes, to store or to send to another machine.
  std::string Serialize() const;
  static Evaluator Deserialize(std::string_view bytes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Evaluates predictions that are all at hand.
Evaluation Evaluate(const PredictionBatch& predictions, const EvaluationOptions& options,
                    ThreadPool& pool);

}  // namespace neural::metrics
