#include "text/words.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <utility>

#include "core/text.h"
#include "neural/core/error.h"

namespace neural::text {
namespace {

enum class Role : uint8_t { kSpace, kInWord, kAlone };

// Thai and Lao, Burmese, Khmer, kana, and Chinese characters.
constexpr std::array<std::pair<int32_t, int32_t>, 6> kUnspacedScripts = {{{0x0E00, 0x0EFF},
                                                                          {0x1000, 0x109F},
                                                                          {0x1780, 0x17FF},
                                                                          {0x3040, 0x30FF},
                                                                          {0x3400, 0x9FFF},
                                                                          {0x20000, 0x2FFFF}}};

constexpr std::array<Role, 128> kAsciiRoles = [] {
  std::array<Role, 128> roles{};
  for (char letter = '!'; letter <= '~'; ++letter) {
    const bool in_word = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
    roles[letter] = in_word ? Role::kInWord : Role::kAlone;
  }
  return roles;
}();

bool IsUnspaced(int32_t character) {
  return std::ranges::any_of(kUnspacedScripts, [character](const auto& range) {
    return character >= range.first && character <= range.second;
  });
}

const utf8proc_uint8_t* BytesOf(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

// The role of the first character of folded text, and its bytes.
std::pair<Role, size_t> FirstCharacter(std::string_view text) {
  if (const auto byte = static_cast<unsigned char>(text.front()); byte < kAsciiRoles.size()) {
    return {kAsciiRoles[byte], 1};
  }
  int32_t character = 0;
  const size_t bytes = utf8proc_iterate(BytesOf(text), std::ssize(text), &character);
  if (IsUnspaced(character)) return {Role::kAlone, bytes};
  const utf8proc_category_t category = utf8proc_category(character);
  if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO) {
    return {Role::kInWord, bytes};
  }
  const bool is_blank = category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_CF;
  return {is_blank ? Role::kSpace : Role::kAlone, bytes};
}

void AppendFoldedAscii(std::string_view text, std::string& out) {
  const size_t start = out.size();
  out += text;
  for (char& letter : std::span(out).subspan(start)) {
    letter = static_cast<char>(letter + (letter >= 'A' && letter <= 'Z' ? 'a' - 'A' : 0));
  }
}

void AppendFolded(std::string_view text, std::string& out) {
  if (IsAscii(text)) return AppendFoldedAscii(text, out);
  constexpr auto kFolding = static_cast<utf8proc_option_t>(
      UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
  utf8proc_uint8_t* folded = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(BytesOf(text), std::ssize(text), &folded, kFolding);
  const std::unique_ptr<void, void (*)(void*)> owner(folded, std::free);
  if (size < 0) throw Error("The text " + Quoted(text) + " is not UTF-8.", "Convert it to UTF-8.");
  out.append(reinterpret_cast<const char*>(folded), size);
}

std::string_view WithinLimit(std::string_view text) {
  if (text.size() <= kLongestText) return text;
  size_t end = kLongestText;
  while (end > kLongestText - 3 && ContinuesCharacter(text[end])) --end;
  return text.substr(0, end);
}

}  // namespace

std::span<const std::string_view> WordSplitter::Split(std::string_view text) {
  text = WithinLimit(text);
  folded_.clear();
  // Piece by piece, so that one accent does not send a whole text the slow way.
  const bool is_ascii = IsAscii(text);
  while (!text.empty()) {
    const std::string_view piece = is_ascii ? text : text.substr(0, text.find(' ', 1));
    AppendFolded(piece, folded_);
    text.remove_prefix(piece.size());
  }

  words_.clear();
  Role before = Role::kSpace;
  for (std::string_view rest = folded_; !rest.empty();) {
    const auto [role, bytes] = FirstCharacter(rest);
    if (role == Role::kInWord && before == Role::kInWord) {
      words_.back() = {words_.back().data(), words_.back().size() + bytes};
    } else if (role != Role::kSpace) {
      words_.push_back(rest.substr(0, bytes));
    }
    before = role;
    rest.remove_prefix(bytes);
  }
  return words_;
}

bool IsAsciiPunctuation(std::string_view word) {
  const auto byte = static_cast<unsigned char>(word.front());
  return byte < kAsciiRoles.size() && kAsciiRoles[byte] == Role::kAlone;
}

bool IsOfUnspacedScript(std::string_view word) {
  int32_t character = 0;
  utf8proc_iterate(BytesOf(word), std::ssize(word), &character);
  return IsUnspaced(character);
}

}  // namespace neural::text
