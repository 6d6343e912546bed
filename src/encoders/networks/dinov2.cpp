#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "encoders/networks/families.h"
#include "encoders/networks/parallel.h"

namespace neural::encoders {
namespace {

// Smaller pictures are quicker and much worse: CIFAR-10 falls from 82% right to 58% at 112.
constexpr size_t kSide = 224;
constexpr size_t kColours = 3;

struct Dinov2Settings {
  TransformerShape shape;
  size_t patch = 0;        // Its side, in pixels.
  size_t stored_grid = 0;  // The patches along a side for which positions are stored.
  std::array<float, kColours> mean = {0.485F, 0.456F, 0.406F};
  std::array<float, kColours> deviation = {0.229F, 0.224F, 0.225F};

  size_t grid() const { return kSide / patch; }
};

Dinov2Settings ReadDinov2Settings(EncoderFiles& files) {
  Dinov2Settings settings;
  ReadSettings(files, "config.json", [&settings](const Json& config) {
    ExpectSetting(config, "use_swiglu_ffn", false);
    ExpectSetting(config, "num_channels", kColours);
    settings.shape = ShapeOf(
        config, SizeSetting(config, "hidden_size", 2048) * SizeSetting(config, "mlp_ratio", 4));
    settings.patch = SizeSetting(config, "patch_size", kSide);
    settings.stored_grid = SizeSetting(config, "image_size", 2048) / settings.patch;
    if (kSide % settings.patch != 0 || settings.patch % 2 != 0 || settings.patch < 8 ||
        settings.stored_grid == 0) {
      throw Error(
          fmt::format("patch_size must be even, divide {}, and be from 8 to image_size.", kSide));
    }
  });
  ReadSettings(files, "preprocessor_config.json", [&settings](const Json& config) {
    settings.mean = config.value("image_mean", settings.mean);
    settings.deviation = config.value("image_std", settings.deviation);
  });
  return settings;
}

// One of the four stored places that make up a new one.
struct Tap {
  size_t place;
  double weight;
};

// PyTorch's bicubic resizing, which is not Pillow's: it has a = -0.75, and does not smooth first.
std::array<Tap, 4> CubicTaps(size_t place, size_t places, size_t stored_places) {
  constexpr double kA = -0.75;
  const auto stored = static_cast<double>(stored_places);
  const double at = (static_cast<double>(place) + 0.5) * stored / static_cast<double>(places) - 0.5;
  std::array<Tap, 4> taps{};
  double near = std::floor(at) - 1;
  for (Tap& tap : taps) {
    const double x = std::abs(at - near);
    tap.place = static_cast<size_t>(std::clamp(near++, 0.0, stored - 1));
    tap.weight = x <= 1 ? ((kA + 2) * x - (kA + 3)) * x * x + 1 : kA * (((x - 5) * x + 8) * x - 4);
  }
  return taps;
}

// What the tokens hold before the picture is added: the class token, and then each patch's
// position.
Tensor StartingTokens(const WeightsFile& file, const Dinov2Settings& settings) {
  const size_t width = settings.shape.width;
  const size_t grid = settings.grid();
  const size_t stored = settings.stored_grid;
  const auto positions =
      file.Read("embeddings.position_embeddings", {1, 1 + stored * stored, width});
  const auto class_token = file.Read("embeddings.cls_token", {1, 1, width});
  Tensor tokens({1 + grid * grid, width});
  for (size_t i = 0; i < width; ++i) tokens(0, i) = class_token[i] + positions[i];
  for (size_t patch = 0; patch < grid * grid; ++patch) {
    for (const Tap down : CubicTaps(patch / grid, grid, stored)) {
      for (const Tap across : CubicTaps(patch % grid, grid, stored)) {
        const float* from = &positions[(1 + down.place * stored + across.place) * width];
        const auto weight = static_cast<float>(down.weight * across.weight);
        for (size_t i = 0; i < width; ++i) tokens(1 + patch, i) += weight * from[i];
      }
    }
  }
  return tokens;
}

DenseLayer ReadPatchLayer(const WeightsFile& file, const Dinov2Settings& settings) {
  const std::string stem = "embeddings.patch_embeddings.projection.";
  const size_t width = settings.shape.width;
  const auto weights =
      file.Read(stem + "weight", {width, kColours, settings.patch, settings.patch});
  WeightMemory memory(weights.size());
  return {weights, file.Read(stem + "bias", {width}), memory};
}

class Dinov2 final : public Backbone {
 public:
  Dinov2(const Dinov2Settings& settings, const WeightsFile& file)
      : settings_(settings),
        start_(StartingTokens(file, settings)),
        patches_(ReadPatchLayer(file, settings)),
        layers_(file, settings.shape,
                {.normalizes_first = true,
                 .attention = "attention.attention.",
                 .attention_norm = "norm1",
                 .attention_scale = "layer_scale1.lambda1",
                 .widen = "mlp.fc1",
                 .narrow = "mlp.fc2",
                 .feed_forward_norm = "norm2",
                 .feed_forward_scale = "layer_scale2.lambda1"}),
        norm_(file, "layernorm", start_.columns(), settings.shape.epsilon) {
    for (size_t colour = 0; colour < kColours; ++colour) {
      for (size_t byte = 0; byte < 256; ++byte) {
        levels_[colour][byte] =
            (static_cast<float>(byte) / 255 - settings.mean[colour]) / settings.deviation[colour];
      }
    }
  }

