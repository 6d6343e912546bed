#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <vector>

#include "model/columns/column_kind.h"
#include "model/columns/gate.h"

namespace neural::data {

inline constexpr float kSquashGain = 2;
inline constexpr float kSquashKnee = 3;
inline constexpr float kLargestSquashed = 1e6F;  // The curve is level long before, and z^2 finite.

// Something that comes round, such as the weekday. It has a feature for each of its steps, and a
// time sets the one of number floor((time + shift) / step_seconds) modulo steps.
struct Cycle {
  double step_seconds = 1;
  size_t steps = 1;
  double shift = 0;
};

// What becomes of a raw value, which is a number less its origin.
struct NumberFeatures {
  // It becomes the feature z = (value - center) * scale, and a missing one 0.
  float center = 0;
  float scale = 1;
  bool marks_missing = false;  // Whether one more feature is 1 where the value is missing.
  double origin = 0;
  std::vector<Cycle> cycles;

  // Whether z is replaced by 2 z / sqrt(1 + (z / 3)^2), which stays within 6.
  bool squashes = false;

  // Ascending values. Each two neighbours have a feature, a ramp, that climbs by 0.5 from the one
  // to the other and is level elsewhere. All ramps are 0 at knots[zero_knot], and where the value
  // is missing.
  std::vector<float> knots;
  size_t zero_knot = 0;

  // The gate: a value is unusual outside all of these, and so is a gap unless gaps are marked.
  // With none nothing is, as in a column that was constant and so has no effect.
  std::vector<Interval> usual;

  size_t ramps() const { return knots.empty() ? 0 : knots.size() - 1; }
};

// The words that a column of numbers takes, beside "NA" and its like.
struct NumberWords {
  std::vector<std::string> missing;  // Such as "unknown", in lower case.
  bool booleans = false;             // It held only 0 and 1, which false and true then stand for.
};

class NumberColumn : public ColumnKind {
 public:
  // Throws Error for a scaling that is not finite, and for knots or cycles that make no sense.
  explicit NumberColumn(NumberFeatures features, NumberWords words = {});

  const NumberFeatures& features() const { return features_; }
  const NumberWords& words() const { return words_; }

  std::string_view name() const override { return "number"; }
  CellForm form() const override { return CellForm::kNumbers; }
  double origin() const override { return features_.origin; }
  bool may_be_absent() const override { return features_.marks_missing; }
  void ReadNumbers(MatrixView<const double> numbers, MatrixView<float> values) const override;
  Error WhyRefused(double number) const override;
  float ReadWord(std::string_view text) const override;
  std::vector<FeaturePart> parts() const override;
  void Encode(Cells cells, const FeatureWriter& out) const override;
  void FlagUnusual(Cells cells, std::span<uint8_t> flags) const override;
  void CountOddities(Cells cells, Oddities& counts) const override;
  nlohmann::json Store(const TensorsOut& tensors) const override;
  void Export(const std::string& column_name, ExportedColumns& out) const override;

 protected:
  bool IsGap(std::string_view text) const;

 private:
  NumberFeatures features_;
  NumberWords words_;
};

NumberColumn ReadNumberColumn(const nlohmann::json& stored);
ColumnKindPtr LoadNumberColumn(const nlohmann::json& stored, const TensorsIn& tensors);

// A stored number. Throws Error where a float cannot hold it.
float AsFloat(const nlohmann::json& stored);

// For a number that is infinite, or too large for a network to compute with. It does not say where.
Error TooLarge(double number);

}  // namespace neural::data
