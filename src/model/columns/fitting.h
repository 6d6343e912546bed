#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "data/raw_rows.h"
#include "model/columns/column_kind.h"
#include "neural/core/progress.h"
#include "neural/core/thread_pool.h"

namespace neural::encoders {
class Pretrained;
}  // namespace neural::encoders

namespace neural::data {

enum class Encoding {
  kTamed,  // A number is standardised. With outliers or a heavy tail it is squashed and gets ramps.
  kRamped,  // Every number is squashed and gets ramps, as an ensemble wants.
};

struct EncodingOptions {
  Encoding encoding = Encoding::kTamed;
  std::span<const size_t> validation;  // Ascending. An outlier in these rows is tamed too.
  ThreadPool* pool = nullptr;
  std::optional<ImageShape> picture_shape;  // If the model takes another than the images have.
  // Null, or the encoder that reads the picture or the free texts. `embeddings` then takes what
  // Encoder::Embed would give for all of the table's rows.
  std::shared_ptr<const encoders::Pretrained> pretrained;
  Tensor* embeddings = nullptr;
};

// What each kind of column is fitted with. A kind takes all of its columns in one call, since they
// may share a budget of features, and fills in their places in `kinds`.
struct Fitting {
  RawTable& table;  // A kind may change its columns' values, in all rows, into those that it takes.
  std::span<const size_t> training;  // The rows to learn from, ascending.
  const EncodingOptions& options;
  const Progress& progress;
  std::vector<ColumnKindPtr>
      kinds;  // For each column; null until a kind has taken it. Images are one.
};

}  // namespace neural::data
