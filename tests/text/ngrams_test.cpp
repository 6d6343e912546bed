#include "text/ngrams.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "neural/core/error.h"
#include "neural/core/random.h"
#include "text/familiarity.h"
#include "text/ngram_weigher.h"
#include "text/vocabulary.h"

namespace neural::text {
namespace {

using Texts = std::vector<std::string_view>;
using NgramCounts = std::map<std::string, int>;

Vocabulary VocabularyOf(const Texts& texts, size_t most = kMostNgrams) {
  ThreadPool pool(2);
  return std::move(CountVocabularies({&texts, 1}, most, pool).front());
}

std::vector<std::string> RandomTexts(size_t count, size_t letters, std::string_view alphabet) {
  Random random(count);
  std::vector<std::string> texts(count);
  for (std::string& text : texts) {
    while (text.size() < letters) text += alphabet[random.Below(alphabet.size())];
  }
  return texts;
}

// Spelled out, for ASCII: those of words, and those of characters.
std::array<NgramCounts, 2> PlainNgrams(std::string_view text) {
  std::array<NgramCounts, 2> counts;
  WordSplitter splitter;
  std::string before = "^";
  for (const std::string_view word : splitter.Split(text)) {
    ++counts[0]["word:" + std::string(word)];
    ++counts[0]["pair:" + before + " " + std::string(word)];
    before = word;
    const std::string padded = " " + before + " ";
    for (size_t size = 2; size <= 5 && word.size() > 1; ++size) {
      for (size_t i = 0; i + size <= padded.size(); ++i) ++counts[1][padded.substr(i, size)];
    }
  }
  if (before != "^") ++counts[0]["pair:" + before + " $"];
  return counts;
}

TEST(Ngrams, HaveTheValuesOfAPlainTfIdf) {
  const std::vector<std::string> all = RandomTexts(60, 30, "aabc  .");
  const Texts training(all.begin(), all.begin() + 40);
  NgramCounts holders;
  for (const std::string_view text : training) {
    for (const NgramCounts& counts : PlainNgrams(text)) {
      for (const auto& [ngram, count] : counts) ++holders[ngram];
    }
  }
  const Vocabulary vocabulary = VocabularyOf(training);
  ASSERT_EQ(vocabulary.size(), holders.size());

  NgramWeigher weigher(vocabulary);
  for (const std::string& text : all) {
    std::vector<double> expected;
    for (const NgramCounts& counts : PlainNgrams(text)) {
      std::vector<double> values;
      double squares = 0;
      for (const auto& [ngram, count] : counts) {
        if (!holders.contains(ngram)) continue;
        values.push_back((1 + std::log(count)) * (1 + std::log(41.0 / (1 + holders[ngram]))));
        squares += values.back() * values.back();
      }
      for (const double value : values) expected.push_back(value / std::sqrt(2 * squares));
    }
    std::vector<double> found;
    for (const kernels::Term term : weigher.Weigh(text)) found.push_back(term.value);
    std::ranges::sort(expected);
    std::ranges::sort(found);
    ASSERT_EQ(found.size(), expected.size());
    for (size_t i = 0; i < found.size(); ++i) ASSERT_NEAR(found[i], expected[i], 1e-6);
  }
}

TEST(Ngrams, WeighTheSameWhateverWordsCameBefore) {
  const std::vector<std::string> all = RandomTexts(200, 30, "aabc  .");
  const Vocabulary vocabulary = VocabularyOf(Texts(all.begin(), all.begin() + 40));
  const auto same = [](kernels::Term left, kernels::Term right) {
    return left.index == right.index && left.value == right.value;
  };
  NgramWeigher weigher(vocabulary, 20);  // It runs out of room for words on the way.
  for (const std::string& text : all) {
    ASSERT_TRUE(
        std::ranges::equal(weigher.Weigh(text), NgramWeigher(vocabulary).Weigh(text), same));
  }
}

TEST(Ngrams, CountCharactersAndNotBytes) {
  std::vector<uint64_t> keys;
  FindNgrams(Texts{"мир", "я"}, Ngrams::kOfCharacters, keys);
  EXPECT_EQ(std::set(keys.begin(), keys.end()).size(), 4 + 3 + 2 + 1);
}

TEST(Vocabulary, KeepsTheCommonestAlsoWhenItsCounterOverflows) {
  // About three million distinct n-grams of characters.
  std::vector<std::string> all = RandomTexts(300, 10'000, "abcdefghijklmnopqrstuvwxyz0123456789  ");
  for (std::string& text : all) text += " refund";
  const Vocabulary vocabulary = VocabularyOf({all.begin(), all.end()}, 5'000);
  EXPECT_EQ(vocabulary.size(), 5'000);
  EXPECT_EQ(vocabulary.Find(KeyOfWord("refund")).rarity, 1);
  EXPECT_TRUE(std::ranges::is_sorted(vocabulary.rarities()));
}

TEST(Vocabulary, GivesOneColumnWhatAnotherLeavesOver) {
  const std::vector<std::string> many = RandomTexts(50, 40, "abcdefg ");
  const std::vector<Texts> columns = {{many.begin(), many.end()}, {"a"}};
  ThreadPool pool(1);
  const std::vector<Vocabulary> vocabularies = CountVocabularies(columns, 100, pool);
  EXPECT_EQ(vocabularies[0].size(), 97);
  EXPECT_EQ(vocabularies[1].size(), 3);  // The word, and its pairs with the start and the end.
}

TEST(Vocabulary, RefusesWhatNoCountGives) {
  EXPECT_THROW(Vocabulary({5, 5}, {1, 1}), Error);
  EXPECT_THROW(Vocabulary({0}, {1}), Error);
  EXPECT_THROW(Vocabulary({5}, {0}), Error);
  EXPECT_THROW(Vocabulary({5}, {}), Error);
}

TEST(Familiarity, TellsMisspellingsFromOtherLanguages) {
  const Texts texts = {"my card was declined", "my card was lost",      "the payment was declined",
                       "the payment was lost", "where is the payment?", "where is my card?"};
  const Vocabulary vocabulary = VocabularyOf(texts);
  FamiliarityJudge judge(vocabulary, LeastKnownShare(vocabulary, texts));
  EXPECT_EQ(judge.Judge("Where was my payment"), Familiarity::kFamiliar);
  EXPECT_EQ(judge.Judge("payments declinedd"), Familiarity::kFamiliar);
  EXPECT_EQ(judge.Judge("Где моя карта?"), Familiarity::kStrange);
  EXPECT_EQ(judge.Judge("qwrtz xkcd ????????"), Familiarity::kStrange);
  EXPECT_EQ(judge.Judge(" \n"), Familiarity::kEmpty);
  EXPECT_EQ(judge.Judge("?"), Familiarity::kEmpty);
}

}  // namespace
}  // namespace neural::text
