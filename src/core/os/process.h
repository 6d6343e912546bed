#pragma once

#include <cstddef>

// The command's streams and signals. A library call must leave these alone.
namespace neural {

bool OutputIsTerminal();
bool ErrorsGoToTerminal();
// The width of the terminal on standard error, or 80.
size_t TerminalColumns();

// Makes failed writes end alike, whatever state the parent process has left us in.
void PrepareForWriting();

// From now on the first Ctrl-C or SIGTERM is only noted. A second ends the process at once.
void NoteStopSignals();
bool StopWasAsked();
// Ends the process by the signal that was noted, as a shell expects.
void DieOfStopSignal();

}  // namespace neural
