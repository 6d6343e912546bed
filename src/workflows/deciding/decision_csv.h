#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "workflows/deciding/decision_table.h"

namespace neural::workflows {

// Spells decided rows as CSV, and hands the text on in whole rows.
class DecisionCsv {
 public:
  explicit DecisionCsv(std::function<void(std::string_view)> write) : write_(std::move(write)) {}

  // The header goes out with the first rows, so that a fault in them leaves no output at all.
  // Throws Error if later rows have other columns.
  void Write(const DecisionTable& table, ThreadPool& pool);

 private:
  std::function<void(std::string_view)> write_;
  size_t width_ = 0;                // Of the header, once it is written.
  std::vector<std::string> parts_;  // Kept for their memory.
};

}  // namespace neural::workflows
