#pragma once

#include "model/columns/column_kind.h"
#include "model/columns/fitting.h"

namespace neural::data {

// Its raw values are 0 to 255, as [height][width][channels], and each is a feature.
class PictureColumn : public ColumnKind {
 public:
  // Throws Error for a picture with no pixels, or too many to count.
  PictureColumn(ImageShape shape, PixelScaling scaling, bool blank_is_unusual = false);

  PixelScaling scaling() const { return scaling_; }

  std::string_view name() const override { return "picture"; }
  CellForm form() const override { return CellForm::kNumbers; }
  size_t width() const override { return shape_.values(); }
  std::optional<ImageShape> image_shape() const override { return shape_; }
  void ReadNumbers(MatrixView<const double> numbers, MatrixView<float> values) const override;
  Error WhyRefused(double number) const override;
  float ReadWord(std::string_view text) const override;
  std::vector<FeaturePart> parts() const override { return {{Block::kNumbers, width()}}; }
  void Encode(Cells cells, const FeatureWriter& out) const override;
  void FlagUnusual(Cells cells, std::span<uint8_t> flags) const override;
  void CountOddities(Cells cells, Oddities& counts) const override;
  nlohmann::json Store(const TensorsOut& tensors) const override;
  void Export(const std::string& column_name, ExportedColumns& out) const override;

 private:
  ImageShape shape_;
  PixelScaling scaling_;
  bool blank_is_unusual_;
};

// Takes the one column of a table of images.
void FitPictureColumn(Fitting& fitting);
ColumnKindPtr LoadPictureColumn(const nlohmann::json& stored, const TensorsIn& tensors);

nlohmann::json ImageShapeJson(ImageShape shape);
ImageShape ReadImageShape(const nlohmann::json& stored);

}  // namespace neural::data
