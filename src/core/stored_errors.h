#pragma once

#include <string>
#include <string_view>

#include "core/text.h"
#include "neural/core/error.h"

namespace neural {

// For a stored file whose parts contradict each other or its format.
inline Error Damaged(const std::string& fault) {
  return Error("the file is damaged: " + fault + ".");
}

// Calls `load`, and puts the path and a remedy to any Error of it.
template <typename Load>
auto NamingFile(const std::string& path, const char* remedy, const Load& load) {
  try {
    return load();
  } catch (const Error& failure) {
    throw Error(Printable(path) + ": " + std::string(failure.cause()),
                failure.remedy().empty() ? remedy : std::string(failure.remedy()),
                failure.option());
  }
}

}  // namespace neural
