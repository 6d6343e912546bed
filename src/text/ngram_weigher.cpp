#include "text/ngram_weigher.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "text/ngrams.h"

namespace neural::text {
namespace {

constexpr uint8_t kHighestCount = 255;
constexpr size_t kNewWordsOfText = 4;
constexpr size_t kMostMetWords = 4096;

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

NgramWeigher::NgramWeigher(const Vocabulary& vocabulary, size_t texts)
    : vocabulary_(vocabulary),
      counts_(vocabulary.size()),
      met_(std::min(kNewWordsOfText * texts, kMostMetWords)) {}

std::span<const kernels::Term> NgramWeigher::Weigh(std::string_view text) {
  terms_.clear();
  const std::span<const std::string_view> words = splitter_.Split(text);
  FindNgrams(words, Ngrams::kOfWords, word_keys_);
  LookUp(word_keys_);
  AddTerms();
  for (size_t i = 0; i < words.size(); ++i) AddPiecesOf(words[i], word_keys_[2 * i]);
  AddTerms();
  return terms_;
}

// Adds to `known_`.
void NgramWeigher::LookUp(std::span<const uint64_t> keys) {
  for (const uint64_t key : keys) vocabulary_.Prefetch(key);
  size_t end = known_.size();
  known_.resize(end + keys.size());
  for (const uint64_t key : keys) {
    known_[end] = vocabulary_.Find(key);
    end += static_cast<size_t>(known_[end].rarity != 0);
  }
  known_.resize(end);
}

void NgramWeigher::AddPiecesOf(std::string_view word, uint64_t key) {
  auto& [met_key, met] = met_.Find(key);
  if (met_key != 0 && std::string_view(spellings_).substr(met.spelling, met.bytes) == word) {
    const auto pieces = std::span(pieces_).subspan(met.first_piece, met.pieces);
    known_.insert(known_.end(), pieces.begin(), pieces.end());
    return;
  }
  const size_t first = known_.size();
  FindNgrams({&word, 1}, Ngrams::kOfCharacters, piece_keys_);
  LookUp(piece_keys_);
  if (met_key != 0 || room_to_meet_ == 0) return;
  --room_to_meet_;
  const auto pieces = std::span(known_).subspan(first);
  met_key = key;
  met = {static_cast<uint32_t>(spellings_.size()), static_cast<uint32_t>(word.size()),
         static_cast<uint32_t>(pieces_.size()), static_cast<uint32_t>(pieces.size())};
  spellings_ += word;
  pieces_.insert(pieces_.end(), pieces.begin(), pieces.end());
}

// Of the n-grams in `known_`, which it empties.
void NgramWeigher::AddTerms() {
  const size_t first = terms_.size();
  terms_.resize(first + known_.size());
  // In locals, since a store of a byte could change any member for all that the compiler knows.
  kernels::Term* const terms = terms_.data();
  uint8_t* const counts = counts_.data();
  size_t end = first;
  for (const auto [index, rarity] : known_) {
    const uint8_t count = counts[index];
    terms[end] = {index, rarity};
    end += static_cast<size_t>(count == 0);
    counts[index] = count + static_cast<uint8_t>(count < kHighestCount);
  }
  known_.clear();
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
