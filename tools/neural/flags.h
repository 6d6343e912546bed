#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

#include "options/jobs.h"

namespace neural::cli {

// Gives the command a flag for each option, and sets the options once it is parsed.
void AddFlagsOf(CLI::App& app, options::OptionList list);

// The jobs must outlive `app`.
template <typename... Jobs>
void AddFlags(CLI::App& app, Jobs&... jobs) {
  options::OptionList list;
  (options::Declare(list, jobs), ...);
  AddFlagsOf(app, std::move(list));
}

// A positional argument of one path or more.
void AddPaths(CLI::App& app, const std::string& name, std::vector<std::string>& paths,
              const std::string& help);

}  // namespace neural::cli
