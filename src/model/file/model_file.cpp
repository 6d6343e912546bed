#include "neural/formats/model_file.h"

#include <fmt/format.h>

#include <charconv>
#include <utility>

#include "core/os/atomic_file.h"
#include "model/file/model_json.h"
#include "model/file/policy_json.h"
#include "model/file/stored_file.h"
#include "nn/image/blocks.h"

namespace neural::formats {
namespace {

constexpr FileKind kModelKind = {"model", 3};

// Which tensor is whose follows from building the blocks, so first only their sizes are added up.
void ReadBlocks(const Json& stored, size_t file_bytes, nn::NetworkSpec& spec) {
  spec.blocks = nn::ParseBlocks(stored.at("blocks").get<std::string>());
  spec.image = ReadImageShape(stored.at("image"));
  auto [output, weights] = nn::OutlineBlocks(spec.image, spec.blocks);
  auto inputs = static_cast<double>(output.values());
  for (const size_t width : spec.hidden) weights += std::exchange(inputs, width) * width;
  if ((weights + inputs * spec.outputs) * sizeof(float) > file_bytes) {
    throw Damaged("its network has more weights than the file holds");
  }
}

// Each width is checked against a tensor that the file really holds before a network is allocated.
nn::NetworkSpec ReadNetworkSpec(const Json& stored, const SafetensorsReader& file,
                                size_t file_bytes, size_t inputs, size_t outputs) {
  nn::NetworkSpec spec{
      .inputs = inputs,
      .hidden = {},
      .outputs = outputs,
      .activation = nn::ParseActivation(stored.at("activation").get<std::string>()),
      .dropout = 0};
  for (const Json& width : ArrayAt(stored, "hidden")) spec.hidden.push_back(AsCount(width));
  if (stored.contains("blocks")) ReadBlocks(stored, file_bytes, spec);
  for (size_t layer = 0; spec.blocks.empty() && layer <= spec.hidden.size(); ++layer) {
    const size_t width = layer < spec.hidden.size() ? spec.hidden[layer] : outputs;
    file.Check(fmt::format("layer{}.weight", layer + 1), {std::exchange(inputs, width), width});
  }
  return spec;
}

Json OriginJson(const nn::Origin& origin) {
  Json stored = {{"label_column", origin.label_column},
                 {"table_width", origin.table_width},
                 {"holdout_rows", origin.holdout_rows},
                 // As text, because many JSON readers round numbers past 2^53.
                 {"holdout_fingerprint", fmt::format("{:016x}", origin.holdout_fingerprint)}};
  if (origin.decimal_mark) stored["decimal_mark"] = std::string(1, *origin.decimal_mark);
  if (origin.has_numbered_labels) stored["numbered_labels"] = true;
  return stored;
}

nn::Origin ReadOrigin(const Json& stored) {
  nn::Origin origin{.label_column = stored.at("label_column").get<std::string>(),
                    .table_width = AsCount(stored.at("table_width")),
                    .holdout_rows = static_cast<int64_t>(AsCount(stored.at("holdout_rows")))};
  origin.has_numbered_labels = stored.value("numbered_labels", false);
  if (stored.contains("decimal_mark")) {
    const auto mark = stored.at("decimal_mark").get<std::string>();
    if (mark != "." && mark != ",")
      throw Damaged("its decimal mark is neither a point nor a comma");
    origin.decimal_mark = mark.front();
  }
  const auto digits = stored.at("holdout_fingerprint").get<std::string>();
  const char* end = digits.data() + digits.size();
  if (std::from_chars(digits.data(), end, origin.holdout_fingerprint, 16).ptr != end) {
    throw Damaged("its holdout fingerprint is not hexadecimal");
  }
  return origin;
}

}  // namespace

std::string SerializeModel(const nn::Classifier& classifier) {
  StoredFileWriter file;
  for (const auto& [name, values] : classifier.network().Parameters()) file.Add(name, values);
  Json description = {{"classes", classifier.classes()},
                      {"input", EncoderJson(classifier.encoder())},
                      {"hidden", classifier.spec().hidden},
                      {"activation", nn::Name(classifier.spec().activation)},
                      {"temperature", classifier.temperature()},
                      {"policy", PolicyJson(classifier.policy())},
                      {"origin", OriginJson(classifier.origin())}};
  if (const nn::NetworkSpec& spec = classifier.spec(); !spec.blocks.empty()) {
    description["blocks"] = nn::ToText(spec.blocks);
    description["image"] = ImageShapeJson(spec.image);
  }
  return file.Finish(kModelKind, DumpJson(description));
}

nn::Classifier DeserializeModel(std::string_view bytes) {
  const SafetensorsReader file(bytes);
  std::optional<nn::Classifier> classifier;
  ReadJson(DescriptionOf(file, kModelKind), "description", [&](const Json& stored) {
    data::Encoder encoder = ReadEncoder(stored.at("input"));
    auto classes = stored.at("classes").get<std::vector<std::string>>();
    const nn::NetworkSpec spec =
        ReadNetworkSpec(stored, file, bytes.size(), encoder.features(), classes.size());
    nn::Network network(spec);
    for (const auto& [name, values] : network.Parameters()) ReadMatrix(file, name, values);
    classifier.emplace(std::move(encoder), std::move(network), std::move(classes));
    classifier->set_temperature(stored.at("temperature").get<double>());
    classifier->set_policy(ReadPolicy(stored, classifier->classes()));
    classifier->set_origin(ReadOrigin(stored.at("origin")));
  });
  CheckChecksum(file);
  return *std::move(classifier);
}

void SaveModel(const nn::Classifier& classifier, const std::string& path) {
  WriteFileAtomically(path, SerializeModel(classifier));
}

nn::Classifier LoadModel(const std::string& path) {
  return NamingFile(path, "Give a whole model.safetensors, as neural train writes it.",
                    [&path] { return DeserializeModel(ReadStoredBytes(path)); });
}

}  // namespace neural::formats
