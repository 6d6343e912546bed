#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

#include "neural/io/prediction_reader.h"
#include "neural/metrics/evaluator.h"

namespace neural::cli {

// The flags that say where the scores are, and of what kind.
void AddScoreFlags(CLI::App& app, io::InputOptions& input);

// The flags that say how to read predictions, shared by eval, threshold and compare.
void AddInputFlags(CLI::App& app, io::InputOptions& input, metrics::EvaluationOptions& evaluation);

// --by, which may be repeated.
void AddSliceFlag(CLI::App& app, io::InputOptions& input, const std::string& description);

// A flag that takes one comma-separated list, and so never swallows the argument after it.
template <typename T>
CLI::Option* AddListFlag(CLI::App& app, const std::string& name, std::vector<T>& values,
                         const std::string& description) {
  return app.add_option(name, values, description)->delimiter(',')->allow_extra_args(false);
}

// The flags of every command that reads rows, for an io::InputOptions or an io::ReadingOptions.
template <typename Options>
void AddReadingFlags(CLI::App& app, Options& options, const std::string& group) {
  const auto describe = [&group](CLI::Option* flag, const char* value) {
    return flag->type_name(value)->group(group);
  };
  describe(app.add_option("--id", options.id, "Names each row, and matches the rows of two files"),
           "COLUMN");
  describe(app.add_option("--ignore-label", options.ignore_labels,
                          "Leave out the rows with this label, and count them"),
           "VALUE")
      ->allow_extra_args(false);
  describe(
      app.add_option("--encoding", options.encoding, "Of text that is not UTF-8, such as cp1251"),
      "NAME");
  describe(app.add_option_function<std::string>(
               "--decimal", [&options](const std::string& mark) { options.decimal = mark.front(); },
               "The decimal mark, . or , where the numbers leave it open"),
           "MARK")
      ->check(CLI::IsMember({".", ","}).description(""));
  describe(app.add_option("--sheet", options.sheet, "Of a workbook that has several"), "NAME");
  app.add_flag("--skip-invalid", options.skip_invalid,
               "Leave out rows with a missing value, and count them")
      ->group(group);
}

// The positional argument DATA: one path or more.
inline void AddDataArgument(CLI::App& app, std::string& first, std::vector<std::string>& more,
                            const std::string& description) {
  const auto take = [&first, &more](const std::vector<std::string>& paths) {
    first = paths.front();
    more.assign(paths.begin() + 1, paths.end());
  };
  app.add_option_function<std::vector<std::string>>("DATA", take, description)
      ->type_name("")
      ->required();
}

}  // namespace neural::cli
