#include "interrupt.h"

#include <atomic>
#include <csignal>

namespace neural::cli {
namespace {

struct Interrupted {};

std::atomic<int> received_signal = 0;

}  // namespace

void RunInterruptibly(Console& console, std::string_view farewell,
                      const std::function<void(const Progress&)>& job) {
  struct sigaction action{};
  action.sa_handler = [](int number) { received_signal = number; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);

  Progress progress = console.progress();
  progress.on_advance = [draw = progress.on_advance](std::string_view activity, double share) {
    if (received_signal != 0) throw Interrupted();
    draw(activity, share);
  };
  try {
    job(progress);
  } catch (const Interrupted&) {
    console.Note(farewell);
    std::raise(received_signal);
  }
}

}  // namespace neural::cli
