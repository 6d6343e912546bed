#pragma once

#include <string>
#include <string_view>

#include "core/text.h"
#include "neural/core/predictions.h"

namespace neural {

// "line" or "row", for predictions that do not say which. The file's name decides: arrays have
// rows.
inline std::string_view RowUnit(std::string_view source) {
  std::string name = Lowercase(source);
  if (name.ends_with(".gz")) name.erase(name.rfind('.'));
  return name.empty() || name.ends_with(".npy") || name.ends_with(".npz") ? "row" : "line";
}

inline std::string_view RowUnit(const PredictionBatch& batch) {
  if (batch.lines.empty()) return "row";
  return batch.unit.empty() ? RowUnit(batch.source) : batch.unit;
}

}  // namespace neural
