#include "text/ngrams.h"

#include <algorithm>

#include "core/hash.h"
#include "text/words.h"

namespace neural::text {
namespace {

constexpr size_t kLongestNgram = 5;

// A longer word is a code or an encoded file, whose n-grams would crowd out those of real words.
constexpr size_t kCharactersOfWord = 40;

constexpr uint64_t kEdgeOfText = 0;
constexpr uint64_t kSeedOfCharacters = 0x6368617261637472;  // "charactr"

uint64_t Absorb(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15;
  return hash ^ (hash >> 32U);
}

void FindWordNgrams(std::span<const std::string_view> words, std::vector<uint64_t>& keys) {
  if (words.empty()) return;
  uint64_t before = kEdgeOfText;
  for (const std::string_view word : words) {
    const uint64_t key = KeyOfWord(word);
    keys.push_back(key);
    keys.push_back(HashPair(before, key) | 1U);
    before = key;
  }
  keys.push_back(HashPair(before, kEdgeOfText) | 1U);
}

void FindCharacterNgrams(std::string_view word, std::vector<uint64_t>& keys) {
  std::array<uint32_t, kCharactersOfWord + 2> characters;  // The bytes of each, side by side.
  characters[0] = ' ';
  size_t count = 1;
  for (const char byte : word) {
    if (!ContinuesCharacter(byte)) {
      if (count > kCharactersOfWord) break;
      characters[count++] = 0;
    }
    characters[count - 1] = characters[count - 1] << 8U | static_cast<unsigned char>(byte);
  }
  if (count < 3) return;
  characters[count++] = ' ';
  for (size_t first = 0; first + 1 < count; ++first) {
    uint64_t hash = Absorb(kSeedOfCharacters, characters[first]);
    for (size_t last = first + 1; last < std::min(first + kLongestNgram, count); ++last) {
      hash = Absorb(hash, characters[last]);
      keys.push_back(hash | 1U);
    }
  }
}

}  // namespace

void FindNgrams(std::span<const std::string_view> words, Ngrams kind, std::vector<uint64_t>& keys) {
  keys.clear();
  if (kind == Ngrams::kOfWords) return FindWordNgrams(words, keys);
  for (const std::string_view word : words) FindCharacterNgrams(word, keys);
}

uint64_t KeyOfWord(std::string_view word) { return HashBytes(word) | 1U; }

}  // namespace neural::text
