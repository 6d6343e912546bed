#include "text/words.h"

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "neural/core/error.h"

namespace neural::text {
namespace {

// The words with a space between each two.
std::string Folded(std::string_view text) {
  WordSplitter splitter;
  std::string joined;
  for (const std::string_view word : splitter.Split(text)) {
    if (!joined.empty()) joined += ' ';
    joined += word;
  }
  return joined;
}

TEST(Words, AreRunsOfLettersAndDigits) {
  EXPECT_EQ(Folded("  My card's PIN:\r\n\t1234x!! "), "my card ' s pin : 1234x ! !");
  EXPECT_EQ(Folded("<b>Ünï</b> — Привет,мир"), "< b > ünï < / b > — привет , мир");
  EXPECT_EQ(Folded("नमस्ते दुनिया"), "नमस्ते दुनिया");
  EXPECT_EQ(Folded(std::string("a\0b", 3)), "a b");
  EXPECT_EQ(Folded(" \u00A0\u2028\n"), "");
}

TEST(Words, AreFoldedHoweverTheyWereTyped) {
  EXPECT_EQ(Folded("Cafe\u0301 STRAßE ＡＢＣ１ ﬁn soft\u00ADware"),
            "café strasse abc1 fin software");
  EXPECT_EQ(Folded("ｶﾞ"), "ガ");
}

TEST(Words, AreSingleCharactersInEmojiAndScriptsWithoutSpaces) {
  EXPECT_EQ(Folded("ok👍👍 ❤\uFE0F"), "ok 👍 👍 ❤");
  EXPECT_EQ(Folded("iPhoneを買った。"), "iphone を 買 っ た 。");
  EXPECT_EQ(Folded("ไทย"), "ไ ท ย");
}

TEST(Words, EndAtTheLimitAndSplitNoCharacter) {
  const std::string start(kLongestText - 1, 'a');
  EXPECT_EQ(Folded(start + "bc"), start + "b");
  EXPECT_EQ(Folded(start + "é and more"), start);
}

TEST(Words, MustBeUtf8) { EXPECT_THROW(Folded("caf\xE9 au lait"), Error); }

}  // namespace
}  // namespace neural::text