  size_t width() const override { return 2 * start_.columns(); }
  size_t picture_side() const override { return kSide; }
  std::string preparation() const override {
    return fmt::format("stretched to {0}x{0}, bilinear; the class token and the patches' mean",
                       kSide);
  }

  size_t Embed(std::span<const std::string_view> pictures, MatrixView<float> out,
               ThreadPool* pool) const override {
    // Each thread takes whole pictures. They share any that is left over alone.
    const size_t whole = pictures.size() - (pictures.size() % ThreadsOf(pool) == 1 ? 1 : 0);
    ForEachTask(pool, whole, [&](size_t i) { EmbedPicture(pictures[i], out.Row(i), nullptr); });
    if (whole < pictures.size()) EmbedPicture(pictures[whole], out.Row(whole), pool);
    return pictures.size() * start_.rows();
  }

 private:
  // A row for each patch, as [colour][row][column].
  Tensor CutPatches(std::string_view pixels) const {
    const size_t side = settings_.patch;
    const size_t grid = settings_.grid();
    Tensor patches({grid * grid, kColours * side * side});
    float* to = patches.values().data();
    for (size_t patch = 0; patch < grid * grid; ++patch) {
      const size_t corner = (patch / grid * kSide + patch % grid) * side;
      for (size_t colour = 0; colour < kColours; ++colour) {
        for (size_t row = 0; row < side; ++row) {
          const char* from = &pixels[(corner + row * kSide) * kColours + colour];
          for (size_t i = 0; i < side; ++i) {
            *to++ = levels_[colour][static_cast<uint8_t>(from[i * kColours])];
          }
        }
      }
    }
    return patches;
  }

  void EmbedPicture(std::string_view pixels, std::span<float> out, ThreadPool* pool) const {
    Tensor state = start_;
    const size_t tokens = state.rows();
    const MatrixView<float> patches = state.view().Rows(1, tokens);
    patches_.Apply(CutPatches(pixels), kernels::Ending::kAdd, patches, pool);
    layers_.Run(state.view(), {&tokens, 1}, pool);
    norm_.Apply(state, state.view());
    std::ranges::copy(state.view().Row(0), out.begin());
    MeanOfRows(patches, out.subspan(state.columns()));
  }

  Dinov2Settings settings_;
  Tensor start_;
  DenseLayer patches_;
  Transformer layers_;
  LayerNorm norm_;
  std::array<std::array<float, 256>, kColours> levels_{};  // What the network takes for each byte.
};

}  // namespace

std::unique_ptr<Backbone> OpenDinov2(EncoderFiles& files) {
  const Dinov2Settings settings = ReadDinov2Settings(files);
  const auto weights = OpenWeights(files, "dinov2.");
  return NamingEncoderFile(files, "model.safetensors",
                           [&] { return std::make_unique<Dinov2>(settings, *weights); });
}

}  // namespace neural::encoders
