#include "text/ngram_weigher.h"

#include <array>
#include <cmath>

#include "text/ngrams.h"

namespace neural::text {
namespace {

constexpr uint8_t kHighestCount = 255;

const std::array<float, kHighestCount + 1>& WeightsOfCounts() {
  static const auto kWeights = [] {
    std::array<float, kHighestCount + 1> weights{};
    for (size_t count = 1; count < weights.size(); ++count) {
      weights[count] = static_cast<float>(1 + std::log(count));
    }
    return weights;
  }();
  return kWeights;
}

}  // namespace

NgramWeigher::NgramWeigher(const Vocabulary& vocabulary)
    : vocabulary_(vocabulary), counts_(vocabulary.size()) {}

std::span<const kernels::Term> NgramWeigher::Weigh(std::string_view text) {
  terms_.clear();
  const std::span<const std::string_view> words = splitter_.Split(text);
  for (const Ngrams kind : kBothNgrams) {
    FindNgrams(words, kind, keys_);
    AddKeys();
  }
  return terms_;
}

void NgramWeigher::AddKeys() {
  const size_t first = terms_.size();
  terms_.resize(first + keys_.size());
  // In locals, since a store of a byte could change any member for all that the compiler knows.
  kernels::Term* const terms = terms_.data();
  uint8_t* const counts = counts_.data();
  size_t end = first;
  for (const uint64_t key : keys_) vocabulary_.Prefetch(key);
  for (const uint64_t key : keys_) {
    const auto [index, rarity] = vocabulary_.Find(key);
    if (rarity == 0) continue;
    const uint8_t count = counts[index];
    terms[end] = {index, rarity};
    end += static_cast<size_t>(count == 0);
    counts[index] = count + static_cast<uint8_t>(count < kHighestCount);
  }
  terms_.resize(end);
  if (end == first) return;

  const auto& weights = WeightsOfCounts();
  float squares = 0;
  for (auto& [index, value] : std::span(terms_).subspan(first)) {
    value *= weights[counts[index]];
    counts[index] = 0;
    squares += value * value;
  }
  const float scale = 1 / std::sqrt(squares * kBothNgrams.size());
  for (kernels::Term& term : std::span(terms_).subspan(first)) term.value *= scale;
}

}  // namespace neural::text
