#include "model/encoders/stored_embeddings.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "core/stored_json.h"
#include "model/encoders/embedded_columns.h"
#include "model/encoders/square_picture.h"
#include "model/file/stored_file.h"

namespace neural::data {
namespace {

constexpr const char* kStandardTensor = "center_and_scale";
constexpr const char* kTopicsTensor = "topics";

// Of matrices of one shape.
Tensor SideBySide(std::span<const MatrixView<const float>> matrices) {
  const size_t width = matrices.front().columns();
  Tensor joined({matrices.front().rows(), matrices.size() * width});
  for (size_t row = 0; row < joined.rows(); ++row) {
    for (size_t i = 0; i < matrices.size(); ++i) {
      std::ranges::copy(matrices[i].Row(row), &joined(row, i * width));
    }
  }
  return joined;
}

// One of the matrices that SideBySide joined.
Tensor MatrixAmong(const Tensor& joined, size_t index, size_t width) {
  Tensor matrix({joined.rows(), width});
  for (size_t row = 0; row < joined.rows(); ++row) {
    std::ranges::copy(joined.view().Row(row).subspan(index * width, width), &matrix(row, 0));
  }
  return matrix;
}

std::vector<Topics> LoadTopics(const Json& stored, const TensorsIn& tensors, size_t columns,
                               size_t width) {
  std::vector<Topics> topics(columns);
  if (!stored.contains("topics")) return topics;
  const Tensor directions = tensors.file.Read(tensors.prefix + kTopicsTensor,
                                              {AsCount(stored.at("topics")), columns * width});
  for (size_t i = 0; i < columns; ++i) {
    topics[i] = {MatrixAmong(directions, i, width),
                 ArrayAt(stored, "least_cosines").at(i).get<double>()};
  }
  return topics;
}

}  // namespace

Json StoreEmbeddings(const Encoder& encoder, const TensorsOut& tensors) {
  Json stored = encoders::IdentityJson(*PretrainedOf(encoder));
  std::vector<MatrixView<const float>> standards;
  std::vector<MatrixView<const float>> directions;
  for (const InputColumn& column : encoder.columns()) {
    if (const Embedding* embedding = EmbeddingOf(*column.kind)) {
      standards.push_back(embedding->center_and_scale());
    }
    const auto* text = dynamic_cast<const EmbeddedTextColumn*>(column.kind.get());
    if (text == nullptr || text->topics().directions.rows() == 0) continue;
    directions.push_back(text->topics().directions);
    stored["topics"] = directions.back().rows();
    stored["least_cosines"].push_back(text->topics().least_cosine);
  }
  const auto add = [&tensors](const char* name, const Tensor& values) {
    tensors.file.Add(tensors.prefix + name, values.view());
  };
  add(kStandardTensor, SideBySide(standards));
  if (!directions.empty()) add(kTopicsTensor, SideBySide(directions));
  return stored;
}

void LoadEmbeddings(const Json& stored, const TensorsIn& tensors, std::span<InputColumn> columns) {
  const auto pretrained =
      std::make_shared<const encoders::Pretrained>(encoders::ReadIdentity(stored));
  const size_t width = pretrained->identity().width;
  const bool reads_pictures = pretrained->identity().picture_side > 0;
  std::vector<ColumnKindPtr*> read;
  for (InputColumn& column : columns) {
    if (column.kind->name() == (reads_pictures ? "picture" : "text")) read.push_back(&column.kind);
  }
  if (read.empty()) throw Damaged("its encoder reads none of its columns");
  const Tensor standards =
      tensors.file.Read(tensors.prefix + kStandardTensor, {2, read.size() * width});
  std::vector<Topics> topics = LoadTopics(stored, tensors, read.size(), width);
  for (size_t i = 0; i < read.size(); ++i) {
    ColumnKindPtr& kind = *read[i];
    Embedding embedding(pretrained, MatrixAmong(standards, i, width));
    if (reads_pictures) {
      CheckEncoderTakes(*kind->image_shape());
      kind = std::make_shared<EmbeddedPictureColumn>(dynamic_cast<const PictureColumn&>(*kind),
                                                     std::move(embedding));
    } else {
      kind = std::make_shared<EmbeddedTextColumn>(dynamic_cast<const FreeTextColumn&>(*kind),
                                                  std::move(embedding), std::move(topics[i]));
    }
  }
}

}  // namespace neural::data
