#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <string>
#include <unordered_map>
#include <utility>

#include "core/stored_json.h"
#include "encoders/tokens/tokenizer.h"

namespace neural::encoders {
namespace {

using Letter = utf8proc_int32_t;

constexpr Letter kReplacement = 0xFFFD;

// Takes the first letter off the text. A byte that is not UTF-8 gives kReplacement.
Letter TakeLetter(std::string_view& text) {
  Letter letter = 0;
  const auto bytes = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                      static_cast<utf8proc_ssize_t>(text.size()), &letter);
  text.remove_prefix(bytes > 0 ? bytes : 1);
  return bytes > 0 ? letter : kReplacement;
}

bool IsBlank(Letter letter) {
  const utf8proc_category_t kind = utf8proc_category(letter);
  return (letter >= '\t' && letter <= '\r') || letter == 0x85 || kind == UTF8PROC_CATEGORY_ZS ||
         kind == UTF8PROC_CATEGORY_ZL || kind == UTF8PROC_CATEGORY_ZP;
}

bool IsUnseen(Letter letter) {
  if (letter == '\t' || letter == '\n' || letter == '\r') return false;
  const utf8proc_category_t kind = utf8proc_category(letter);
  return letter == kReplacement || kind == UTF8PROC_CATEGORY_CC || kind == UTF8PROC_CATEGORY_CF ||
         kind == UTF8PROC_CATEGORY_CO;
}

// BERT counts ASCII's symbols too, such as $ and +.
bool IsPunctuation(Letter letter) {
  const utf8proc_category_t kind = utf8proc_category(letter);
  return kind >= UTF8PROC_CATEGORY_PC &&
         kind <= (letter < 0x80 ? UTF8PROC_CATEGORY_SO : UTF8PROC_CATEGORY_PO);
}

bool IsChinese(Letter letter) {
  constexpr std::array<std::pair<Letter, Letter>, 7> kRanges = {{{0x3400, 0x4DBF},
                                                                 {0x4E00, 0x9FFF},
                                                                 {0xF900, 0xFAFF},
                                                                 {0x20000, 0x2A6DF},
                                                                 {0x2A700, 0x2B81F},
                                                                 {0x2B920, 0x2CEAF},
                                                                 {0x2F800, 0x2FA1F}}};
  return std::ranges::any_of(
      kRanges, [letter](auto range) { return letter >= range.first && letter <= range.second; });
}

void ExpectType(const Json& part, const char* key, const char* type) {
  const Json& step = part.at(key);
  const std::string found = step.is_null() ? "none" : step.value("type", type);
  if (found != type) throw Error(fmt::format("its {} is {}, not {}.", key, Quoted(found), type));
}

class WordPiece final : public Tokenizer {
 public:
  WordPiece(const Json& file, size_t vocabulary) {
    ExpectType(file, "model", "WordPiece");
    ExpectType(file, "normalizer", "BertNormalizer");
    ExpectType(file, "pre_tokenizer", "BertPreTokenizer");
    for (const Json& added : ArrayAt(file, "added_tokens")) {
      if (!added.at("special").get<bool>()) throw Error("it has words that were added later.");
    }
    const Json& normalizer = file.at("normalizer");
    cleans_ = normalizer.at("clean_text");
    splits_chinese_ = normalizer.at("handle_chinese_chars");
    lowers_ = normalizer.at("lowercase");
    strips_accents_ = OptionalAt<bool>(normalizer, "strip_accents").value_or(lowers_);

    const Json& model = file.at("model");
    model.at("continuing_subword_prefix").get_to(prefix_);
    longest_word_ = AsCount(model.at("max_input_chars_per_word"));
    if (longest_word_ > 1000 || prefix_.size() > 16) throw Error("its words may be too long.");
    for (const auto& [piece, id] : model.at("vocab").items()) {
      if (AsCount(id) >= vocabulary) throw Error("it has more pieces than the network knows.");
      ids_[piece] = id;
    }
    unknown_ = IdOf(model.at("unk_token"));
    start_ = IdOf("[CLS]");
    end_ = IdOf("[SEP]");
  }

