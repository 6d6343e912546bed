#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

#include "neural/io/prediction_reader.h"
#include "neural/metrics/evaluator.h"

namespace neural::cli {

// The flags that say how to read predictions, shared by eval, threshold and compare.
void AddInputFlags(CLI::App& app, io::InputOptions& input, metrics::EvaluationOptions& evaluation);

// A flag that takes one comma-separated list, and so never swallows the argument after it.
template <typename T>
CLI::Option* AddListFlag(CLI::App& app, const std::string& name, std::vector<T>& values,
                         const std::string& description) {
  return app.add_option(name, values, description)->delimiter(',')->allow_extra_args(false);
}

}  // namespace neural::cli
