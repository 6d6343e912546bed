#include "core/os/process.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace neural {
namespace {

std::atomic<int> stop_signal = 0;

}  // namespace

bool OutputIsTerminal() { return isatty(STDOUT_FILENO) != 0; }

bool ErrorsGoToTerminal() { return isatty(STDERR_FILENO) != 0; }

size_t TerminalColumns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void PrepareForWriting() {
  std::signal(SIGPIPE, SIG_DFL);  // A closed pipe ends us quietly.
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is an error, as a full disk is.
  // A result file would take the number of a closed stream, and with it our notes.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

void NoteStopSignals() {
  struct sigaction action{};
  action.sa_handler = [](int number) { stop_signal = number; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
}

bool StopWasAsked() { return stop_signal != 0; }

void DieOfStopSignal() { std::raise(stop_signal); }

}  // namespace neural
