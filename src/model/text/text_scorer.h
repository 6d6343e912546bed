#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "model/scorers/scorer.h"
#include "text/floor.h"
#include "text/members.h"

namespace neural::nn {

// How a text model reads an encoder's features: the n-grams of each text column in turn, and then
// the dense features of all other columns.
class TextInput {
 public:
  explicit TextInput(const data::Encoder& encoder);

  size_t ngrams() const { return starts_.back(); }
  size_t features() const { return ngrams() + dense_; }

  text::FeatureRows Read(const data::Features& features) const;

  bool operator==(const TextInput&) const = default;

 private:
  std::vector<size_t> starts_ = {0};  // Of each text column, and then their end.
  size_t dense_;
};

// The model of a table with free text: the sum of its members' logits, each times its weight.
class TextScorer final : public Scorer {
 public:
  // A member that reads no n-grams, such as a network on embeddings.
  struct Other {
    std::shared_ptr<const Scorer> scorer;
    float weight = 0;
  };
  struct Parts {
    std::shared_ptr<const text::Members> members;
    float perceptrons_weight = 1;
    float linear_weight = 0;
    std::vector<Other> others;
    text::Floor floor;
  };

  TextScorer(TextInput input, Parts parts);

  std::string_view name() const override { return "text"; }
  void CheckFits(const data::Encoder& encoder, size_t classes) const override;
  size_t RowsAtOnce(size_t rows, const ThreadPool* pool) const override;
  Tensor Logits(const data::Features& features) const override;
  bool FitsNoClass(std::span<const float> logits,
                   std::span<const double> probabilities) const override {
    return parts_.floor.IsAbove(logits, probabilities);
  }
  nlohmann::json Store(const data::TensorsOut& tensors) const override;

 private:
  TextInput input_;
  Parts parts_;
};

using ScorerLoader = std::shared_ptr<const Scorer> (*)(const nlohmann::json&,
                                                       const data::TensorsIn&, const data::Encoder&,
                                                       size_t classes);

std::shared_ptr<const Scorer> LoadTextScorer(ScorerLoader load_member, const nlohmann::json& stored,
                                             const data::TensorsIn& tensors,
                                             const data::Encoder& encoder, size_t classes);

}  // namespace neural::nn
