// An encoder's tokenizer.json, and after the first line a text. One that loads gives known tokens.

#include <algorithm>

#include "encoders/tokens/tokenizer.h"
#include "entry.h"

void neural::fuzz::Parse(std::string_view bytes) {
  constexpr size_t kVocabulary = 50;
  constexpr size_t kMostTokens = 12;
  const size_t line = std::min(bytes.find('\n'), bytes.size());
  const auto tokenizer = encoders::ReadWordPiece(bytes.substr(0, line), kVocabulary);
  const std::vector<uint32_t> tokens = tokenizer->Tokens(bytes.substr(line), kMostTokens);
  Require(tokens.size() >= 2 && tokens.size() <= kMostTokens);
  Require(std::ranges::max(tokens) < kVocabulary);
}
