#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

namespace neural::encoders {

// Cuts a text into the pieces that a network knows. Const calls are safe from many threads at once.
class Tokenizer {
 public:
  virtual ~Tokenizer() = default;

  // With the marks of its start and its end, and at most `most` in all, which is at least 2. A text
  // that spells such a mark, as "[SEP]" does, is only text.
  virtual std::vector<uint32_t> Tokens(std::string_view text, size_t most) const = 0;
};

// Both throw Error, with the cause but not the file, for a file that is damaged, is of another
// kind of tokenizer, or gives a token that is not below `vocabulary`.
std::unique_ptr<Tokenizer> ReadWordPiece(std::string_view tokenizer_json, size_t vocabulary);
std::unique_ptr<Tokenizer> ReadSentencePiece(std::string_view model, size_t vocabulary);

}  // namespace neural::encoders
