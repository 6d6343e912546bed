#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "neural/core/predictions.h"

namespace neural::metrics {

// Scores with their truths and weights, less those whose truth is kUnknownTag. It copies only if
// there are any. Scores and weights may be empty.
class KnownCells {
 public:
  KnownCells(std::span<const double> scores, std::span<const uint8_t> truth,
             std::span<const double> weights)
      : scores_(scores), positive_(truth), weights_(weights) {
    if (truth.empty() || std::memchr(truth.data(), kUnknownTag, truth.size()) == nullptr) return;
    scores_ = Known(scores, truth, known_scores_);
    positive_ = Known(truth, truth, known_truth_);
    weights_ = Known(weights, truth, known_weights_);
  }
  KnownCells(const KnownCells&) = delete;
  KnownCells& operator=(const KnownCells&) = delete;

  std::span<const double> scores() const { return scores_; }
  std::span<const uint8_t> positive() const { return positive_; }
  std::span<const double> weights() const { return weights_; }

 private:
  template <typename T>
  static std::span<const T> Known(std::span<const T> all, std::span<const uint8_t> truth,
                                  std::vector<T>& known) {
    for (size_t i = 0; i < all.size(); ++i) {
      if (truth[i] != kUnknownTag) known.push_back(all[i]);
    }
    return known;
  }

  std::span<const double> scores_;
  std::span<const uint8_t> positive_;
  std::span<const double> weights_;
  std::vector<double> known_scores_;
  std::vector<uint8_t> known_truth_;
  std::vector<double> known_weights_;
};

}  // namespace neural::metrics
