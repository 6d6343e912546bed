#include "kernels/scan_brackets.h"

#include <gtest/gtest.h>

#include <random>
#include <string>

#include "support/every_target.h"

namespace neural::kernels {
namespace {

ScannedBrackets ScanLetterByLetter(std::string_view text, size_t most_depth) {
  ScannedBrackets found;
  bool in_string = false;
  for (size_t at = 0, depth = 0; at < text.size() && found.length == 0; ++at) {
    if (text[at] == '"') in_string = !in_string;
    if (in_string) {
      at += text[at] == '\\' ? 1 : 0;
      continue;
    }
    found.lines += text[at] == '\n' ? 1 : 0;
    if ((text[at] == '[' || text[at] == '{') && ++depth > most_depth) return {.is_too_deep = true};
    if ((text[at] == ']' || text[at] == '}') && --depth == 0) found.length = at + 1;
  }
  return found;
}

std::string RandomString(std::mt19937& random) {
  std::string text = "\"";
  for (size_t left = random() % 40; left > 0; --left) {
    if (random() % 3 == 0) {
      text += {'\\', "\\\"n"[random() % 3]};
    } else {
      text += "a[]{}\n\xDB"[random() % 7];
    }
  }
  return text + '"';
}

TEST(ScanBrackets, AgreesWithAScanLetterByLetter) {
  std::mt19937 random(1);
  for (int round = 0; round < 600; ++round) {
    std::string text(1 + random() % 12, '[');
    while (text.size() < 700) {
      text +=
          random() % 8 == 0 ? RandomString(random) : std::string(1, "[{]}\n ;=\xFD"[random() % 9]);
    }
    // What follows the text must not count.
    const std::string_view cut(text.data(), 1 + random() % (700 - ScannedBrackets::kReadPastEnd));
    const ScannedBrackets expected = ScanLetterByLetter(cut, 20);
    testing::OnEveryTarget([&] {
      const ScannedBrackets found = ScanBrackets(cut, 20);
      ASSERT_EQ(found.length, expected.length) << cut;
      ASSERT_EQ(found.lines, expected.lines) << cut;
      ASSERT_EQ(found.is_too_deep, expected.is_too_deep) << cut;
    });
  }
}

}  // namespace
}  // namespace neural::kernels
