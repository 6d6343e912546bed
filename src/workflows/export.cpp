#include "neural/workflows/export.h"

#include "core/os/atomic_file.h"
#include "core/text.h"
#include "neural/formats/model_file.h"
#include "neural/formats/onnx.h"
#include "report/json/json.h"
#include "workflows/output/output_guard.h"

namespace neural::workflows {

ExportResult Export(const ExportJob& job) {
  const nn::Classifier classifier = formats::LoadModel(job.model);
  OutputGuard({job.model}, job.overwrite).Check(job.onnx, kOnnxOutput);
  WriteFileAtomically(job.onnx, formats::ToOnnx(classifier));
  if (classifier.policy() == nullptr) return {job.onnx};
  return {job.onnx, *classifier.policy()};
}

std::string ToText(const ExportResult& result) {
  return "Wrote " + Printable(result.onnx) +
         (result.policy ? ", with the model's threshold."
                        : ". The model has no threshold, so it accepts every row.");
}

std::string ToJson(const ExportResult& result) {
  return report::Dump(
      {{"format_version", report::kJsonFormatVersion},
       {"onnx", result.onnx},
       {"threshold",
        report::JsonOfOptional(result.policy ? result.policy->threshold() : std::nullopt)}});
}

}  // namespace neural::workflows
