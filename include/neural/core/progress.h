#pragma once

#include <functional>
#include <string_view>

namespace neural {

// How a long job talks to whoever started it. Both calls are optional, and are made on the thread
// that started the job. Throwing from one stops the job, and the exception reaches that caller.
struct Progress {
  // What is under way, and the share of it that is done: 0..1, or negative when unknown.
  std::function<void(std::string_view activity, double share)> on_advance;
  // A sentence for the user: what was read as what, or a warning.
  std::function<void(std::string_view note)> on_note;

  void Advance(std::string_view activity, double share) const {
    if (on_advance) on_advance(activity, share);
  }
  void Note(std::string_view note) const {
    if (on_note) on_note(note);
  }
};

}  // namespace neural
