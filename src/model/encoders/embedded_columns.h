#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "model/columns/fitting.h"
#include "model/columns/picture.h"
#include "model/encoders/embedding.h"
#include "model/encoders/topics.h"
#include "model/text/text_column.h"

// The kinds of column that a pretrained encoder reads.
namespace neural::data {

// Free text that has an embedding beside its n-grams.
class EmbeddedTextColumn final : public FreeTextColumn {
 public:
  EmbeddedTextColumn(const FreeTextColumn& ngrams, Embedding embedding, Topics topics)
      : FreeTextColumn(ngrams), embedding_(std::move(embedding)), topics_(std::move(topics)) {}

  const Embedding& embedding() const { return embedding_; }
  const Topics& topics() const { return topics_; }

  size_t embedding_width() const override { return embedding_.width(); }
  void Embed(Cells cells, MatrixView<float> out, ThreadPool* pool,
             const Progress& progress) const override;
  void FlagUnusualEmbeddings(Cells cells, MatrixView<const float> embeddings,
                             std::span<uint8_t> flags) const override;
  void Export(const std::string& column_name, ExportedColumns& out) const override;

 private:
  Embedding embedding_;
  Topics topics_;
};

// A picture that has an embedding in place of its pixels' features.
class EmbeddedPictureColumn final : public PictureColumn {
 public:
  EmbeddedPictureColumn(const PictureColumn& pixels, Embedding embedding)
      : PictureColumn(pixels), embedding_(std::move(embedding)) {}

  const Embedding& embedding() const { return embedding_; }

  std::vector<FeaturePart> parts() const override { return {}; }
  size_t embedding_width() const override { return embedding_.width(); }
  void Embed(Cells cells, MatrixView<float> out, ThreadPool* pool,
             const Progress& progress) const override;
  void Export(const std::string& column_name, ExportedColumns& out) const override;

 private:
  Embedding embedding_;
};

// With EncodingOptions::pretrained, takes over the picture, or each free text, from its plain kind.
void FitEmbeddedColumns(Fitting& fitting);

// Null unless the column is of one of these kinds.
const Embedding* EmbeddingOf(const ColumnKind& kind);

// The pretrained encoder that a model's embedded columns share. Null if it has none.
const encoders::Identity* PretrainedOf(const Encoder& encoder);

// Encoder::Embed for rows as training holds them. Picture files are read a few at a time.
Tensor EmbedRawRows(const Encoder& encoder, const RawRows& rows, ThreadPool& pool,
                    const Progress& progress);

}  // namespace neural::data
