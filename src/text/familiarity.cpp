#include "text/familiarity.h"

#include <algorithm>
#include <limits>

#include "text/ngrams.h"

namespace neural::text {
namespace {

constexpr size_t kSampledTexts = 400;

// The limit is three quarters of the share that 49 of 50 texts reach, and never above a half.
constexpr size_t kTextsForEachBelow = 50;
constexpr double kMargin = 0.75;
constexpr double kHighestLimit = 0.5;

// Among the n-grams of some words, those that the vocabulary holds with less than this rarity.
double KnownShare(const Vocabulary& vocabulary, std::span<const std::string_view> words,
                  float below_rarity, std::vector<uint64_t>& keys) {
  size_t all = 0;
  size_t known = 0;
  for (const Ngrams kind : kBothNgrams) {
    FindNgrams(words, kind, keys);
    all += keys.size();
    known += std::ranges::count_if(keys, [&](uint64_t key) {
      const float rarity = vocabulary.Find(key).rarity;
      return rarity > 0 && rarity < below_rarity;
    });
  }
  return static_cast<double>(known) / static_cast<double>(all);
}

bool ArePunctuation(std::span<const std::string_view> words) {
  return std::ranges::all_of(words, IsAsciiPunctuation);
}

}  // namespace

bool SaysNothing(std::string_view text) {
  const auto is_letter = [](char byte) { return byte >= 'a' && byte <= 'z'; };
  return std::ranges::none_of(text.substr(0, kLongestText), is_letter) &&
         ArePunctuation(WordSplitter().Split(text));
}

Familiarity FamiliarityJudge::Judge(std::string_view text) {
  const std::span<const std::string_view> words = splitter_.Split(text);
  if (ArePunctuation(words)) return Familiarity::kEmpty;
  size_t real_words = 0;
  size_t new_words = 0;
  for (const std::string_view word : words) {
    if (IsAsciiPunctuation(word)) continue;
    ++real_words;
    new_words += static_cast<size_t>(vocabulary_.Find(KeyOfWord(word)).rarity == 0);
  }
  if (4 * new_words <= real_words) return Familiarity::kFamiliar;
  const double known = KnownShare(vocabulary_, words, std::numeric_limits<float>::max(), keys_);
  return known < least_known_share_ ? Familiarity::kStrange : Familiarity::kFamiliar;
}

double LeastKnownShare(const Vocabulary& vocabulary, std::span<const std::string_view> texts) {
  // Were a text new, the vocabulary would lack the n-grams that it alone holds.
  const float of_one_text = Rarity(1, texts.size());
  WordSplitter splitter;
  std::vector<uint64_t> keys;
  std::vector<double> shares;
  for (size_t i = 0; i < texts.size(); i += texts.size() / kSampledTexts + 1) {
    const std::span<const std::string_view> words = splitter.Split(texts[i]);
    if (!ArePunctuation(words)) shares.push_back(KnownShare(vocabulary, words, of_one_text, keys));
  }
  if (shares.empty()) return 0;
  std::ranges::sort(shares);
  return std::min(kMargin * shares[shares.size() / kTextsForEachBelow], kHighestLimit);
}

}  // namespace neural::text
