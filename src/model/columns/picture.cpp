#include "model/columns/picture.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>

#include "core/stored_json.h"
#include "core/text.h"
#include "model/columns/exported.h"
#include "model/columns/gate.h"
#include "model/columns/number.h"

namespace neural::data {
namespace {

Error NoPixel(const std::string& value) {
  return Error(value + " is not a pixel.",
               "The model takes whole numbers from 0 to 255, and scales them itself.");
}

}  // namespace

PictureColumn::PictureColumn(ImageShape shape, PixelScaling scaling, bool blank_is_unusual)
    : shape_(shape), scaling_(scaling), blank_is_unusual_(blank_is_unusual) {
  if (shape.values() == 0 || shape.values() == std::numeric_limits<size_t>::max()) {
    throw Error("An image must have pixels, and fit in memory.");
  }
}

void PictureColumn::ReadNumbers(MatrixView<const double> numbers, MatrixView<float> values) const {
  for (size_t row = 0; row < numbers.rows(); ++row) {
    std::ranges::transform(numbers.Row(row), values.Row(row).begin(), [](double number) {
      const bool is_pixel = number >= 0 && number <= 255 && number == std::floor(number);
      return is_pixel ? static_cast<float>(number) : kRefusedValue;
    });
  }
}

Error PictureColumn::WhyRefused(double number) const { return NoPixel(fmt::to_string(number)); }

float PictureColumn::ReadWord(std::string_view text) const { throw NoPixel(Quoted(text)); }

void PictureColumn::Encode(Cells cells, const FeatureWriter& out) const {
  const MatrixView<float> target = out.Dense(0);
  const PixelScaling scaling = scaling_;
  for (size_t row = 0; row < cells.size(); ++row) {
    float* feature = target.Row(row).data();
    for (const float pixel : cells.values.Row(row))
      *feature++ = pixel * scaling.scale + scaling.offset;
  }
}

void PictureColumn::FlagUnusual(Cells cells, std::span<uint8_t> flags) const {
  const BlankTest test{shape_.channels};
  for (size_t row = 0; row < cells.size() && blank_is_unusual_; ++row) {
    if (test.IsBlank(cells.values.Row(row))) flags[row] = 1;
  }
}

void PictureColumn::CountOddities(Cells cells, Oddities& counts) const {
  std::vector<uint8_t> flags(cells.size());
  FlagUnusual(cells, flags);
  if (const int64_t blanks = std::ranges::count(flags, 1)) counts["blank"] += blanks;
}

Json PictureColumn::Store(const TensorsOut& /*tensors*/) const {
  Json stored = ImageShapeJson(shape_);
  stored["scale"] = scaling_.scale;
  stored["offset"] = scaling_.offset;
  if (blank_is_unusual_) stored["blank_is_unusual"] = true;
  return stored;
}

void PictureColumn::Export(const std::string& /*column_name*/, ExportedColumns& out) const {
  out.picture = {shape_, scaling_, blank_is_unusual_};
}

void FitPictureColumn(Fitting& fitting) {
  if (!fitting.table.rows.are_images()) return;
  const Dataset& images = fitting.table.rows.images;
  const BlankTest test{images.image_shape()->channels};
  const auto blanks = std::ranges::count_if(
      fitting.training, [&](size_t row) { return test.IsBlank(images.Pixels(row)); });
  fitting.kinds.front() =
      std::make_shared<PictureColumn>(fitting.options.picture_shape.value_or(*images.image_shape()),
                                      ChoosePixelScaling(images.Subset(fitting.training)),
                                      IsTooRareToLearn(blanks, fitting.training.size()));
}

ColumnKindPtr LoadPictureColumn(const Json& stored, const TensorsIn& /*tensors*/) {
  return std::make_shared<PictureColumn>(
      ReadImageShape(stored),
      PixelScaling{AsFloat(stored.at("scale")), AsFloat(stored.at("offset"))},
      stored.value("blank_is_unusual", false));
}

Json ImageShapeJson(ImageShape shape) {
  return {{"height", shape.height}, {"width", shape.width}, {"channels", shape.channels}};
}

ImageShape ReadImageShape(const Json& stored) {
  return {AsCount(stored.at("height")), AsCount(stored.at("width")),
          stored.contains("channels") ? AsCount(stored.at("channels")) : 1};
}

}  // namespace neural::data
