#include "encoders/networks/families.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <vector>

namespace neural::encoders {

bool ReadSettings(EncoderFiles& files, const std::string& file,
                  const std::function<void(const Json&)>& read) {
  const std::optional<std::string> text = files.Read(file);
  if (text) NamingEncoderFile(files, file, [&] { ReadJson(*text, "JSON", read); });
  return text.has_value();
}

size_t SizeSetting(const Json& config, const char* key, size_t most) {
  const Json& value = config.at(key);
  if (value.is_number_unsigned() && value > 0 && value <= most) return value;
  throw Error(fmt::format("{} must be a whole number from 1 to {}.", key, most));
}

void ExpectSetting(const Json& config, const char* key, const Json& value) {
  if (!config.contains(key) || config.at(key) == value) return;
  throw Error(fmt::format("{} is {}, and only {} is supported.", key,
                          Printable(config.at(key).dump().substr(0, 60)), value.dump()));
}

TransformerShape ShapeOf(const Json& config, size_t hidden) {
  ExpectSetting(config, "hidden_act", "gelu");
  const TransformerShape shape = {.layers = SizeSetting(config, "num_hidden_layers", 48),
                                  .width = SizeSetting(config, "hidden_size", 2048),
                                  .heads = SizeSetting(config, "num_attention_heads", 128),
                                  .hidden = hidden,
                                  .epsilon = config.value("layer_norm_eps", 1e-12F)};
  if (shape.width % (shape.heads * kernels::kPanelColumns) != 0 ||
      hidden % kernels::kPanelColumns != 0) {
    throw Error(
        fmt::format("the sizes of a head and of a feed-forward step must be multiples of {}.",
                    kernels::kPanelColumns));
  }
  if (!(shape.epsilon > 0 && shape.epsilon < 1)) throw Error("layer_norm_eps must be within 0..1.");
  return shape;
}

std::unique_ptr<WeightsFile> OpenWeights(EncoderFiles& files, const std::string& prefix) {
  const auto path = files.Find("model.safetensors");
  if (!path) {
    throw Error(fmt::format("{} has no model.safetensors.", Printable(files.source())),
                "Other files of weights can run code, and are never read. Save the model as "
                "safetensors, in one file, and give its folder to --encoder.",
                "encoder");
  }
  return NamingEncoderFile(files, "model.safetensors",
                           [&] { return std::make_unique<WeightsFile>(*path, prefix); });
}

void MeanOfRows(MatrixView<const float> rows, std::span<float> mean) {
  std::vector<double> sums(mean.size());
  for (size_t row = 0; row < rows.rows(); ++row) {
    for (size_t i = 0; i < sums.size(); ++i) sums[i] += rows(row, i);
  }
  const auto count = static_cast<double>(rows.rows());
  std::ranges::transform(sums, mean.begin(),
                         [count](double sum) { return static_cast<float>(sum / count); });
}

std::unique_ptr<Backbone> OpenBackbone(EncoderFiles& files) {
  std::string family;
  const bool is_there = ReadSettings(files, "config.json", [&family](const Json& config) {
    family = config.value("model_type", config.value("architecture", "unnamed"));
    if (family != "bert" && family != "dinov2") {
      throw Error(fmt::format("the architecture {} is not supported.", Quoted(family)));
    }
  });
  if (!is_there) {
    throw Error(fmt::format("{} has no config.json.", Printable(files.source())),
                "Give --encoder a folder that `save_pretrained` wrote.", "encoder");
  }
  return family == "bert" ? OpenBert(files) : OpenDinov2(files);
}

}  // namespace neural::encoders
