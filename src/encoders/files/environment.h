#pragma once

#include <cstdlib>
#include <filesystem>
#include <initializer_list>
#include <string>

#include "core/text.h"
#include "neural/core/error.h"

namespace neural::encoders {

// The first of these environment variables that is not empty, or "".
inline std::string Setting(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing here sets any.
    if (value != nullptr && !Trimmed(value).empty()) return std::string(Trimmed(value));
  }
  return "";
}

// A setting that is a folder, with "~/" spelled out as Python's clients do.
inline std::filesystem::path FolderSetting(std::initializer_list<const char*> names) {
  const std::string folder = Setting(names);
  return folder.starts_with("~/") ? Setting({"HOME"}) + folder.substr(1) : folder;
}

// Where this user's programs keep what they can make again.
inline std::filesystem::path UserCache() {
  if (auto folder = FolderSetting({"XDG_CACHE_HOME"}); !folder.empty()) return folder;
  if (auto home = FolderSetting({"HOME"}); !home.empty()) return home / ".cache";
  throw Error("There is no folder for caches, since HOME is not set.", "Set XDG_CACHE_HOME.");
}

}  // namespace neural::encoders
