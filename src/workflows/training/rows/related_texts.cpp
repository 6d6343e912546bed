#include "workflows/training/rows/related_texts.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <numeric>
#include <utility>

#include "core/hash.h"
#include "data/related/quick_hash.h"
#include "kernels/sort.h"
#include "text/words.h"
#include "workflows/training/rows/stock_phrases.h"

namespace neural::workflows {
namespace {

using data::Groups;

// A phrase is three words in a row. Of a text's phrases, those with the least hashes stand for all.
constexpr size_t kPhrasesKeptOfText = 24;
constexpr size_t kFewestPhrasesShared = 4;
constexpr size_t kPhrasesSharedByNoChance = 10;
// What more texts than this have in common is a way of speaking, a form or a footer.
constexpr size_t kMostTextsOfRarePhrase = 20;
constexpr size_t kLongestTagOfReply = 8;  // In bytes: "re", "fwd", "external".

// A text that only gains a "!" is still a duplicate.
bool IsPunctuationMark(std::string_view word) {
  constexpr std::string_view kMarks = R"(!"#$%&'()*+,-./:;<=>?@[\]^_`{|}~)";
  return word.size() == 1 && kMarks.find(word.front()) != std::string_view::npos;
}

bool IsDecimalDigit(char letter) { return letter >= '0' && letter <= '9'; }

uint64_t KeyWithWord(uint64_t key, uint64_t word) {
  return (std::rotl(key, 23) ^ word) * 0x9E3779B97F4A7C15 | 1U;
}

// A phrase's hash above the row that has it, so that one sort brings equal phrases together.
using PhraseOfRow = uint64_t;
uint32_t PhraseIn(PhraseOfRow entry) { return entry >> 32U; }
uint32_t RowIn(PhraseOfRow entry) { return static_cast<uint32_t>(entry); }

struct TextKeys {
  std::vector<uint64_t> words;    // For each row: of all its words,
  std::vector<uint64_t> message;  // and of them less numbers and leading tags.
  std::vector<uint64_t> inside;   // Of its words less greetings and sign-offs.
  std::vector<PhraseOfRow> phrases;
};

uint64_t KeyOfMessage(std::span<const std::string_view> words, std::span<const uint64_t> hashes) {
  uint64_t of_plain_words = Groups::kNoKey;
  uint64_t with_codes = Groups::kNoKey;
  int64_t plain_less_codes = 0;
  size_t bytes = 0;
  for (size_t i = 0; i < words.size(); ++i) {
    if ((words[i] == ":" || words[i] == "]") && bytes <= kLongestTagOfReply) {
      of_plain_words = with_codes = Groups::kNoKey;
      plain_less_codes = 0;
      bytes = 0;
    }
    const size_t digits = std::ranges::count_if(words[i], IsDecimalDigit);
    if (IsPunctuationMark(words[i]) || digits == words[i].size()) continue;
    with_codes = KeyWithWord(with_codes, hashes[i]);
    plain_less_codes += digits == 0 ? 1 : -1;
    if (digits > 0) continue;
    of_plain_words = KeyWithWord(of_plain_words, hashes[i]);
    bytes += words[i].size();
  }
  // A code such as "INC0042" is a ticket's number, unless the text is made of such codes.
  return plain_less_codes > 0 ? of_plain_words : with_codes;
}

void AddPhrases(std::span<const uint64_t> words, size_t row, std::vector<PhraseOfRow>& phrases) {
  const auto begin = std::ssize(phrases);
  for (size_t i = 2; i < words.size(); ++i) {
    const uint64_t hash = KeyWithWord(KeyWithWord(words[i - 2], words[i - 1]), words[i]);
    phrases.push_back(hash >> 32U << 32U | row);
  }
  const size_t all = phrases.size() - begin;
  if (all > kPhrasesKeptOfText) {
    std::nth_element(phrases.begin() + begin, phrases.begin() + begin + kPhrasesKeptOfText,
                     phrases.end());
  }
  phrases.resize(begin + (all < kFewestPhrasesShared ? 0 : std::min(all, kPhrasesKeptOfText)));
}

// A punctuation mark has 0.
void HashWords(std::span<const std::string_view> words, std::vector<uint64_t>& hashes) {
  hashes.clear();
  for (const std::string_view word : words) {
    hashes.push_back(IsPunctuationMark(word) ? 0 : data::QuickHash<char>(word));
  }
}

uint64_t KeyOfWords(std::span<const uint64_t> hashes) {
  return std::accumulate(hashes.begin(), hashes.end(), Groups::kNoKey, KeyWithWord);
}

StockPhrases StockPhrasesOf(const RowTexts& texts) {
  constexpr size_t kTextsSampled = 2'000;
  std::vector<std::vector<uint64_t>> sample(std::min(texts.size(), kTextsSampled));
  text::WordSplitter splitter;
  for (size_t i = 0; i < sample.size(); ++i) {
    HashWords(splitter.Split(texts[i * texts.size() / sample.size()]), sample[i]);
    std::erase(sample[i], 0);
  }
  return StockPhrases(sample);
}

TextKeys KeysOfTexts(const RowTexts& texts, ThreadPool& pool) {
  constexpr size_t kRowsInATask = 2'048;
  TextKeys keys;
  for (auto* of_rows : {&keys.words, &keys.message, &keys.inside}) of_rows->resize(texts.size());
  const StockPhrases stock = StockPhrasesOf(texts);
  std::vector<std::vector<PhraseOfRow>> of_tasks((texts.size() + kRowsInATask - 1) / kRowsInATask);
  pool.ParallelFor(of_tasks.size(), [&](size_t task) {
    text::WordSplitter splitter;
    std::vector<uint64_t> hashes;
    std::vector<PhraseOfRow> phrases;
    const size_t end = std::min(texts.size(), (task + 1) * kRowsInATask);
    for (size_t row = task * kRowsInATask; row < end; ++row) {
      const std::span<const std::string_view> words = splitter.Split(texts[row]);
      HashWords(words, hashes);
      keys.message[row] = KeyOfMessage(words, hashes);
      std::erase(hashes, 0);
      keys.words[row] = KeyOfWords(hashes);
      keys.inside[row] = KeyOfWords(stock.Inside(hashes));
      AddPhrases(hashes, row, phrases);
    }
    of_tasks[task] = std::move(phrases);
  });
  size_t count = 0;
  for (const auto& phrases : of_tasks) count += phrases.size();
  keys.phrases.reserve(count);
  for (auto& phrases : of_tasks) {
    keys.phrases.insert(keys.phrases.end(), phrases.begin(), phrases.end());
    phrases = std::vector<PhraseOfRow>();
  }
  return keys;
}

// What is known of the rare phrases, which are those of at most kMostTextsOfRarePhrase rows.
struct RarePhrases {
  std::vector<uint8_t> of_row;      // How many each row has.
  std::vector<uint64_t> in_common;  // A row above an earlier one, once for each that they share.
};

RarePhrases CountRarePhrases(std::vector<PhraseOfRow> phrases, size_t rows) {
  // Near texts share many phrases, so it is enough to pair a row with the first few of each.
  constexpr size_t kEarliestPaired = 3;
  kernels::SortKeys(phrases);
  phrases.erase(std::ranges::unique(phrases).begin(), phrases.end());
  RarePhrases rare{std::vector<uint8_t>(rows)};
  for (size_t begin = 0, end = 0; begin < phrases.size(); begin = end) {
    while (end < phrases.size() && PhraseIn(phrases[end]) == PhraseIn(phrases[begin])) ++end;
    for (size_t i = begin; i < end && end - begin <= kMostTextsOfRarePhrase; ++i) {
      ++rare.of_row[RowIn(phrases[i])];
      for (size_t earlier = begin; earlier < std::min(i, begin + kEarliestPaired); ++earlier) {
        rare.in_common.push_back(phrases[i] << 32U | RowIn(phrases[earlier]));
      }
    }
  }
  kernels::SortKeys(rare.in_common);
  return rare;
}

// Texts are near if each has half of the other's rare phrases. A row joins one earlier row at most.
Groups GroupsOfNearTexts(const RarePhrases& rare, size_t fewest_shared) {
  const std::vector<uint64_t>& pairs = rare.in_common;
  std::vector<uint32_t> first(rare.of_row.size());
  std::iota(first.begin(), first.end(), 0);
  for (size_t begin = 0, end = 0; begin < pairs.size(); begin = end) {
    while (end < pairs.size() && pairs[end] == pairs[begin]) ++end;
    const auto row = static_cast<uint32_t>(pairs[begin] >> 32U);
    const auto earlier = static_cast<uint32_t>(pairs[begin]);
    const size_t shared = end - begin;
    if (first[row] == row && shared >= fewest_shared &&
        2 * shared >= std::max(rare.of_row[row], rare.of_row[earlier])) {
      first[row] = first[earlier];
    }
  }
  return Groups(first);
}

// Parts the groups that hold a fiftieth of the rows or more. Such a text is a form that people fill
// in, as in "order 1234 is late", and new rows will bring it too.
Groups WithoutForms(const Groups& groups) {
  const size_t most = std::max(kMostTextsOfRarePhrase, groups.rows() / 50);
  if (groups.LargestSize() <= most) return groups;
  std::vector<uint32_t> first(groups.rows());
  for (size_t row = 0; row < first.size(); ++row) {
    first[row] = groups.SizeOf(row) > most ? row : groups.FirstOf(row);
  }
  return Groups(first);
}

Groups GroupsOfMessages(TextKeys keys, ThreadPool& pool) {
  const Groups same =
      Groups::OfEqualKeys(keys.words, pool).JoinedWith(Groups::OfEqualKeys(keys.message, pool));
  Groups copies = WithoutForms(same);
  // Different people ask the same with and without a "please" too, so a few such texts say nothing.
  if (Groups signed_off = copies.JoinedWith(WithoutForms(Groups::OfEqualKeys(keys.inside, pool)));
      4 * signed_off.count() < 3 * copies.count()) {
    copies = std::move(signed_off);
  }
  // A message counts once, or one that is often copied would have no rare phrase.
  std::erase_if(keys.phrases,
                [&](PhraseOfRow entry) { return copies.FirstOf(RowIn(entry)) != RowIn(entry); });
  const RarePhrases rare = CountRarePhrases(std::move(keys.phrases), same.rows());
  Groups near = GroupsOfNearTexts(rare, kFewestPhrasesShared);
  // Of short questions that different people asked, up to a tenth are that near to another.
  if (6 * near.RelatedRows() < copies.count()) {
    near = GroupsOfNearTexts(rare, kPhrasesSharedByNoChance);
  }
  return copies.JoinedWith(WithoutForms(near));
}

}  // namespace

Groups FindRelatedTexts(std::span<const RowTexts> columns, ThreadPool& pool) {
  std::vector<uint64_t> of_all(columns.front().size(), Groups::kNoKey);
  std::vector<Groups> of_columns;
  for (size_t i = 0; i < columns.size(); ++i) {
    TextKeys keys = KeysOfTexts(columns[i], pool);
    for (size_t row = 0; row < of_all.size(); ++row) {
      if (keys.words[row] != Groups::kNoKey)
        of_all[row] = HashPair(of_all[row] + i, keys.words[row]);
    }
    of_columns.push_back(GroupsOfMessages(std::move(keys), pool));
  }
  std::ranges::stable_sort(of_columns, std::greater(), &Groups::count);
  Groups related = Groups::OfEqualKeys(of_all, pool);
  for (const Groups& groups : of_columns) {
    Groups joined = related.JoinedWith(groups);
    if (!data::LinksMostRows(related, groups, joined)) related = std::move(joined);
  }
  return related;
}

}  // namespace neural::workflows
