#include "nn/image/blocks.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "core/text.h"
#include "neural/core/error.h"

namespace neural::nn {
namespace {

using Kind = Block::Kind;

// In the order of Block::Kind.
constexpr std::array<std::string_view, 5> kBlockLetters = {"", "p", "a", "r", "g"};
constexpr size_t kMostBlocks = 100;

bool HasChannels(Kind kind) { return kind != Kind::kResidual && kind != Kind::kGlobalAverage; }

Block ParseBlock(std::string_view word) {
  Block block;
  const char* end = word.data() + word.size();
  const std::string_view letter(std::from_chars(word.data(), end, block.channels).ptr, end);
  const auto* const found = std::ranges::find(kBlockLetters, letter);
  block.kind = static_cast<Kind>(found - kBlockLetters.begin());
  if (found == kBlockLetters.end() ||
      (HasChannels(block.kind) ? block.channels == 0 : letter != word)) {
    throw Error(fmt::format("{} is not a block.", Quoted(word)),
                "Give --blocks a list like 32p,64p,r,128: a number of channels, with p for max "
                "pooling or a for average pooling; r for a residual block; g for a global average.",
                "blocks");
  }
  return block;
}

}  // namespace

std::vector<Block> ParseBlocks(std::string_view text) {
  std::vector<Block> blocks;
  for (size_t begin = 0; begin <= text.size();) {
    const size_t end = std::min(text.find(',', begin), text.size());
    blocks.push_back(ParseBlock(Trimmed(text.substr(begin, end - begin))));
    if (blocks.size() > kMostBlocks) {
      throw Error(fmt::format("--blocks takes at most {} blocks.", kMostBlocks), {}, "blocks");
    }
    begin = end + 1;
  }
  return blocks;
}

std::string ToText(const std::vector<Block>& blocks) {
  std::string text;
  for (const auto [kind, channels] : blocks) {
    text += fmt::format("{}{}{}", text.empty() ? "" : ",",
                        HasChannels(kind) ? std::to_string(channels) : "",
                        kBlockLetters.at(static_cast<size_t>(kind)));
  }
  return text;
}

std::vector<std::unique_ptr<Layer>> LayersOfBlocks(const NetworkSpec& spec) {
  std::vector<std::unique_ptr<Layer>> layers;
  for (const auto [kind, channels] : spec.blocks) {
    if (!HasChannels(kind)) {
      layers.push_back(kind == Kind::kResidual ? ResidualBlock() : AveragePooling(0));
      continue;
    }
    const bool is_relu = spec.activation == Activation::kRelu;
    layers.push_back(Convolution(channels, /*pools=*/kind == Kind::kMaxPooled));
    layers.push_back(BatchNormalization(/*rectifies=*/is_relu));
    if (!is_relu) layers.push_back(std::make_unique<ActivationLayer>(spec.activation));
    if (kind == Kind::kAveragePooled) layers.push_back(AveragePooling());
  }
  return layers;
}

BlocksOutline OutlineBlocks(data::ImageShape input, const std::vector<Block>& blocks) {
  BlocksOutline outline{input};
  data::ImageShape& shape = outline.output;
  for (const auto [kind, channels] : blocks) {
    if (kind == Kind::kGlobalAverage) {
      shape = {1, 1, shape.channels};
    } else if (kind == Kind::kResidual) {
      outline.weights += 2 * 9.0 * shape.channels * shape.channels;
    } else {
      outline.weights += 9.0 * shape.channels * channels;
      const size_t side = kind == Kind::kConvolution ? 1 : 2;
      shape = {shape.height / side, shape.width / side, channels};
    }
  }
  return outline;
}

}  // namespace neural::nn
