#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace neural::text {

enum class Ngrams {
  kOfWords,       // Each word and each two neighbours, where the start and the end count as words.
  kOfCharacters,  // Each 2 to 5 neighbours in a word of several, with a space on either side of it.
};
inline constexpr std::array kBothNgrams = {Ngrams::kOfWords, Ngrams::kOfCharacters};

// Replaces `keys` by a hash of each such n-gram, repeats included. No key is 0. Keys are stored in
// model files, so they must never change.
void FindNgrams(std::span<const std::string_view> words, Ngrams kind, std::vector<uint64_t>& keys);

// It is also every other key of kOfWords: that of word i has the place 2 * i.
uint64_t KeyOfWord(std::string_view word);

}  // namespace neural::text
