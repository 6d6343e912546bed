#include "model/columns/number.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "core/missing.h"
#include "core/stored_json.h"
#include "core/text.h"
#include "data/raw_rows.h"
#include "model/columns/exported.h"
#include "read/table/cell.h"

namespace neural::data {
namespace {

constexpr size_t kMostStepsInCycle = 1000;
constexpr size_t kMostUsualIntervals = 3;
constexpr float kLargestFeature = 1e20F;  // Beyond it, the sums in a network could overflow.

// `z` is `value`, scaled. An infinite value stays so, for the caller to refuse.
float Squash(float z, float value) {
  if (std::isinf(value)) return value;
  z = std::clamp(z, -kLargestSquashed, kLargestSquashed);
  return kSquashGain * z / std::sqrt(1 + (z / kSquashKnee) * (z / kSquashKnee));
}

// 2.5 lies halfway between knots[2] and knots[3]. Values beyond the knots stay at the ends.
float PositionAmongKnots(const NumberFeatures& features, float value) {
  const std::vector<float>& knots = features.knots;
  if (std::isnan(value)) return static_cast<float>(features.zero_knot);
  if (value <= knots.front()) return 0;
  if (value >= knots.back()) return static_cast<float>(knots.size() - 1);
  // Counting is vectorised, and beats a search that mispredicts its branches.
  int reached = 0;
  for (const float knot : knots) reached += knot <= value ? 1 : 0;
  const float low = knots[reached - 1];
  return static_cast<float>(reached - 1) + (value - low) / (knots[reached] - low);
}

float StepOfCycle(const Cycle& cycle, double origin, float value) {
  if (!std::isfinite(value)) return -1;
  const auto steps = static_cast<double>(cycle.steps);
  const double step = std::floor((origin + value + cycle.shift) / cycle.step_seconds);
  const double within = step - steps * std::floor(step / steps);
  return within >= 0 && within < steps ? static_cast<float>(within) : 0;
}

void CheckNumberFeatures(const NumberFeatures& features) {
  if (!std::isfinite(features.center) || !std::isfinite(features.scale) ||
      !std::isfinite(features.origin)) {
    throw Error("The scaling of a column is not finite.");
  }
  const std::vector<float>& knots = features.knots;
  const auto leaves_no_step = [](float low, float high) {
    return !(high - low > 0 && std::isfinite(high - low));
  };
  if (!knots.empty() && (knots.size() < 2 || features.zero_knot >= knots.size() ||
                         std::ranges::adjacent_find(knots, leaves_no_step) != knots.end())) {
    throw Error("The knots of a column are not ascending numbers.");
  }
  for (const Cycle& cycle : features.cycles) {
    if (!(cycle.step_seconds >= 1) || !std::isfinite(cycle.shift) || cycle.steps == 0 ||
        cycle.steps > kMostStepsInCycle) {
      throw Error("A cycle of a column is out of range.");
    }
  }
  if (features.usual.size() > kMostUsualIntervals) {
    throw Error("A column has too many intervals of usual values.");
  }
}

}  // namespace

NumberColumn::NumberColumn(NumberFeatures features, NumberWords words)
    : features_(std::move(features)), words_(std::move(words)) {
  CheckNumberFeatures(features_);
}

void NumberColumn::ReadNumbers(MatrixView<const double> numbers, MatrixView<float> values) const {
  for (size_t row = 0; row < numbers.rows(); ++row) {
    const double number = numbers(row, 0);
    float value = std::isnan(number) ? kMissingValue : kRefusedValue;
    if (std::abs(number) <= kLargestRawValue) {
      value = static_cast<float>(number - features_.origin);
      const float z = (value - features_.center) * features_.scale;
      if (std::abs(z) > kLargestFeature) value = kRefusedValue;
    }
    values(row, 0) = value;
  }
}

Error NumberColumn::WhyRefused(double number) const {
  if (std::abs(number) > kLargestRawValue) return TooLarge(number);
  return Error(fmt::format("{} is far beyond anything seen in training.", number),
               "Mend the value, or make it a missing one.");
}

bool NumberColumn::IsGap(std::string_view text) const {
  return IsMissing(text) || (!words_.missing.empty() &&
                             std::ranges::count(words_.missing, Lowercase(Trimmed(text))) > 0);
}

float NumberColumn::ReadWord(std::string_view text) const {
  if (IsGap(text)) return kMissingValue;
  std::optional<double> number = io::ParseAmount(text, io::DecimalMark::kPoint);
  if (const std::optional<bool> truth = io::ParseBoolean(text); truth && words_.booleans) {
    number = *truth ? 1 : 0;
  }
  if (!number) {
    throw Error(Quoted(text) + " is not a number, as this column was in training.",
                "Mend the cell, or empty it to have it count as missing.");
  }
  float value = 0;
  ReadNumbers({&*number, 1, 1}, {&value, 1, 1});
  if (value == kRefusedValue) throw WhyRefused(*number);
  return value;
}

std::vector<FeaturePart> NumberColumn::parts() const {
  std::vector<FeaturePart> parts = {{Block::kNumbers, 1}};
  if (features_.marks_missing) parts.push_back({Block::kMarks, 1});
  for (const Cycle& cycle : features_.cycles) parts.push_back({Block::kCycles, cycle.steps});
  if (features_.ramps() > 0) {
    parts.push_back({Block::kRamps, features_.ramps(), features_.zero_knot});
  }
  return parts;
}

void NumberColumn::Encode(Cells cells, const FeatureWriter& out) const {
  size_t part = 0;
  const auto write = [&](const auto& feature_of) {
    const MatrixView<float> target = out.Dense(part++);
    for (size_t row = 0; row < cells.size(); ++row)
      target(row, 0) = feature_of(cells.values(row, 0));
  };
  write([this](float value) {
    const float z = std::isnan(value) ? 0 : (value - features_.center) * features_.scale;
    return features_.squashes ? Squash(z, value) : z;
  });
  if (features_.marks_missing) write([](float value) { return std::isnan(value) ? 1.0F : 0.0F; });
  for (const Cycle& cycle : features_.cycles) {
    write([&](float value) { return StepOfCycle(cycle, features_.origin, value); });
  }
  if (features_.ramps() > 0) {
    write([this](float value) { return PositionAmongKnots(features_, value); });
  }
}

void NumberColumn::FlagUnusual(Cells cells, std::span<uint8_t> flags) const {
  if (features_.usual.empty()) return;
  const auto [low, high] = features_.usual.front();
  for (size_t row = 0; row < cells.size(); ++row) {
    const float value = cells.values(row, 0);
    if (value >= low && value <= high) [[likely]]
      continue;
    if (std::isnan(value) ? !features_.marks_missing : !AnyHolds(features_.usual, value)) {
      flags[row] = 1;
    }
  }
}

void NumberColumn::CountOddities(Cells cells, Oddities& counts) const {
  std::vector<uint8_t> flags(cells.size());
  FlagUnusual(cells, flags);
  for (size_t row = 0; row < cells.size(); ++row) {
    if (flags[row] == 0) continue;
    ++counts[std::isnan(cells.values(row, 0)) ? kUnseenGap : "far outside all that training saw"];
  }
}

Json NumberColumn::Store(const TensorsOut& /*tensors*/) const {
  Json stored = {{"center", features_.center},
                 {"scale", features_.scale},
                 {"marks_missing", features_.marks_missing}};
  if (features_.origin != 0) stored["origin"] = features_.origin;
  for (const auto& [step_seconds, steps, shift] : features_.cycles) {
    stored["cycles"].push_back(
        {{"step_seconds", step_seconds}, {"steps", steps}, {"shift", shift}});
  }
  if (features_.squashes) stored["squashes"] = true;
  if (!features_.knots.empty()) {
    stored["knots"] = features_.knots;
    stored["zero_knot"] = features_.zero_knot;
  }
  for (const auto& [low, high] : features_.usual)
    stored["usual"].push_back(Json::array({low, high}));
  if (!words_.missing.empty()) stored["missing_words"] = words_.missing;
  if (words_.booleans) stored["booleans"] = true;
  return stored;
}

void NumberColumn::Export(const std::string& column_name, ExportedColumns& out) const {
  out.numbers.push_back({column_name, &features_, features_.origin != 0});
}

NumberColumn ReadNumberColumn(const Json& stored) {
  NumberFeatures features{.center = AsFloat(stored.at("center")),
                          .scale = AsFloat(stored.at("scale")),
                          .marks_missing = stored.at("marks_missing").get<bool>(),
                          .origin = stored.value("origin", 0.0),
                          .squashes = stored.value("squashes", false)};
  if (stored.contains("cycles")) {
    for (const Json& cycle : ArrayAt(stored, "cycles")) {
      features.cycles.push_back({cycle.at("step_seconds").get<double>(), AsCount(cycle.at("steps")),
                                 cycle.at("shift").get<double>()});
    }
  }
  if (stored.contains("knots")) {
    for (const Json& knot : ArrayAt(stored, "knots")) features.knots.push_back(AsFloat(knot));
    features.zero_knot = AsCount(stored.at("zero_knot"));
  }
  if (stored.contains("usual")) {
    for (const Json& ends : ArrayAt(stored, "usual")) {
      features.usual.push_back({AsFloat(ends.at(0)), AsFloat(ends.at(1))});
    }
  }
  return NumberColumn(
      std::move(features),
      {stored.value("missing_words", std::vector<std::string>()), stored.value("booleans", false)});
}

ColumnKindPtr LoadNumberColumn(const Json& stored, const TensorsIn& /*tensors*/) {
  return std::make_shared<NumberColumn>(ReadNumberColumn(stored));
}

float AsFloat(const Json& stored) {
  const auto value = stored.get<double>();
  if (std::abs(value) > std::numeric_limits<float>::max()) throw Damaged("a scaling is too large");
  return static_cast<float>(value);
}

Error TooLarge(double number) {
  return Error(fmt::format("{} is too large to compute with.", number),
               "Mend the value, or make it a missing one: an empty cell, or NaN.");
}

}  // namespace neural::data
