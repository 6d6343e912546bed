#include "model/columns/datasets.h"

#include <algorithm>
#include <span>
#include <utility>

#include "model/columns/feature_layout.h"
#include "model/columns/picture.h"

namespace neural::data {

Dataset EncodeRows(const RawRows& rows, const Encoder& encoder, size_t classes) {
  if (rows.are_images()) {
    // They stay a byte a value, and the kernels scale them.
    const auto* picture = dynamic_cast<const PictureColumn*>(encoder.columns().front().kind.get());
    return picture == nullptr ? rows.images : rows.images.WithScaling(picture->scaling());
  }
  const auto write_row = [encoder, all = rows.view()](size_t row, std::span<float> out) {
    encoder.EncodeDense(all.Slice(row, row + 1), {out.data(), 1, out.size()});
  };
  return {write_row, encoder.features(), rows.labels, classes};
}

Dataset PackRows(const RawRows& rows, const Encoder& encoder, size_t classes, ThreadPool& pool) {
  constexpr size_t kRowsAtOnce = 256;
  Tensor packed({rows.rows(), encoder.layout().packing().width()});
  pool.ParallelFor((rows.rows() + kRowsAtOnce - 1) / kRowsAtOnce, [&](size_t block) {
    const size_t first = block * kRowsAtOnce;
    const size_t end = std::min(rows.rows(), first + kRowsAtOnce);
    encoder.layout().WritePacked(encoder, rows.view().Slice(first, end),
                                 packed.view().Rows(first, end));
  });
  return {std::move(packed), rows.labels, classes};
}

}  // namespace neural::data
