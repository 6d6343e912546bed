#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "neural/nn/layer.h"

// Layers for pictures, whose rows hold [height][width][channels]. They go into a Network that is
// given the shape of its pictures. An elementwise layer keeps that shape, and any other ends it.
namespace neural::nn {

// 3 x 3, with zeros beyond the edge, so the size stays. "weight" is [3 x 3 x inputs][channels].
// There is no bias, since a normalisation has its own. With `pools` it is also a MaxPooling(2), and
// faster than the two apart.
std::unique_ptr<Layer> Convolution(size_t channels, bool pools = false);

// Over squares of this side, or with 0 over the whole picture. Pixels left over are passed by.
std::unique_ptr<Layer> MaxPooling(size_t side = 2);
std::unique_ptr<Layer> AveragePooling(size_t side = 2);

// Brings each channel to mean 0 and variance 1 (Ioffe and Szegedy 2015), applies "scale" and
// "shift", and with `rectifies` ReLU. Training measures each batch; prediction uses "running_mean"
// and "running_variance".
std::unique_ptr<Layer> BatchNormalization(bool rectifies = false);

// Adds to its input what two rounds of convolution, normalisation and ReLU make of it.
std::unique_ptr<Layer> ResidualBlock();

// A step of a convolutional network in a NetworkSpec.
struct Block {
  enum class Kind {
    kConvolution,    // "64": a convolution to 64 channels, normalisation and the activation.
    kMaxPooled,      // "64p": with 2 x 2 max pooling after the convolution.
    kAveragePooled,  // "64a": with 2 x 2 average pooling at the end.
    kResidual,       // "r"
    kGlobalAverage,  // "g": each channel's mean over the picture.
  };

  Kind kind = Kind::kConvolution;
  size_t channels = 0;  // 0 for the last two kinds.

  bool operator==(const Block&) const = default;
};

// As in "32p,64p,r,g". Parsing other text throws Error.
std::vector<Block> ParseBlocks(std::string_view text);
std::string ToText(const std::vector<Block>& blocks);

}  // namespace neural::nn
