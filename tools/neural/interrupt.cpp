#include "interrupt.h"

#include "core/os/process.h"

namespace neural::cli {
namespace {

struct Interrupted {};

}  // namespace

void RunInterruptibly(Console& console, std::string_view farewell,
                      const std::function<void(const Progress&)>& job) {
  NoteStopSignals();
  Progress progress = console.progress();
  progress.on_advance = [draw = progress.on_advance](std::string_view activity, double share) {
    if (StopWasAsked()) throw Interrupted();
    draw(activity, share);
  };
  try {
    job(progress);
  } catch (const Interrupted&) {
    console.Note(farewell);
    DieOfStopSignal();
  }
}

}  // namespace neural::cli
