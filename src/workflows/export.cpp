#include "neural/workflows/export.h"

#include "core/keep_inputs.h"
#include "core/os/atomic_file.h"
#include "core/text.h"
#include "neural/formats/model_file.h"
#include "neural/formats/onnx.h"
#include "report/json/json.h"

namespace neural::workflows {

ExportResult Export(const ExportJob& job) {
  const nn::Classifier classifier = formats::LoadModel(job.model);
  RefuseToReplace(job.onnx, {job.model});
  WriteFileAtomically(job.onnx, formats::ToOnnx(classifier));
  return {job.onnx, classifier.decision()};
}

std::string ToText(const ExportResult& result) {
  return "Wrote " + Printable(result.onnx) +
         (result.decision ? ", with the model's threshold."
                          : ". The model has no threshold, so it accepts every row.");
}

std::string ToJson(const ExportResult& result) {
  return report::Dump(
      {{"format_version", report::kJsonFormatVersion},
       {"onnx", result.onnx},
       {"threshold", result.decision && result.decision->threshold <= 1 ? result.decision->threshold
                                                                        : metrics::kUndefined}});
}

}  // namespace neural::workflows
