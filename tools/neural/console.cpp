#include "console.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <string>

#include "core/os/process.h"
#include "core/text.h"
#include "neural/core/error.h"

namespace neural::cli {
namespace {

void PrintToStandardError(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace

void Console::Print(std::string_view text) {
  ClearBar();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error(fmt::format("Cannot write to standard output: {}.", std::strerror(errno)));
  }
}

void Console::Note(std::string_view message) {
  ClearBar();
  std::string text;
  for (size_t start = 0; start < message.size();) {
    const size_t end = std::min(message.find('\n', start), message.size());
    text += start == 0 ? "neural: " : "        ";
    text += Printable(message.substr(start, end - start)) + '\n';
    start = end + 1;
  }
  PrintToStandardError(text);
}

Progress Console::progress() {
  return {[this](std::string_view activity, double share) { DrawBar(activity, share); },
          [this](std::string_view note) { Note(note); }};
}

void Console::DrawBar(std::string_view activity, double share) {
  static const bool on_terminal = ErrorsGoToTerminal();
  if (!on_terminal || Clock::now() < next_draw_) return;
  next_draw_ = Clock::now() + std::chrono::milliseconds(50);
  std::string line;
  if (share >= 0) {
    constexpr int kCells = 30;
    const int filled = static_cast<int>(std::min(share, 1.0) * kCells);
    line = fmt::format("[{:=<{}}{: <{}}] {:3.0f}% ", "", filled, "", kCells - filled,
                       100 * std::min(share, 1.0));
  }
  line += activity;
  // A line that wraps could not be wiped again.
  line = Printable(line.substr(0, TerminalColumns() - 1));
  PrintToStandardError("\r" + line + "\x1b[K");
  bar_is_shown_ = true;
}

void Console::ClearBar() {
  if (bar_is_shown_) PrintToStandardError("\r\x1b[K");
  bar_is_shown_ = false;
}

}  // namespace neural::cli
