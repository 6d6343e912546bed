#pragma once

#include <functional>
#include <string_view>

#include "console.h"

namespace neural::cli {

// Runs `job` so that Ctrl-C or SIGTERM unwinds it from its next report of progress, which removes
// its temporary files. Then prints `farewell` and dies of that signal, as a shell expects. A second
// signal ends the process at once.
void RunInterruptibly(Console& console, std::string_view farewell,
                      const std::function<void(const Progress&)>& job);

}  // namespace neural::cli
