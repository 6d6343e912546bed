#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include "console.h"
#include "neural/core/thread_pool.h"

namespace neural::cli {

enum class ExitStatus { kDone = 0, kNotMet = 1, kBadInput = 2, kCannotTell = 3 };

// What every command runs with.
struct Context {
  ThreadPool& pool;
  Console& console;
};

using Runner = std::function<ExitStatus(Context&)>;

// Each adds its description, flags and example to `app`, and returns what to run once it is parsed.
Runner DefineTrain(CLI::App& app);
Runner DefineEval(CLI::App& app);
Runner DefineThreshold(CLI::App& app);
Runner DefineLabel(CLI::App& app);
Runner DefineApply(CLI::App& app);
Runner DefineAudit(CLI::App& app);
Runner DefineCompare(CLI::App& app);
Runner DefinePredict(CLI::App& app);
Runner DefineExport(CLI::App& app);

}  // namespace neural::cli
