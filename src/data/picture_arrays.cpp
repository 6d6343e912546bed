#include "data/picture_arrays.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "neural/core/error.h"

namespace neural::data {
namespace {

constexpr size_t kMostArrayChannels = 4;

// Of some values, not counting missing ones.
struct ValueRange {
  float lowest = std::numeric_limits<float>::infinity();
  float highest = -std::numeric_limits<float>::infinity();
  bool has_fractions = false;

  void Add(std::span<const float> values) {
    for (const float value : values) {
      lowest = std::min(lowest, value);
      highest = std::max(highest, value);
      has_fractions = has_fractions || std::floor(value) < value;
    }
  }
};

std::optional<ArrayForm> FormOfPictures(const Encoder& encoder) {
  const std::optional<ImageShape>& image = encoder.image_shape();
  if (!image) return encoder.array_form();
  ArrayForm form{{image->height, image->width, image->channels}, 0, 255};
  std::erase(form.sides, 1);
  return form;
}

ImageShape ShapeOfFlatRows(const RawTable& table, std::optional<ImageShape> size) {
  const size_t values = table.columns.size();
  if (!size || std::ranges::any_of(table.columns, &RawColumn::is_text)) {
    throw Error("Convolutions, flips and shifts are for pictures, and these rows are not such.",
                "Give a folder of pictures or an array [rows, height, width, channels], or for "
                "flat rows of pixels their --size. For a table, use --model ensemble.");
  }
  size->channels = values / (size->height * size->width);
  if (size->values() != values || size->channels > kMostArrayChannels) {
    throw Error(fmt::format("A row has {} values, which are no picture of {} x {}.", values,
                            size->height, size->width),
                "Mend --size, or leave out the other columns with --ignore.");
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
                "Leave out --size.");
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

ArrayForm MeasureArrayForm(const RawTable& table, std::span<const size_t> rows) {
  ValueRange range;
  for (const size_t row : rows) range.Add(table.rows.values().Row(row));
  if (range.lowest > range.highest) return {table.sides};
  return {table.sides, range.lowest, range.highest};
}

void CheckPictureSides(const Encoder& encoder, std::span<const size_t> sides,
                       std::string_view source) {
  const std::optional<ArrayForm> form = FormOfPictures(encoder);
  if (!form || sides.size() < 2 || std::ranges::equal(sides, form->sides)) return;
  throw Error(fmt::format("{}: the images are {}, but the model takes {}.", source,
                          fmt::join(sides, " x "), fmt::join(form->sides, " x ")),
              std::ranges::is_permutation(sides, form->sides)
                  ? "Put the axes in the order of training, with NumPy's transpose."
                  : "");
}

void CheckPictureValues(const Encoder& encoder, MatrixView<const float> rows,
                        std::string_view source) {
  const std::optional<ArrayForm> form = FormOfPictures(encoder);
  if (!form) return;
  ValueRange range;
  for (size_t row = 0; row < rows.rows(); ++row) range.Add(rows.Row(row));
  const float reach = std::max(-range.lowest, range.highest);
  const float usual = std::max(-form->lowest, form->highest);
  // Pixels of 0..255 may be faint in a dark picture, but they are whole numbers even there.
  const bool is_faint = range.has_fractions && usual >= 100 && usual <= 255 && reach < 4;
  const bool is_glaring = usual > 0 && usual < 4 && reach > 20 * usual;
  if (!is_faint && !is_glaring) return;
  throw Error(
      fmt::format(
          "{}: the values run from {:.3g} to {:.3g}, but in training from {:.3g} to {:.3g}.",
          source, range.lowest, range.highest, form->lowest, form->highest),
      "Give them on the scale of training: the model does its own scaling.");
}

}  // namespace neural::data
