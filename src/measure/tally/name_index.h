#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "measure/base/archive.h"

namespace neural::metrics {

// Numbers names in order of first sight, so that parts which met them in another order can merge.
class NameIndex {
 public:
  const std::vector<std::string>& names() const { return names_; }
  size_t size() const { return names_.size(); }

  // The number of each name; new ones are added.
  std::vector<int32_t> Number(std::span<const std::string> names) {
    std::vector<int32_t> numbers;
    for (const std::string& name : names) {
      const auto [entry, is_new] = numbers_.try_emplace(name, static_cast<int32_t>(size()));
      if (is_new) names_.push_back(name);
      numbers.push_back(entry->second);
    }
    return numbers;
  }

  void Transfer(Archive& archive) {
    std::vector<std::string> stored = names_;
    archive(stored);
    if (archive.reading()) Number(stored);
    Archive::Require(stored == names_);
  }

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, int32_t> numbers_;
};

}  // namespace neural::metrics
