#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "neural/core/thread_pool.h"
#include "neural/policy/policy.h"

namespace neural::metrics {

// Minimises the log loss of softmax(logits / temperature + bias), with a light pull towards
// changing nothing. The result depends on the order of the rows, but not on the threads.
class CalibrationFit {
 public:
  explicit CalibrationFit(size_t classes) : classes_(classes) {}

  // Skips a row whose label has no logit, or one that rules it out.
  void Add(std::span<const double> logits, size_t label, double weight);

  policy::Calibration Fit(ThreadPool& pool) const;

 private:
  double LossAt(const std::vector<double>& point, std::vector<double>& gradient,
                ThreadPool& pool) const;

  size_t classes_;
  std::vector<float> logits_;  // [rows][classes], less each row's highest.
  std::vector<size_t> labels_;
  std::vector<double> weights_;
};

}  // namespace neural::metrics
