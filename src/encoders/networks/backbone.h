#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "encoders/files/encoder_files.h"
#include "neural/core/matrix_view.h"
#include "neural/core/thread_pool.h"

namespace neural::encoders {

// A pretrained network with the way that it prepares its inputs. An input is a text, or the bytes
// of a square picture as [row][column][red, green, blue]. Const calls are safe from many threads.
class Backbone {
 public:
  virtual ~Backbone() = default;

  virtual size_t width() const = 0;         // Of an embedding.
  virtual size_t picture_side() const = 0;  // 0 if it reads text.
  // In words. Model files hold them and refuse any others, so they change only with the meaning.
  virtual std::string preparation() const = 0;

  // What it reads of a text. Nothing if it reads pictures.
  virtual std::vector<uint32_t> TokensOf(std::string_view /*text*/) const { return {}; }

  // Fills a row of `out` for each input, and returns how many tokens that took. `pool` may be null.
  virtual size_t Embed(std::span<const std::string_view> inputs, MatrixView<float> out,
                       ThreadPool* pool) const = 0;
};

// Throws Error for another architecture than BERT or DINOv2, before its weights are downloaded.
std::unique_ptr<Backbone> OpenBackbone(EncoderFiles& files);

}  // namespace neural::encoders