  std::vector<uint32_t> Tokens(std::string_view text, size_t most) const override {
    std::vector<uint32_t> tokens = {start_};
    Word word;
    while (!text.empty() && tokens.size() < most) {
      const Letter letter = TakeLetter(text);
      if (cleans_ && IsUnseen(letter)) continue;
      const bool stands_alone = splits_chinese_ && IsChinese(letter);
      if (stands_alone) EndWord(word, tokens);
      std::array<Letter, 8> parts = {letter};
      const auto count = strips_accents_
                             ? utf8proc_decompose_char(letter, parts.data(), parts.size(),
                                                       UTF8PROC_DECOMPOSE, nullptr)
                             : 1;
      for (utf8proc_ssize_t i = 0; i < count; ++i) AddLetter(parts[i], word, tokens);
      if (stands_alone) EndWord(word, tokens);
    }
    EndWord(word, tokens);
    tokens.resize(std::min(tokens.size(), most - 1));
    tokens.push_back(end_);
    return tokens;
  }

 private:
  struct Word {
    std::string bytes;
    std::vector<size_t> ends;  // Of each letter.
  };

  uint32_t IdOf(const std::string& piece) const {
    if (!ids_.contains(piece)) throw Error(fmt::format("it lacks the mark {}.", Quoted(piece)));
    return ids_.at(piece);
  }

  void AddLetter(Letter letter, Word& word, std::vector<uint32_t>& tokens) const {
    if (strips_accents_ && utf8proc_category(letter) == UTF8PROC_CATEGORY_MN) return;
    if (IsBlank(letter)) return EndWord(word, tokens);
    const bool stands_alone = IsPunctuation(letter);
    if (stands_alone) EndWord(word, tokens);
    Append(lowers_ ? utf8proc_tolower(letter) : letter, word);
    if (lowers_ && letter == U'İ')
      Append(0x307, word);  // The one capital that becomes two letters.
    if (stands_alone) EndWord(word, tokens);
  }

  void Append(Letter letter, Word& word) const {
    if (word.ends.size() > longest_word_) return;
    std::array<utf8proc_uint8_t, 4> bytes{};
    word.bytes.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(letter, bytes.data()));
    word.ends.push_back(word.bytes.size());
  }

  void EndWord(Word& word, std::vector<uint32_t>& tokens) const {
    const size_t before = tokens.size();
    if (word.ends.size() > longest_word_ || !AddPieces(word, tokens)) {
      tokens.resize(before);
      tokens.push_back(unknown_);
    }
    word.bytes.clear();
    word.ends.clear();
  }

  // Takes the longest known piece, again and again. False if that does not cover the word.
  bool AddPieces(const Word& word, std::vector<uint32_t>& tokens) const {
    std::string piece;
    for (size_t begin = 0; begin < word.bytes.size();) {
      auto found = ids_.end();
      auto end = word.ends.rbegin();
      for (; end != word.ends.rend() && *end > begin; ++end) {
        piece.assign(begin == 0 ? "" : prefix_).append(word.bytes, begin, *end - begin);
        found = ids_.find(piece);
        if (found != ids_.end()) break;
      }
      if (found == ids_.end()) return false;
      tokens.push_back(found->second);
      begin = *end;
    }
    return true;
  }

  bool cleans_;
  bool splits_chinese_;
  bool lowers_;
  bool strips_accents_;
  std::string prefix_;  // Of a piece that does not open its word.
  size_t longest_word_;
  std::unordered_map<std::string, uint32_t> ids_;
  uint32_t unknown_;
  uint32_t start_;
  uint32_t end_;
};

}  // namespace

std::unique_ptr<Tokenizer> ReadWordPiece(std::string_view tokenizer_json, size_t vocabulary) {
  std::unique_ptr<Tokenizer> tokenizer;
  ReadJson(tokenizer_json, "JSON",
           [&](const Json& file) { tokenizer = std::make_unique<WordPiece>(file, vocabulary); });
  return tokenizer;
}

}  // namespace neural::encoders
