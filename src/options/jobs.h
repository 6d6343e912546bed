#pragma once

#include <map>
#include <string>

#include "options/option_list.h"

namespace neural::io {
struct InputOptions;
}  // namespace neural::io
namespace neural::metrics {
struct EvaluationOptions;
struct ThresholdTarget;
}  // namespace neural::metrics
namespace neural::workflows {
struct ApplyJob;
struct AuditJob;
struct ComparisonJob;
struct DataFiles;
struct EvaluationJob;
struct ExportJob;
struct LabellingJob;
struct LabellingStep;
struct ThresholdJob;
struct TrainingFiles;
struct TrainingOptions;
}  // namespace neural::workflows

// Each function adds to `list` the options that set the fields of its other arguments.
namespace neural::options {

// reading.cpp
void DeclareReading(OptionList& list, io::InputOptions& reading);
void DeclareScores(OptionList& list, io::InputOptions& input);
void DeclareTruth(OptionList& list, io::InputOptions& input);
// All three, and the view.
void DeclareInput(OptionList& list, io::InputOptions& input,
                  metrics::EvaluationOptions& evaluation);

// measuring.cpp
void Declare(OptionList& list, workflows::EvaluationJob& job);
void Declare(OptionList& list, workflows::ComparisonJob& job);

// certifying.cpp
void Declare(OptionList& list, metrics::ThresholdTarget& target);
void Declare(OptionList& list, workflows::ThresholdJob& job);

// deciding.cpp
void Declare(OptionList& list, workflows::ApplyJob& job);
void Declare(OptionList& list, workflows::DataFiles& files);
void Declare(OptionList& list, workflows::AuditJob& job);
void Declare(OptionList& list, workflows::ExportJob& job);

// labelling.cpp
void Declare(OptionList& list, workflows::LabellingJob& job);
void Declare(OptionList& list, workflows::LabellingStep& step);

// training.cpp
void Declare(OptionList& list, workflows::TrainingFiles& files);
void Declare(OptionList& list, workflows::TrainingOptions& options);

// Values by their flags' names.
using Given = std::map<std::string, Words>;

// A job with the given options. Those of other jobs are ignored.
template <typename Job>
Job With(const Given& given) {
  Job job;
  OptionList list;
  Declare(list, job);
  list.Set(given);
  return job;
}

}  // namespace neural::options
