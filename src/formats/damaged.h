#pragma once

#include <string>

#include "neural/core/error.h"

namespace neural::formats {

// For a stored file whose parts contradict each other or its format.
inline Error Damaged(const std::string& fault) {
  return Error("the file is damaged: " + fault + ".");
}

}  // namespace neural::formats
