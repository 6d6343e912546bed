#pragma once

#include <chrono>
#include <string_view>

#include "neural/core/progress.h"

namespace neural::cli {

// Results go to standard output; notes, errors and, on a terminal only, a progress bar go to
// standard error.
class Console {
 public:
  ~Console() { ClearBar(); }

  // Throws Error when the text cannot be written.
  void Print(std::string_view text);

  // "neural: " and the message, with further lines indented under the first.
  void Note(std::string_view message);

  // Sends a job's progress and notes here.
  Progress progress();

 private:
  using Clock = std::chrono::steady_clock;

  void DrawBar(std::string_view activity, double share);
  void ClearBar();

  // A job that ends at once shows no bar.
  Clock::time_point next_draw_ = Clock::now() + std::chrono::milliseconds(250);
  bool bar_is_shown_ = false;
};

}  // namespace neural::cli
