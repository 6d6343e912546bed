#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "neural/core/matrix_view.h"
#include "neural/core/tensor.h"
#include "neural/metrics/outcomes.h"

namespace neural::metrics {

inline constexpr double kDefaultThreshold = 0.5;

// One figure over a classifier's answers. A row's answer is its highest-scored class (the first,
// of equals); it is positive when that class is the label, and accepted when its score reaches the
// threshold. This class holds the results, so a new metric is its name and its formula.
//
// Several threads may calculate at once, but not while one adds or resets. For all figures at
// once, or for one class against the rest, see Evaluator.
class Metric {
 public:
  // Keeps all results.
  Metric() = default;
  // Keeps the latest `window` batches, for a running figure; 0 keeps all.
  explicit Metric(size_t window) : window_(window) {}
  virtual ~Metric() = default;

  virtual std::string GetName() const = 0;

  // NaN where the figure is 0/0, as before any results.
  virtual double Calculate(double threshold = kDefaultThreshold) const = 0;

  // Adds a batch. `outputs` is a Tensor or a view, [rows][classes]; `targets` is one-hot in the
  // same shape, or one class index a row. Keeps no pointer into either. Throws Error, and adds
  // nothing, for mismatched shapes, a target that names no class or a NaN output.
  void AddResults(MatrixView<const float> outputs, MatrixView<const float> targets);
  void AddResults(MatrixView<const float> outputs, std::span<const int32_t> labels);

  void Reset() { batches_.clear(); }

 protected:
  // The threshold is rounded to float32 first, so an output of 0.7F is accepted at 0.7.
  Outcomes CountOutcomes(double threshold) const;

 private:
  struct Batch {
    std::vector<double> scores;
    std::vector<uint8_t> positive;
  };

  size_t window_ = 0;
  std::deque<Batch> batches_;
};

}  // namespace neural::metrics
