#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "neural/policy/policy.h"

namespace neural::policy {

// Finds a slice or a class of a policy by its name in a later row, which another program may spell
// otherwise: "36.0" is "36" among numbers, and a blank cell is the slice of the blank cells.
class NameMatcher {
 public:
  explicit NameMatcher(std::vector<std::string> names);
  explicit NameMatcher(std::span<const Rule> rules);

  // An index into the names, or -1.
  int32_t Find(const std::string& name) const;

  // The usual spellings of each name with its index, for a runtime that can only look texts up.
  std::map<std::string, int32_t> Spellings() const;

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, int32_t> of_name_;
  std::unordered_map<double, int32_t> of_number_;
};

}  // namespace neural::policy
