#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "command.h"
#include "neural/workflows/apply.h"

// What apply and predict share.
namespace neural::cli {

struct DecisionOutput {
  std::optional<std::string> out;
  bool json = false;
  bool overwrite = false;
};

// --out and --json.
void AddDecisionFlags(CLI::App& app, DecisionOutput& output);

void AddOverwriteFlag(CLI::App& app, bool& overwrite);

// A file or a pipe gets names as they are; a terminal must not act on escapes in them.
void PrintLines(std::string_view text, Console& console);

using WriteText = std::function<void(std::string_view)>;

// Lets `job` write its CSV text to standard output, or all or nothing to `output.out`, which may
// be none of `inputs`.
void WriteDecisions(const DecisionOutput& output, const std::vector<std::string>& inputs,
                    Console& console,
                    const std::function<void(const WriteText&, const Progress&)>& job);

// Warns of what the counts show, and gives the exit status.
ExitStatus Conclude(const workflows::DecisionCounts& counts, Console& console);

}  // namespace neural::cli
