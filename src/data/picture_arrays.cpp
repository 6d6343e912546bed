#include "data/picture_arrays.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "neural/core/error.h"

namespace neural::data {
namespace {

constexpr size_t kMostArrayChannels = 4;

ImageShape ShapeOfFlatRows(const RawTable& table, std::optional<ImageShape> size) {
  const size_t values = table.columns.size();
  if (!size || std::ranges::any_of(table.columns, &RawColumn::is_text)) {
    throw Error("Convolutions, flips and shifts are for pictures, and these rows are not such.",
                "Give a folder of pictures or an array [rows, height, width, channels], or for "
                "flat rows of pixels their --size. For a table, use --model ensemble.",
                "size");
  }
  size->channels = values / (size->height * size->width);
  if (size->values() != values || size->channels > kMostArrayChannels) {
    throw Error(fmt::format("A row has {} values, which are no picture of {} x {}.", values,
                            size->height, size->width),
                "Mend --size, or leave out the other columns with --ignore.", "size");
  }
  return *size;
}

}  // namespace

ImageShape PictureShapeOf(const RawTable& table, std::optional<ImageShape> size) {
  const std::vector<size_t>& sides = table.sides;
  if (!table.rows.are_images() && sides.size() < 2) return ShapeOfFlatRows(table, size);
  const ImageShape shape = table.rows.are_images()
                               ? *table.rows.images.image_shape()
                               : ImageShape{sides[0], sides[1], sides.size() > 2 ? sides[2] : 1};
  if (sides.size() > 3 ||
      (sides.size() == 3 && sides[0] < sides[2] && sides[0] <= kMostArrayChannels)) {
    throw Error(fmt::format("The rows are {}, and pictures must be height x width x channels.",
                            fmt::join(sides, " x ")),
                "If the channels come first, save x.transpose(0, 2, 3, 1).");
  }
  if (size && (size->height != shape.height || size->width != shape.width)) {
    throw Error(fmt::format("The pictures are {} x {}, and only picture files can be scaled.",
                            shape.height, shape.width),
                "Leave out --size.", "size");
  }
  return shape;
}

void KeepAsImagesIfBytes(RawTable& table, ImageShape shape) {
  if (table.rows.are_images()) return;
  table.sides = {shape.height, shape.width, shape.channels};
  std::erase(table.sides, 1);
  table.columns_are_alike = true;
  const MatrixView<const float> values = table.rows.values();
  std::vector<uint8_t> pixels;
  for (size_t row = 0; row < values.rows(); ++row) {
    for (const float value : values.Row(row)) {
      if (!(value >= 0 && value <= 255 && value == std::floor(value))) return;
      pixels.push_back(static_cast<uint8_t>(value));
    }
  }
  table.rows.images = Dataset(std::move(pixels), shape, table.rows.labels, table.classes.size());
  table.rows.owned = std::vector<float>();
  table.columns.clear();
}

}  // namespace neural::data
