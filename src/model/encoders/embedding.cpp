#include "model/encoders/embedding.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <string>
#include <utility>

#include "core/stored_json.h"
#include "model/encoders/square_picture.h"
#include "model/file/stored_file.h"

namespace neural::data {
namespace {

using encoders::Pretrained;

// A few other columns would be lost beside hundreds of features of their own size.
constexpr float kScaleBesideEmbedding = 2;
constexpr const char* kStandardTensor = "center_and_scale";

std::vector<size_t> ColumnsOfStrings(const Encoder& encoder) {
  std::vector<size_t> columns;
  for (size_t i = 0; i < encoder.columns().size(); ++i) {
    if (encoder.columns()[i].kind->form() == CellForm::kStrings) columns.push_back(i);
  }
  return columns;
}

std::vector<uint8_t> PixelsOfValues(std::span<const float> values) {
  std::vector<uint8_t> pixels(values.size());
  std::ranges::transform(values, pixels.begin(), [](float value) {
    if (value >= 0 && value <= 255 && value == std::floor(value))
      return static_cast<uint8_t>(value);
    throw Error("A picture holds a value that is no whole number from 0 to 255.");
  });
  return pixels;
}

template <typename PixelsOf>
Tensor EmbedPictures(const Pretrained& pretrained, ImageShape shape, size_t rows,
                     const PixelsOf& pixels_of, ThreadPool* pool, const Progress& progress) {
  Tensor plain({rows, pretrained.identity().width});
  const auto picture = [&](size_t row) {
    return SquarePicture({shape, pixels_of(row)}, pretrained.identity().picture_side);
  };
  pretrained.Embed(picture, plain.view(), pool, progress);
  return plain;
}

Tensor PlainEmbeddings(const Pretrained& pretrained, const Encoder& encoder, Rows rows,
                       ThreadPool* pool, const Progress& progress) {
  if (const std::optional<ImageShape> shape = encoder.image_shape()) {
    const auto pixels_of = [&rows](size_t row) { return PixelsOfValues(rows.values.Row(row)); };
    return EmbedPictures(pretrained, *shape, rows.size(), pixels_of, pool, progress);
  }
  const size_t width = pretrained.identity().width;
  const std::vector<size_t> columns = ColumnsOfStrings(encoder);
  Tensor plain({rows.size(), columns.size() * width});
  for (size_t i = 0; i < columns.size(); ++i) {
    const Cells cells = encoder.CellsOf(rows, columns[i]);
    pretrained.Embed([&cells](size_t row) { return std::string(cells.Text(row)); },
                     plain.view().Columns(i * width, (i + 1) * width), pool, progress);
  }
  return plain;
}

Tensor PlainEmbeddings(const Pretrained& pretrained, const Encoder& encoder, const RawRows& rows,
                       ThreadPool& pool, const Progress& progress) {
  if (!rows.are_images()) return PlainEmbeddings(pretrained, encoder, rows.view(), &pool, progress);
  const ImageShape shape = *encoder.image_shape();
  const auto pixels_of = [&](size_t row) { return rows.PixelsAs(row, shape); };
  return EmbedPictures(pretrained, shape, rows.rows(), pixels_of, &pool, progress);
}

// A text's features keep their sizes against each other. A picture's are evened out, but not so far
// that one which hardly varies is blown up.
void MeasureEmbeddings(MatrixView<const float> plain, std::span<const size_t> training,
                       bool are_pictures, MatrixView<float> center_and_scale) {
  const size_t width = plain.columns();
  const auto count = static_cast<double>(training.size());
  std::vector<double> means(width);
  std::vector<double> variances(width);
  for (const size_t row : training) {
    for (size_t i = 0; i < width; ++i) means[i] += plain(row, i) / count;
  }
  for (const size_t row : training) {
    for (size_t i = 0; i < width; ++i)
      variances[i] += std::pow(plain(row, i) - means[i], 2) / count;
  }
  const double usual =
      std::accumulate(variances.begin(), variances.end(), 0.0) / static_cast<double>(width);
  for (size_t i = 0; i < width; ++i) {
    const double variance = are_pictures ? variances[i] + usual / 10 : usual;
    center_and_scale(0, i) = static_cast<float>(means[i]);
    center_and_scale(1, i) = usual > 1e-12 ? static_cast<float>(1 / std::sqrt(variance)) : 0;
  }
}

}  // namespace

Embedding::Embedding(std::shared_ptr<const Pretrained> pretrained, Tensor center_and_scale)
    : pretrained_(std::move(pretrained)), center_and_scale_(std::move(center_and_scale)) {}

Tensor Embedding::Of(const Encoder& encoder, Rows rows, ThreadPool* pool,
                     const Progress& progress) const {
  return Standardised(PlainEmbeddings(*pretrained_, encoder, rows, pool, progress));
}

Tensor Embedding::Of(const Encoder& encoder, const RawRows& rows, ThreadPool& pool,
                     const Progress& progress) const {
  return Standardised(PlainEmbeddings(*pretrained_, encoder, rows, pool, progress));
}

Tensor Embedding::Standardised(Tensor plain) const {
  for (size_t row = 0; row < plain.rows(); ++row) {
    for (size_t i = 0; i < width(); ++i) {
      plain(row, i) = (plain(row, i) - center_and_scale_(0, i)) * center_and_scale_(1, i);
    }
  }
  return plain;
}

Json Embedding::Store(const TensorsOut& tensors) const {
  tensors.file.Add(tensors.prefix + kStandardTensor, center_and_scale_.view());
  return encoders::IdentityJson(pretrained_->identity());
}

Tensor FitEmbedding(std::shared_ptr<const Pretrained> pretrained, const RawRows& rows,
                    std::span<const size_t> training, Encoder& encoder, ThreadPool& pool,
                    const Progress& progress) {
  Tensor plain = PlainEmbeddings(*pretrained, encoder, rows, pool, progress);
  Tensor center_and_scale({2, plain.columns()});
  const size_t width = pretrained->identity().width;
  for (size_t first = 0; first < plain.columns(); first += width) {
    MeasureEmbeddings(plain.view().Columns(first, first + width), training, rows.are_images(),
                      center_and_scale.view().Columns(first, first + width));
  }
  encoder.set_embedding(
      std::make_shared<Embedding>(std::move(pretrained), std::move(center_and_scale)));
  return encoder.embedding()->Standardised(std::move(plain));
}

void LoadEmbedding(const Json& stored, const TensorsIn& tensors, Encoder& encoder) {
  auto pretrained = std::make_shared<const Pretrained>(encoders::ReadIdentity(stored));
  const encoders::Identity& identity = pretrained->identity();
  const std::optional<ImageShape> shape = encoder.image_shape();
  const size_t inputs = shape ? 1 : ColumnsOfStrings(encoder).size();
  if (inputs == 0 || shape.has_value() != (identity.picture_side > 0)) {
    throw Damaged("its encoder reads none of its columns");
  }
  if (shape) CheckEncoderTakes(*shape);
  Tensor center_and_scale =
      tensors.file.Read(tensors.prefix + kStandardTensor, {2, inputs * identity.width});
  encoder.set_embedding(
      std::make_shared<Embedding>(std::move(pretrained), std::move(center_and_scale)));
}

Tensor BesideEmbedding(MatrixView<const float> embedding, MatrixView<const float> dense) {
  Tensor joined({embedding.rows(), embedding.columns() + dense.columns()});
  for (size_t row = 0; row < joined.rows(); ++row) {
    const auto rest = std::ranges::copy(embedding.Row(row), joined.view().Row(row).begin()).out;
    std::ranges::transform(dense.Row(row), rest,
                           [](float value) { return kScaleBesideEmbedding * value; });
  }
  return joined;
}

}  // namespace neural::data
