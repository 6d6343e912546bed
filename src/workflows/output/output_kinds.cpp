#include "workflows/output/output_kinds.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>

#include "core/os/input_file.h"
#include "neural/core/error.h"
#include "neural/formats/model_file.h"
#include "neural/policy/policy.h"

namespace neural::workflows {
namespace {

constexpr const char* kWasChanged = "has been changed since it was written";
constexpr size_t kLookedAtFirst = 4096;

// The text between the first `before` and the next `after`, or nothing.
std::string_view TextBetween(std::string_view text, std::string_view before,
                             std::string_view after) {
  const size_t begin = text.find(before);
  if (begin == std::string_view::npos) return {};
  text.remove_prefix(begin + before.size());
  return text.substr(0, text.find(after));
}

// The command that writes a page with this data.
std::string CommandOfPage(const nlohmann::json& data) {
  if (data.contains("page") && data["page"] == "audit") return "audit";
  if (data.contains("page") && data["page"] == "decision") return "threshold";
  if (data.contains("differences")) return "compare";
  return data.contains("history") && !data["history"].empty() ? "train" : "eval";
}

std::string ObjectionToPage(const std::string& path, std::string_view command) {
  constexpr const char* kNotOurs = "is not a report of neural";
  if (!ReadFileStart(path, kLookedAtFirst).starts_with("<!DOCTYPE html>")) return kNotOurs;
  const std::string page = ReadFileStart(path);
  if (page.find("<p>Made by neural.") == std::string::npos) return kNotOurs;
  // All that a page shows is drawn by its script, so anything else in its body was added.
  const auto data = nlohmann::json::parse(TextBetween(page, R"(id="data">)", "</script>"), nullptr,
                                          /*allow_exceptions=*/false);
  if (!data.is_object() || TextBetween(page, "<body>", "<noscript>") != "\n<main>\n" ||
      TextBetween(page, "</noscript>", "<footer>") != "\n</main>\n" ||
      !page.ends_with("</script>\n</body>\n</html>\n")) {
    return kWasChanged;
  }
  const std::string writer = CommandOfPage(data);
  return writer == command ? "" : fmt::format("is a report of {}, not of {}", writer, command);
}

std::string ObjectionToPlot(const std::string& path) {
  const std::string start = ReadFileStart(path, kLookedAtFirst);
  const bool is_ours = start.starts_with("<svg ") &&
                       start.find("<title>Precision against recall</title>") != std::string::npos;
  if (!is_ours) return "is not a plot of neural";
  return ReadFileStart(path).ends_with("</svg>\n") ? "" : kWasChanged;
}

std::string ObjectionToCurve(const std::string& path) {
  constexpr std::string_view kHeader =
      "threshold,tp,fp,tn,fn,precision,recall,f1,coverage,false_positive_rate,risk";
  if (!ReadFileStart(path, kLookedAtFirst).starts_with(kHeader)) return "is not a curve of neural";
  const std::string curve = ReadFileStart(path);
  const std::string_view rows = std::string_view(curve).substr(kHeader.size());
  const bool is_whole = rows.find_first_not_of("0123456789.,+-einf\r\n") == std::string::npos &&
                        std::ranges::count(curve, ',') ==
                            std::ranges::count(curve, '\n') * std::ranges::count(kHeader, ',');
  return is_whole ? "" : kWasChanged;
}

std::string ObjectionToPolicy(const std::string& path) {
  const std::string start = ReadFileStart(path, kLookedAtFirst);
  if (!start.starts_with('{') || start.find("\"neural-policy\"") == std::string::npos) {
    return "is not a policy";
  }
  try {
    policy::LoadPolicy(path);
  } catch (const Error&) {
    return "is a policy that was edited, or that this release cannot read";
  }
  // Whoever edits a policy has to delete its checksum.
  return ReadFileStart(path).find("\"checksum\"") == std::string::npos ? kWasChanged : "";
}

std::string ObjectionToOnnx(const std::string& path) {
  // The version of the format takes two bytes, and the producer's name follows it.
  const bool is_ours = ReadFileStart(path, 10).find("\x12\x06neural") == 2;
  return is_ours ? "" : "is not an ONNX file of neural";
}

std::string ObjectionToModel(const std::string& path, bool may_hold_policy) {
  try {
    const nn::Classifier model = formats::LoadModel(path);
    return model.policy() == nullptr || may_hold_policy
               ? ""
               : "holds a policy, and without it the new model would accept every row";
  } catch (const Error&) {
    return "is not a model that this release can read";
  }
}

}  // namespace

const OutputKind kEvaluationReport = {
    "HTML", ".html .htm", [](const std::string& path) { return ObjectionToPage(path, "eval"); }};
const OutputKind kComparisonReport = {
    "HTML", ".html .htm", [](const std::string& path) { return ObjectionToPage(path, "compare"); }};
const OutputKind kDecisionReport = {"HTML", ".html .htm", [](const std::string& path) {
                                      return ObjectionToPage(path, "threshold");
                                    }};
const OutputKind kAuditReport = {
    "HTML", ".html .htm", [](const std::string& path) { return ObjectionToPage(path, "audit"); }};
const OutputKind kTrainingReport = {
    "HTML", ".html .htm", [](const std::string& path) { return ObjectionToPage(path, "train"); }};
const OutputKind kPlotOutput = {"SVG", ".svg", ObjectionToPlot};
const OutputKind kCurveOutput = {"CSV", ".csv", ObjectionToCurve};
const OutputKind kPolicyOutput = {"JSON", ".json", ObjectionToPolicy};
const OutputKind kOnnxOutput = {"ONNX", ".onnx", ObjectionToOnnx};
const OutputKind kModelOutput = {"safetensors", ".safetensors", [](const std::string& path) {
                                   return ObjectionToModel(path, /*may_hold_policy=*/false);
                                 }};
const OutputKind kModelWithPolicyOutput = {
    "safetensors", ".safetensors",
    [](const std::string& path) { return ObjectionToModel(path, /*may_hold_policy=*/true); }};

}  // namespace neural::workflows
