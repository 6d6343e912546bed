#include "workflows/training/rows/stock_phrases.h"

#include <algorithm>
#include <unordered_map>

#include "core/hash.h"

namespace neural::workflows {
namespace {

constexpr size_t kLongestStockPhrase = 5;
constexpr size_t kFewestWordsInside = 3;
constexpr size_t kFewestUsesOfStockPhrase = 20;
constexpr size_t kTextsForEachUse = 50;
constexpr size_t kFewestDifferentWords = 300;

// Calls visit(length, key) for each phrase at that end of the text, from the shortest.
template <typename Visit>
void ForEachPhraseAtEdge(std::span<const uint64_t> words, bool at_end, const Visit& visit) {
  uint64_t key = at_end ? 1 : 0;
  for (size_t i = 1; i <= kLongestStockPhrase && i + kFewestWordsInside <= words.size(); ++i) {
    key = HashPair(key, words[at_end ? words.size() - i : i - 1]);
    visit(i, key);
  }
}

}  // namespace

StockPhrases::StockPhrases(std::span<const std::vector<uint64_t>> texts) {
  // Texts that are put together from a few words share their insides by chance, as new ones will.
  std::unordered_set<uint64_t> vocabulary;
  for (const std::vector<uint64_t>& words : texts) {
    if (vocabulary.size() < kFewestDifferentWords) vocabulary.insert(words.begin(), words.end());
  }
  if (vocabulary.size() < kFewestDifferentWords) return;
  const size_t enough = std::max(kFewestUsesOfStockPhrase, texts.size() / kTextsForEachUse);
  std::unordered_map<uint64_t, size_t> uses;
  for (const std::vector<uint64_t>& words : texts) {
    for (const bool at_end : {true, false}) {
      ForEachPhraseAtEdge(words, at_end, [&](size_t /*length*/, uint64_t key) {
        if (++uses[key] == enough) common_.insert(key);
      });
    }
  }
}

std::span<const uint64_t> StockPhrases::Inside(std::span<const uint64_t> words) const {
  for (const bool at_end : {true, false}) {
    for (size_t longest = 1; longest > 0;) {
      longest = 0;
      ForEachPhraseAtEdge(words, at_end, [&](size_t length, uint64_t key) {
        if (common_.contains(key)) longest = length;
      });
      words = at_end ? words.first(words.size() - longest) : words.subspan(longest);
    }
  }
  return words;
}

}  // namespace neural::workflows
