#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "measure/base/archive.h"
#include "measure/rows/row_judge.h"

namespace neural::metrics {

// The figures that are means over rows: accuracy, top-k, the losses and calibration.
class Totals {
 public:
  explicit Totals(int calibration_bins) : bins_(calibration_bins) {}

  void Add(const JudgedRows& rows, const Form& form);
  void Merge(const Totals& other);
  void Transfer(Archive& archive);
  void Describe(const Form& form, Evaluation& out) const;

  double weight() const { return sums_[kWeight]; }
  // The share of rows whose probabilities do not add up to 1.
  double unnormalised_share(const Form& form) const;

 private:
  enum Sum { kWeight, kRight, kTop2, kTop5, kLogLoss, kBrier, kSumsToOne, kSumCount };
  enum BinSum { kBinWeight, kBinRight, kBinConfidence, kBinSumCount };

  std::array<double, kSumCount> sums_{};
  std::vector<std::array<double, kBinSumCount>> bins_;
};

}  // namespace neural::metrics
