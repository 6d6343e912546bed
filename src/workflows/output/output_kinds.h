#pragma once

#include <string>
#include <string_view>

namespace neural::workflows {

// A kind of file that we write.
struct OutputKind {
  std::string_view format;      // As in "HTML".
  std::string_view extensions;  // Those that say this format, the usual one first: ".html .htm".
  // Why the file at `path` must stay, as in "is not a policy". Empty if a job of this kind wrote it
  // and nobody has added to it.
  std::string (*objection)(const std::string& path);
};

extern const OutputKind kEvaluationReport;
extern const OutputKind kComparisonReport;
extern const OutputKind kDecisionReport;
extern const OutputKind kAuditReport;
extern const OutputKind kTrainingReport;
extern const OutputKind kPlotOutput;
extern const OutputKind kCurveOutput;
extern const OutputKind kPolicyOutput;
extern const OutputKind kOnnxOutput;
// A model that holds a policy gives way only to another that holds one.
extern const OutputKind kModelOutput;
extern const OutputKind kModelWithPolicyOutput;

}  // namespace neural::workflows
