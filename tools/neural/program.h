#pragma once

#include <exception>
#include <functional>
#include <string>

namespace neural::cli {

// The whole command, for main() and for Python's entry point. Returns the exit status. `describe`
// gives the message for a failure.
int RunProgram(int argc, const char* const* argv,
               const std::function<std::string(const std::exception&)>& describe);

}  // namespace neural::cli
