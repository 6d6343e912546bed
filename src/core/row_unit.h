#pragma once

#include <string>
#include <string_view>

#include "core/text.h"

namespace neural {

// What to call a place in the predictions of this name: arrays have rows, and text has lines.
inline const char* RowUnit(std::string_view source) {
  std::string name = Lowercase(source);
  if (name.ends_with(".gz")) name.erase(name.rfind('.'));
  return name.empty() || name.ends_with(".npy") || name.ends_with(".npz") ? "row" : "line";
}

}  // namespace neural
