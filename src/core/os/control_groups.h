#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>

namespace neural {

// What a container, a service or a cluster's job may use.
struct GroupLimits {
  std::optional<size_t> cores;  // Their worth of time, rounded up.
  std::optional<uint64_t> bytes;
};

// The lowest limits of this process's control group and those above it, in either version of
// Linux's control groups. Other systems have none. `root` holds proc/ and sys/.
GroupLimits ReadGroupLimits(const std::filesystem::path& root = "/");

}  // namespace neural
