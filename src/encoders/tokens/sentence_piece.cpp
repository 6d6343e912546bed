#include <cstdint>
// After <cstdint>, which it uses and does not include.
#include <sentencepiece_processor.h>

#include <string>

#include "encoders/tokens/tokenizer.h"
#include "neural/core/error.h"

namespace neural::encoders {
namespace {

// As XLM-RoBERTa numbers the pieces: its own marks come first, and the others move up by one.
class SentencePiece final : public Tokenizer {
 public:
  SentencePiece(std::string_view model, size_t vocabulary) {
    if (!processor_.LoadFromSerializedProto({model.data(), model.size()}).ok()) {
      throw Error("it is no sentencepiece model.");
    }
    if (static_cast<size_t>(processor_.GetPieceSize()) >= vocabulary || vocabulary <= kUnknown) {
      throw Error("it has more pieces than the network knows.");
    }
  }

  std::vector<uint32_t> Tokens(std::string_view text, size_t most) const override {
    // No piece is that long, so the rest of a huge text would be dropped anyway.
    constexpr size_t kBytesForAToken = 256;
    std::vector<uint32_t> tokens = {kStart};
    for (const int piece :
         processor_.EncodeAsIds(std::string(text.substr(0, most * kBytesForAToken)))) {
      if (tokens.size() + 1 == most) break;
      tokens.push_back(piece == processor_.unk_id() ? kUnknown : piece + 1);
    }
    tokens.push_back(kEnd);
    return tokens;
  }

 private:
  static constexpr uint32_t kStart = 0;
  static constexpr uint32_t kEnd = 2;
  static constexpr uint32_t kUnknown = 3;

  sentencepiece::SentencePieceProcessor processor_;
};

}  // namespace

std::unique_ptr<Tokenizer> ReadSentencePiece(std::string_view model, size_t vocabulary) {
  return std::make_unique<SentencePiece>(model, vocabulary);
}

}  // namespace neural::encoders
