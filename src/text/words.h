#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Texts as words. A stored model depends on every rule here, so none may change.
namespace neural::text {

// Of a longer text only this many bytes are read, less any character that they would split.
inline constexpr size_t kLongestText = 16'384;

// Splits one text after another, and keeps its memory between them.
//
// A text is first folded: Unicode's NFKC, no case, and no invisible characters. A word is then a
// run of letters, marks and digits. Any other visible character is a word of its own, and so is
// each character of a script that is written without spaces.
class WordSplitter {
 public:
  // The words are valid until the next call. Throws Error for a text that is not UTF-8.
  std::span<const std::string_view> Split(std::string_view text);

 private:
  std::string folded_;
  std::vector<std::string_view> words_;
};

// Whether a word is one character of a script without spaces, such as Chinese or Thai.
bool IsOfUnspacedScript(std::string_view word);

bool IsAsciiPunctuation(std::string_view word);

inline bool ContinuesCharacter(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80;
}

}  // namespace neural::text
