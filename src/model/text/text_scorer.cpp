#include "model/text/text_scorer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "core/stored_json.h"
#include "model/columns/feature_layout.h"
#include "model/file/stored_file.h"
#include "text/join.h"

namespace neural::nn {
namespace {

// At their full size, a few other columns would outweigh a whole text.
constexpr float kScaleOfDenseFeatures = 0.25F;

std::string PrefixOfOther(const std::string& prefix, size_t index) {
  return fmt::format("{}member{}.", prefix, index + 1);
}

float JoinWeightAt(const Json& stored, const char* key) {
  constexpr double kHighestWeight = 1e6;
  const auto weight = stored.at(key).get<double>();
  if (weight < 0 || weight > kHighestWeight) throw Damaged("a member's weight is out of range");
  return static_cast<float>(weight);
}

}  // namespace

TextInput::TextInput(const data::Encoder& encoder) : dense_(encoder.features()) {
  for (const size_t count : encoder.layout().sparse()) starts_.push_back(starts_.back() + count);
}

text::FeatureRows TextInput::Read(const data::Features& features) const {
  // The n-grams of each column have length 1, and so have those of all together.
  const float scale = 1 / std::sqrt(static_cast<float>(features.sparse.size()));
  text::FeatureRows rows;
  size_t terms = features.dense.size();
  for (const data::SparseRows& column : features.sparse) terms += column.indices.size();
  rows.Reserve(terms);
  for (size_t row = 0; row < features.rows; ++row) {
    for (size_t column = 0; column < features.sparse.size(); ++column) {
      const auto& [starts, indices, values] = features.sparse[column];
      const auto offset = static_cast<uint32_t>(starts_[column]);
      size_t from = starts[row];
      for (text::Term& term : rows.Extend(starts[row + 1] - from)) {
        term = {offset + indices[from], scale * values[from]};
        ++from;
      }
    }
    for (size_t i = 0; i < dense_; ++i) {
      if (const float value = features.dense(row, i); value != 0) {
        rows.Extend(1)[0] = {static_cast<uint32_t>(ngrams() + i), kScaleOfDenseFeatures * value};
      }
    }
    rows.EndRow();
  }
  return rows;
}

TextScorer::TextScorer(TextInput input, Parts parts)
    : input_(std::move(input)), parts_(std::move(parts)) {}

void TextScorer::CheckFits(const data::Encoder& encoder, size_t classes) const {
  if (TextInput(encoder) != input_ || parts_.members->features() != input_.features() ||
      parts_.members->classes() != classes) {
    throw Error("A text model does not fit its columns and classes.");
  }
  for (const Other& other : parts_.others) other.scorer->CheckFits(encoder, classes);
}

size_t TextScorer::RowsAtOnce(size_t rows, const ThreadPool* pool) const {
  constexpr size_t kFewestRows = 8;
  constexpr size_t kMostRows = 64;
  return std::clamp(rows / (pool != nullptr ? pool->threads() : 1), kFewestRows, kMostRows);
}

Tensor TextScorer::Logits(const data::Features& features) const {
  const text::MemberLogits own = parts_.members->Logits(input_.Read(features));
  Tensor logits(own.linear.shape());
  text::AddWeighted(parts_.perceptrons_weight, own.perceptrons, logits.view());
  text::AddWeighted(parts_.linear_weight, own.linear, logits.view());
  for (const auto& [scorer, weight] : parts_.others) {
    text::AddWeighted(weight, scorer->Logits(features), logits.view());
  }
  return logits;
}

Json TextScorer::Store(const data::TensorsOut& tensors) const {
  for (const auto& [name, values] : parts_.members->Parameters()) {
    tensors.file.Add(tensors.prefix + name, values);
  }
  Json others = Json::array();
  for (const auto& [scorer, weight] : parts_.others) {
    Json other = scorer->Store({tensors.file, PrefixOfOther(tensors.prefix, others.size())});
    other.update({{"kind", scorer->name()}, {"weight", weight}});
    others.push_back(std::move(other));
  }
  Json stored = {{"perceptrons_weight", parts_.perceptrons_weight},
                 {"linear_weight", parts_.linear_weight},
                 {"members", std::move(others)},
                 {"least_usual_confidence", parts_.floor.confidence}};
  if (std::isfinite(parts_.floor.lead)) stored["least_usual_lead"] = parts_.floor.lead;
  return stored;
}

std::shared_ptr<const Scorer> LoadTextScorer(ScorerLoader load_member, const Json& stored,
                                             const data::TensorsIn& tensors,
                                             const data::Encoder& encoder, size_t classes) {
  TextInput input(encoder);
  // The sizes are checked against tensors that the file really holds before they are allocated.
  constexpr size_t kHidden = text::Perceptron::kHiddenUnits;
  tensors.file.Check(tensors.prefix + "perceptron1.layer1.weight", {input.features(), kHidden});
  tensors.file.Check(tensors.prefix + "perceptron1.layer2.weight", {kHidden, classes});
  auto members = std::make_shared<text::Members>(input.features(), classes);
  for (const auto& [name, values] : members->Parameters()) {
    formats::ReadMatrix(tensors.file, tensors.prefix + name, values);
  }
  TextScorer::Parts parts{.members = std::move(members),
                          .perceptrons_weight = JoinWeightAt(stored, "perceptrons_weight"),
                          .linear_weight = JoinWeightAt(stored, "linear_weight"),
                          .floor = {stored.at("least_usual_confidence").get<double>(),
                                    stored.value("least_usual_lead", text::Floor().lead)}};
  for (const Json& other : ArrayAt(stored, "members")) {
    if (other.at("kind") == "text") throw Damaged("a text model is a member of another");
    const data::TensorsIn own{tensors.file, PrefixOfOther(tensors.prefix, parts.others.size()),
                              tensors.file_bytes};
    parts.others.push_back(
        {load_member(other, own, encoder, classes), JoinWeightAt(other, "weight")});
  }
  return std::make_shared<TextScorer>(std::move(input), std::move(parts));
}

}  // namespace neural::nn
