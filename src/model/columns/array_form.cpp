#include "model/columns/array_form.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "neural/core/error.h"

namespace neural::data {
namespace {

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

}  // namespace

ArrayForm MeasureArrayForm(const RawTable& table, std::span<const size_t> rows) {
  ValueRange range;
  for (const size_t row : rows) range.Add(table.rows.values().Row(row));
  if (range.lowest > range.highest) return {table.sides};
  ArrayForm form{table.sides, range.lowest, range.highest};
  const BlankTest test = BlankTestOf(form);
  const auto blanks = std::ranges::count_if(
      rows, [&](size_t row) { return test.IsBlank(table.rows.values().Row(row)); });
  form.blank_is_unusual = IsTooRareToLearn(blanks, rows.size());
  return form;
}

BlankTest BlankTestOf(const ArrayForm& form) {
  return {form.sides.size() == 3 && form.sides[2] <= 4 ? form.sides[2] : 1,
          (form.highest - form.lowest) * BlankTest().tolerance / 255};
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
