#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "neural/metrics/comparison.h"
#include "neural/metrics/evaluation.h"

namespace neural::report {

// A requirement on an evaluation: KEY[@THRESHOLD], then >= or <=, then a number. KEY is a path into
// the evaluation's JSON, as in "ece<=0.05", "per_class.cat.recall>=0.9" or "precision@0.9>=0.99".
// In it * stands for every slice or class: "slices.*.recall@0.15>=0.8". On a comparison, a metric
// is followed by lower, upper, difference or p_value: "average_precision.lower>=-0.01".
class Gate {
 public:
  struct Verdict {
    bool holds = false;
    std::string explanation;  // One line, with the figure that was found.
  };

  // Throws Error for text of another form.
  explicit Gate(std::string_view text);

  // A bounded evaluation must be told of it in advance, and so must a comparison.
  std::optional<double> threshold() const { return threshold_; }

  // An undefined figure fails, and a bounded area is judged by its less favourable bound. Throws
  // Error for a key that names no figure.
  Verdict Check(const metrics::Evaluation& evaluation) const;
  Verdict Check(const metrics::Comparison& comparison) const;

 private:
  std::string text_;
  std::string key_;
  std::optional<double> threshold_;
  bool at_least_ = true;
  double limit_ = 0;
};

}  // namespace neural::report
