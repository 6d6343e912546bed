#include "core/text.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <vector>

#include "core/csv_cell.h"
#include "core/iso_time.h"
#include "core/missing.h"

namespace neural {
namespace {

TEST(Text, SpellsOutWhatATerminalWouldActOn) {
  EXPECT_EQ(Printable("a\x1b[31m\n\x7f"), "a\\x1b[31m\\x0a\\x7f");
  EXPECT_EQ(Printable("\xc2\x9b"), "\\x9b");
  EXPECT_EQ(Printable("\xff\xc0\xaf\xe2\x82"), "\\xff\\xc0\\xaf\\xe2\\x82");
  EXPECT_EQ(Printable("größe 猫"), "größe 猫");
  EXPECT_EQ(DisplayWidth("größe 猫"), 8U);
  EXPECT_EQ(Quoted(std::string(61, 'a')), '"' + std::string(60, 'a') + "...\"");
}

TEST(Text, GroupsThousands) {
  EXPECT_EQ(WithCommas(999), "999");
  EXPECT_EQ(WithCommas(-123456), "-123,456");
  EXPECT_EQ(WithCommas(1234567), "1,234,567");
}

TEST(Text, ListsTheFirstFewNames) {
  const std::vector<std::string> names = {"a", "b", "c", "d", "e"};
  EXPECT_EQ(ListOfNames(std::span(names).first(3)), R"("a", "b" and "c")");
  EXPECT_EQ(ListOfNames(names, 4), R"("a", "b" and 3 more)");
}

TEST(Text, SortsAsPeopleDo) {
  const std::vector<std::string> sorted = {"-2", "-1", "0.5", "2", "10", "a02", "a2", "a10", "b"};
  std::vector<std::string> names(sorted.rbegin(), sorted.rend());
  std::ranges::sort(names, NaturalLess);
  EXPECT_EQ(names, sorted);
}

TEST(MissingTexts, AreListedInEveryLetterCase) {
  const std::vector<std::string> texts = AllMissingTexts();
  // Two spellings have no letter, four have 2, five have 3, two have 4 and one has 5. Another 26
  // are spreadsheets' errors, in capitals alone.
  EXPECT_EQ(texts.size(), 2U + 4 * 4 + 5 * 8 + 2 * 16 + 32 + 26);
  EXPECT_EQ(std::set(texts.begin(), texts.end()).size(), texts.size());
  EXPECT_TRUE(std::ranges::all_of(texts, IsMissing));
}

TEST(CsvCell, QuotesAndKeepsFormulasFromRunning) {
  EXPECT_EQ(CsvCell("cat"), "cat");
  EXPECT_EQ(CsvCell("a,\"b\""), "\"a,\"\"b\"\"\"");
  EXPECT_EQ(CsvCell("=1+1"), "'=1+1");
  EXPECT_EQ(CsvCell("-1+1"), "'-1+1");
  EXPECT_EQ(CsvCell("-1"), "-1");
  for (const char* text : {"=A1", "'=A1", "''@x", "'tis", "-", "+1", "'"}) {
    EXPECT_EQ(WithoutFormulaGuard(CsvCell(text)), text);
  }
}

TEST(Text, LowercasesAnyScript) {
  EXPECT_EQ(Lowercase("P_ŁÓDŹ ԵՐԵՎԱՆ Ⱥ\xFF"), "p_łódź երեվան ⱥ\xFF");
}

TEST(Text, NormalFormsOfANameAreOneName) {
  EXPECT_EQ(Normalised("cafe\u0301 \u1100\u1161"), "caf\u00e9 \uac00");
  EXPECT_EQ(Normalised("caf\xE9"), "caf\xE9");
}

TEST(Text, SpellsTimes) {
  EXPECT_EQ(IsoDate(19'782), "2024-02-29");
  EXPECT_EQ(IsoDate(3'000'000), "");
  EXPECT_EQ(IsoTimestamp(-950, 1000), "1969-12-31 23:59:59.05");
  EXPECT_EQ(IsoTimestamp(-86'400, 1), "1969-12-31");
}

}  // namespace
}  // namespace neural
