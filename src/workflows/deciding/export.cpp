#include "neural/workflows/export.h"

#include "core/os/atomic_file.h"
#include "core/text.h"
#include "neural/core/error.h"
#include "neural/formats/model_file.h"
#include "neural/formats/onnx.h"
#include "neural/workflows/apply.h"
#include "report/json/json.h"
#include "workflows/output/output_guard.h"

namespace neural::workflows {

ExportResult Export(const ExportJob& job) {
  if (job.sql.has_value() != job.onnx.empty()) {
    throw Error("A model is exported as ONNX, or its policy as SQL.",
                "Give one of --onnx and --sql.", "onnx");
  }
  if (job.sql) {
    const policy::Policy policy = LoadPolicyOrModel(job.model);
    return {"", policy, policy::ToSql(policy, *job.sql, job.query)};
  }
  OutputGuard({job.model}, job.overwrite).Check(job.onnx, kOnnxOutput);
  const nn::Classifier classifier = formats::LoadModel(job.model);
  WriteFileAtomically(job.onnx, formats::ToOnnx(classifier));
  if (classifier.policy() == nullptr) return {job.onnx};
  return {job.onnx, *classifier.policy()};
}

std::string ToText(const ExportResult& result) {
  if (result.onnx.empty()) return result.sql;
  return "Wrote " + Printable(result.onnx) +
         (result.policy ? ", with the model's threshold."
                        : ". The model has no threshold, so it accepts every usual row.");
}

std::string ToJson(const ExportResult& result) {
  return report::Dump(
      {{"format_version", report::kJsonFormatVersion},
       {result.onnx.empty() ? "sql" : "onnx", result.onnx.empty() ? result.sql : result.onnx},
       {"threshold",
        report::JsonOfOptional(result.policy ? result.policy->threshold() : std::nullopt)}});
}

}  // namespace neural::workflows
