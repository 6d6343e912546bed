#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace neural::nn {

// What a threshold was chosen for, and how far that can be relied on.
struct Promise {
  std::string goal;              // "precision", "recall", "best_f1" or "cost".
  std::optional<double> target;  // Of precision or recall.
  std::optional<double> level;   // The confidence level of a guarantee.
  bool guaranteed = false;       // False where the threshold was only read off the rows.
  int64_t rows = 0;              // How many rows it was chosen on.

  bool operator==(const Promise&) const = default;
};

// When a classifier answers, and when it abstains: a row is accepted if its score >= threshold.
struct Decision {
  double threshold = 0;
  // The view. Unset: a row's score is its highest probability (top1). Set: it is the probability
  // of the class of this name.
  std::optional<std::string> positive;
  std::optional<Promise> promise;  // Unset for a threshold that was simply given.

  bool operator==(const Decision&) const = default;
};

}  // namespace neural::nn
