#pragma once

#include <cstdlib>
#include <string_view>

namespace neural::fuzz {

// Each harness defines it. It may return or throw Error; anything else is a finding.
void Parse(std::string_view bytes);

inline void Require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace neural::fuzz
