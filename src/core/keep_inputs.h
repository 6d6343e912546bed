#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace neural {

// Throws Error if writing `output` would replace one of the `inputs`, under any name.
void RefuseToReplace(const std::string& output, const std::vector<std::string>& inputs);

// A kind of file that we write, and how to know an earlier one.
struct OutputKind {
  std::string_view what;       // As in "a report".
  std::string_view extension;  // One that files of no other kind have; may be empty.
  std::string_view beginning;  // Of the content.
};

inline constexpr OutputKind kReportFile = {"a report", ".html", "<!DOCTYPE html"};
inline constexpr OutputKind kPlotFile = {"a plot", ".svg", "<svg"};
inline constexpr OutputKind kCurveFile = {"a curve", "", "threshold,tp,"};

// Also throws if it would replace a file of another kind, as where its name was forgotten in
// `--report a.csv b.csv`.
void RefuseToReplace(const std::string& output, const std::vector<std::string>& inputs,
                     const OutputKind& kind);

}  // namespace neural
