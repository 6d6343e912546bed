#include "read/bytes/encoding.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "neural/core/error.h"

namespace neural::io {
namespace {

using namespace std::string_view_literals;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::string Decoded(std::string_view bytes, const std::optional<std::string>& encoding = {}) {
  std::string text;
  AsText(ByteSource::OfBytes(bytes), encoding).Append(std::numeric_limits<uint64_t>::max(), text);
  return text;
}

TEST(Encoding, ReadsANamedEncoding) {
  EXPECT_EQ(Decoded("\xEA\xEE\xF2", "cp1251"), "кот");
  EXPECT_EQ(Decoded("\x94\x4C,\x95\x5C", "shift_jis"), "猫,表");
  EXPECT_EQ(Decoded("caf\xE9", "latin-1"), "café");
  EXPECT_EQ(Decoded("ca", "cp1258"), "ca");  // It holds the last letter back for an accent.
}

TEST(Encoding, AMarkOutranksTheName) { EXPECT_EQ(Decoded("\xEF\xBB\xBFкот", "cp1251"), "кот"); }

TEST(Encoding, KeepsACharacterThatSpansTwoBlocks) {
  std::string bytes = "a";
  std::string text = "a";
  for (int i = 0; i < 40'000; ++i) {
    bytes += "\x94\x4C";
    text += "猫";
  }
  EXPECT_EQ(Decoded(bytes, "shift_jis"), text);
}

TEST(Encoding, NamesWhatDoesNotFit) {
  EXPECT_THAT([] { Decoded("a", "klingon"); }, ThrowsMessage<Error>(HasSubstr("is not known")));
  EXPECT_THAT([] { Decoded(std::string(70'000, '\n') + "caf\xE9,1", "ascii"); },
              ThrowsMessage<Error>(HasSubstr("line 70001: the byte 0xe9")));
  EXPECT_THAT([] { Decoded("a\x94", "shift_jis"); }, ThrowsMessage<Error>(HasSubstr("cut off")));
}

TEST(Encoding, KnowsPythonsNames) {
  EXPECT_EQ(Decoded("\xEF\xBB\xBFкот", "utf-8-sig"), "кот");
  EXPECT_EQ(Decoded("кот", "UTF_8_SIG"), "кот");
  EXPECT_EQ(Decoded("\x87\x40\x95\x5C\x5C", "cp932"), "①表\\");
}

TEST(Encoding, NothingIsDetectedAndNothingFallsBack) {
  EXPECT_EQ(Decoded("a\0,\0b\0"sv), "a\0,\0b\0"sv);
  EXPECT_EQ(Decoded("caf\xE9"), "caf\xE9");
  EXPECT_THAT([] { Decoded("\xFF\xFE\x3D\xD8x\0"sv); },
              ThrowsMessage<Error>(HasSubstr("does not fit")));
}

TEST(Encoding, MarksBytesThatAreNotUtf8) {
  EXPECT_EQ(WithBadBytesMarked("thé caf\xE9 \xED\xA0\x80", "?"), "thé caf? ???");
}

}  // namespace
}  // namespace neural::io
