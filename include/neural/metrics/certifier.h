#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "neural/metrics/threshold.h"

namespace neural::metrics {

// Each is the flag of `neural threshold` of the same name.
struct CertifyOptions {
  bool per_class = false;         // A threshold for each predicted class,
  std::optional<std::string> by;  // or for each of the batches' slices: the name of their column.
  bool each = false;              // Each slice's promise stands alone.

  // The name of the column whose values are the rows' groups. Without it, any of a batch's kept
  // columns that is named like an owner serves. A group counts as at most `group_cap` rows.
  std::optional<std::string> group;
  int64_t group_cap = 1;

  // Fit a temperature and biases on a quarter of the rows, and certify on the rest.
  bool calibrate = false;

  // Picks those rows. Trying seeds until one passes voids the guarantee.
  uint64_t seed = 0;
};

// Gathers labelled predictions batch by batch, and certifies a policy on them. It keeps a few bytes
// of each row, or all its scores to calibrate. The result depends neither on the order of the rows
// nor on the threads. One thread at a time may use a Certifier.
class Certifier {
 public:
  // Throws Error, with the reason, for options that do not combine. Where `evaluation` leaves the
  // view open, a target that rejects takes the class view, and `per_class` the top1 view.
  Certifier(EvaluationOptions evaluation, ThresholdTarget target, CertifyOptions options = {});
  Certifier(Certifier&& other) noexcept;
  Certifier& operator=(Certifier&& other) noexcept;
  ~Certifier();

  // Checks the batch as Evaluator::Add does. With the option `group`, each row's group is in
  // `groups`, or else in the batch's kept column of that name.
  void Add(const PredictionBatch& batch, ThreadPool& pool,
           std::span<const std::string_view> groups = {});

  // For a target that defers: `dear_right` is 1 for each row that the dear model answers rightly.
  void AddWithDearModel(const PredictionBatch& batch, std::span<const uint8_t> dear_right,
                        ThreadPool& pool);

  // The choice, with its `policy`. No rows can be added afterwards. Throws Error without rows.
  ThresholdChoice Certify(ThreadPool& pool);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace neural::metrics
