#include "model/input/training/free_text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include "core/text.h"
#include "text/words.h"

namespace neural::io {
namespace {

constexpr size_t kTextsLookedAt = 500;
constexpr size_t kBytesLookedAt = 400;

constexpr size_t kFewestDifferentTexts = 4;
constexpr size_t kManyCategories = 100;
constexpr size_t kRowsOfCommonValue = 5;

// Means over a column's different texts.
constexpr double kWordsOfHintedText = 1.5;
constexpr double kWordsOfProse = 3;
constexpr double kWordsOfSentence = 6;

struct Wording {
  double words = 0;
  bool is_capitalised = false;  // Nearly all words are, as in names and addresses.
};

bool IsAsciiCapital(char letter) { return letter >= 'A' && letter <= 'Z'; }

// A word is here what stands between spaces and has a letter, so that a code or a link is one word
// and a number is none. In a script without spaces two characters make one.
double CountWords(std::string_view piece, text::WordSplitter& splitter) {
  bool has_letter = false;
  size_t unspaced = 0;
  for (const std::string_view word : splitter.Split(piece)) {
    unspaced += static_cast<size_t>(text::IsOfUnspacedScript(word));
    has_letter = has_letter || !IsAscii(word) || (word.front() >= 'a' && word.front() <= 'z');
  }
  return std::max(static_cast<double>(unspaced) / 2, has_letter ? 1.0 : 0.0);
}

Wording WordingOf(const std::vector<std::string>& texts) {
  text::WordSplitter splitter;
  double words = 0;
  double capitalised = 0;
  double looked_at = 0;
  for (size_t i = 0; i < texts.size(); i += texts.size() / kTextsLookedAt + 1, ++looked_at) {
    const std::string_view text = texts[i];
    for (size_t begin = 0, end = 0; begin < std::min(text.size(), kBytesLookedAt);
         begin = end + 1) {
      end = std::min(text.find_first_of(" \t\r\n", begin), text.size());
      const std::string_view piece = text.substr(begin, end - begin);
      const double count = CountWords(piece, splitter);
      words += count;
      if (piece.size() > 1 && IsAsciiCapital(piece[0]) && !IsAsciiCapital(piece[1])) {
        capitalised += count;
      }
    }
  }
  return {words / looked_at, capitalised > 0.75 * words};
}

bool IsNamedLikeText(std::string_view name) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"text", "message", "subject", "body", "title", "headline", "description", "summary",
       "comment", "review", "query", "question", "utterance", "sentence", "prompt", "content",
       "note"});
  if (name.ends_with('s')) name.remove_suffix(1);
  return std::ranges::count(kNames, Lowercase(name.substr(name.find_last_of(" _-.") + 1))) > 0;
}

}  // namespace

bool LooksLikeFreeText(const data::RawTable& table, size_t column) {
  const std::vector<std::string>& texts = table.columns[column].texts;
  const MatrixView<const float> values = table.rows.values();
  std::vector<size_t> rows_of_text(texts.size());
  for (size_t row = 0; row < values.rows(); ++row) {
    if (!std::isnan(values(row, column))) ++rows_of_text[static_cast<size_t>(values(row, column))];
  }
  size_t filled = 0;
  size_t rare = 0;
  for (const size_t rows : rows_of_text) {
    filled += rows;
    rare += rows < kRowsOfCommonValue ? rows : 0;
  }
  const bool mostly_differ = texts.size() >= kFewestDifferentTexts && 2 * texts.size() > filled;
  const bool has_many = texts.size() > kManyCategories;
  const bool is_alone = table.columns.size() == 1;
  // A remark in a few rows should not decide what kind of model the table gets.
  if (!is_alone && 10 * filled < values.rows()) return false;
  if (!mostly_differ && !has_many && !is_alone) return false;
  if (texts.size() < kFewestDifferentTexts) return false;

  const auto [words, is_capitalised] = WordingOf(texts);
  if (words >= kWordsOfSentence) return true;
  if (is_alone) return words >= (mostly_differ || has_many ? kWordsOfHintedText : kWordsOfProse);
  if (!mostly_differ && 5 * rare < filled) return false;
  if (IsNamedLikeText(table.columns[column].name)) return words >= kWordsOfHintedText;
  return words >= kWordsOfProse && !is_capitalised;
}

}  // namespace neural::io
