#include "model/encoders/embedded_columns.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <set>
#include <string>

#include "model/encoders/square_picture.h"
#include "text/familiarity.h"

namespace neural::data {
namespace {

using encoders::Pretrained;

Error OnnxHoldsNoEncoder() {
  return Error(
      "ONNX cannot hold this model, since it needs a pretrained encoder.",
      "Ship the model file. Or train on the embeddings as an array, and export that model.");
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

Tensor PlainEmbeddingsOfPictures(const Pretrained& pretrained, const RawRows& rows,
                                 ImageShape shape, ThreadPool* pool, const Progress& progress) {
  Tensor plain({rows.rows(), pretrained.identity().width});
  const auto picture = [&](size_t row) {
    return SquarePicture({shape, rows.PixelsAs(row, shape)}, pretrained.identity().picture_side);
  };
  pretrained.Embed(picture, plain.view(), pool, progress);
  return plain;
}

void FitEmbeddedPicture(Fitting& fitting, const PictureColumn& pixels) {
  const EncodingOptions& options = fitting.options;
  Tensor& all = *options.embeddings =
      PlainEmbeddingsOfPictures(*options.pretrained, fitting.table.rows, *pixels.image_shape(),
                                options.pool, fitting.progress);
  Embedding embedding = Embedding::Fit(options.pretrained, all, fitting.training);
  embedding.Standardise(all.view());
  fitting.kinds.front() = std::make_shared<EmbeddedPictureColumn>(pixels, std::move(embedding));
}

// `all` takes the embeddings of all rows.
void FitEmbeddedText(Fitting& fitting, size_t column, MatrixView<float> all) {
  const EncodingOptions& options = fitting.options;
  const RawTable& table = fitting.table;
  const auto text_of = [&](size_t row) {
    const float index = table.rows.values()(row, column);
    return std::isnan(index) ? std::string()
                             : table.columns[column].texts[static_cast<size_t>(index)];
  };
  options.pretrained->Embed(text_of, all, options.pool, fitting.progress);

  // Each text once, or its copies would make it seem nearer to its class than a new one is.
  std::set<float> seen;
  std::vector<size_t> distinct;
  for (const size_t row : fitting.training) {
    if (!text::SaysNothing(text_of(row)) && seen.insert(table.rows.values()(row, column)).second) {
      distinct.push_back(row);
    }
  }
  Topics topics = FitTopics(all, table.rows.labels, distinct, table.classes.size());
  Embedding embedding = Embedding::Fit(options.pretrained, all, fitting.training);
  embedding.Standardise(all);
  fitting.kinds[column] = std::make_shared<EmbeddedTextColumn>(
      dynamic_cast<const FreeTextColumn&>(*fitting.kinds[column]), std::move(embedding),
      std::move(topics));
}

}  // namespace

void EmbeddedTextColumn::Embed(Cells cells, MatrixView<float> out, ThreadPool* pool,
                               const Progress& progress) const {
  embedding_.pretrained().Embed([&cells](size_t row) { return std::string(cells.Text(row)); }, out,
                                pool, progress);
  embedding_.Standardise(out);
}

// Whether a text may be empty is the n-grams' to say.
void EmbeddedTextColumn::FlagUnusualEmbeddings(Cells cells, MatrixView<const float> embeddings,
                                               std::span<uint8_t> flags) const {
  std::vector<float> plain(embedding_.width());
  for (size_t row = 0; row < cells.size(); ++row) {
    embedding_.Restore(embeddings.Row(row), plain);
    if (topics_.IsFar(plain) && !text::SaysNothing(cells.Text(row))) flags[row] = 1;
  }
}

void EmbeddedTextColumn::Export(const std::string& /*column_name*/,
                                ExportedColumns& /*out*/) const {
  throw OnnxHoldsNoEncoder();
}

void EmbeddedPictureColumn::Embed(Cells cells, MatrixView<float> out, ThreadPool* pool,
                                  const Progress& progress) const {
  const Pretrained& pretrained = embedding_.pretrained();
  const auto picture = [&](size_t row) {
    return SquarePicture({*image_shape(), PixelsOfValues(cells.values.Row(row))},
                         pretrained.identity().picture_side);
  };
  pretrained.Embed(picture, out, pool, progress);
  embedding_.Standardise(out);
}

void EmbeddedPictureColumn::Export(const std::string& /*column_name*/,
                                   ExportedColumns& /*out*/) const {
  throw OnnxHoldsNoEncoder();
}

void FitEmbeddedColumns(Fitting& fitting) {
  if (!fitting.options.pretrained) return;
  if (fitting.table.rows.are_images()) {
    return FitEmbeddedPicture(fitting, dynamic_cast<const PictureColumn&>(*fitting.kinds.front()));
  }
  const std::vector<RawColumn>& columns = fitting.table.columns;
  const size_t width = fitting.options.pretrained->identity().width;
  const size_t texts = std::ranges::count_if(columns, &RawColumn::is_free_text);
  Tensor& all = *fitting.options.embeddings = Tensor({fitting.table.rows.rows(), texts * width});
  for (size_t i = 0, first = 0; i < columns.size(); ++i) {
    if (!columns[i].is_free_text) continue;
    FitEmbeddedText(fitting, i, all.view().Columns(first, first + width));
    first += width;
  }
}

const Embedding* EmbeddingOf(const ColumnKind& kind) {
  if (const auto* text = dynamic_cast<const EmbeddedTextColumn*>(&kind)) return &text->embedding();
  const auto* picture = dynamic_cast<const EmbeddedPictureColumn*>(&kind);
  return picture != nullptr ? &picture->embedding() : nullptr;
}

const encoders::Identity* PretrainedOf(const Encoder& encoder) {
  for (const InputColumn& column : encoder.columns()) {
    if (const Embedding* embedding = EmbeddingOf(*column.kind))
      return &embedding->pretrained().identity();
  }
  return nullptr;
}

Tensor EmbedRawRows(const Encoder& encoder, const RawRows& rows, ThreadPool& pool,
                    const Progress& progress) {
  if (!rows.are_images()) return encoder.Embed(rows.view(), &pool, progress);
  const Embedding& embedding = *EmbeddingOf(*encoder.columns().front().kind);
  Tensor all = PlainEmbeddingsOfPictures(embedding.pretrained(), rows, *encoder.image_shape(),
                                         &pool, progress);
  embedding.Standardise(all.view());
  return all;
}

}  // namespace neural::data
