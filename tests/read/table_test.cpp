#include <gtest/gtest.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "neural/core/random.h"
#include "read/files/open_table.h"
#include "read/table/cell.h"

namespace neural::io {
namespace {

using TextRows = std::vector<std::vector<std::string>>;

ColumnUse AllValues(std::string_view /*name*/, size_t /*position*/) { return ColumnUse::kValues; }

// The names of the columns, and then each row.
TextRows TextsOf(ByteSource bytes, ColumnUse use = ColumnUse::kText) {
  ThreadPool pool(2);
  const auto source = OpenTable(std::move(bytes));
  const ColumnChoice choice = [use](std::string_view, size_t) { return use; };
  TextRows rows;
  for (std::span<Table> tables; !(tables = source->Next(pool, choice)).empty();) {
    for (const Table& table : tables) {
      if (rows.empty()) rows.push_back(table.Names());
      for (size_t row = 0; row < table.rows(); ++row) {
        rows.emplace_back();
        for (const Column& column : table.columns) rows.back().push_back(column.Text(row));
      }
    }
  }
  return rows;
}

TEST(Cell, ReadsNumbersAsPeopleWriteThem) {
  const std::map<std::string, double> numbers = {
      {"+1", 1},       {"5e-1", 0.5},    {"0,91", 0.91},      {"57%", 0.57},       {"1e1 %", 0.1},
      {"1,234", 1234}, {"1.234", 1.234}, {"1,234.5", 1234.5}, {"1.234,5", 1234.5}, {"\u22122", -2}};
  for (const auto& [text, number] : numbers) EXPECT_EQ(ParseNumber(text), number) << text;
  for (const char* text : {"", "nan", "1,2,3", "1.2.3", "%", "+-1", "5 kg", "0x10"}) {
    EXPECT_EQ(ParseNumber(text), std::nullopt) << text;
  }
}

TEST(Cell, LetsTheFileSettleThousands) {
  EXPECT_EQ(ParseNumber("1,234", DecimalMark::kComma), 1.234);
  EXPECT_EQ(ParseNumber("1.234", DecimalMark::kComma), 1234);
  EXPECT_EQ(ParseNumber("1,234", DecimalMark::kUnknown), std::nullopt);
  EXPECT_EQ(ParseNumber("0,234", DecimalMark::kUnknown), 0.234);
}

TEST(Cell, GivesOneNameToOneClass) {
  for (const char* one : {"1", "1.0", "+1", "1.000e+00"}) EXPECT_EQ(CanonicalLabel(one), "1");
  for (const char* kept : {"007", "None", "50%", "1,0", "9007199254740993"}) {
    EXPECT_EQ(CanonicalLabel(kept), kept);
  }
  EXPECT_EQ(LabelKey("TRUE"), LabelKey("true"));
  EXPECT_NE(LabelKey("Cat"), LabelKey("cat"));
}

TEST(Cell, ReadsAmountsWithACurrencySign) {
  const std::map<std::string, double> amounts = {
      {"$12,400", 12400}, {"-$5", -5}, {"($1,200.50)", -1200.5}, {"US$ 3", 3},
      {"12,50 €", 12.5},  {"£-7", -7}, {"€ 1.234,5", 1234.5}};
  for (const auto& [text, number] : amounts)
    EXPECT_EQ(ParseAmount(text, DecimalMark::kPoint), number) << text;
  for (const char* text : {"$", "$$", "5$5", "$5 or so", "ABC$5"})
    EXPECT_EQ(ParseAmount(text, DecimalMark::kPoint), std::nullopt) << text;
}

TEST(CsvTable, FindsTheHeaderBelowATitle) {
  EXPECT_EQ(
      TextsOf(ByteSource::OfBytes("Trees\r\n\r\nkind;height\r\n'=a; 1,5\r\n;\r\n\"b;\"\"\";2")),
      (TextRows{{"kind", "height"}, {"=a", "1,5"}, {"b;\"", "2"}}));
}

TEST(CsvTable, TakesABackslashForAGuardOnlyWhereTheRecordNeedsIt) {
  const std::string text = R"(text,score
"say \"hi\", ok",0.1
"C:\dir\",0.2
"5\"",0.3
"{""a"": ""x\""y""}",0.4
"a \", b",0.5
)";
  EXPECT_EQ(TextsOf(ByteSource::OfBytes(text)), (TextRows{{"text", "score"},
                                                          {R"(say "hi", ok)", "0.1"},
                                                          {R"(C:\dir\)", "0.2"},
                                                          {R"(5")", "0.3"},
                                                          {R"({"a": "x\"y"})", "0.4"},
                                                          {R"(a ", b)", "0.5"}}));
}

// The quick ways to read a number against strtod, and its spelling back again.
TEST(CsvTable, ReadsNumbersExactlyAndKnowsTheirSpelling) {
  Random random(2);
  TextRows expected = {{"a", "b"}};
  std::string text = "a,b\n";
  for (int row = 0; row < 5000; ++row) {
    std::string cell = (random.Below(2) == 0 ? "-" : "") +
                       std::to_string(1 + random.Below(uint64_t{1} << random.Below(30)));
    for (size_t left = random.Below(7), i = 0; i < left; ++i)
      cell += (i == 0 ? "." : "") + std::to_string(random.Below(10));
    expected.push_back({cell, "0.5"});
    text += cell + ",0.5\n";
  }
  EXPECT_EQ(TextsOf(ByteSource::OfBytes(text), ColumnUse::kValues), expected);
  ThreadPool pool(1);
  const auto source = OpenTable(ByteSource::OfBytes(text));
  const Column& column = source->Next(pool, AllValues)[0].columns[0];
  for (size_t row = 0; row < column.rows(); ++row)
    ASSERT_EQ(column.numbers()[row], std::stod(expected[row + 1][0]));
}

// Megabytes of quoted cells that look like rows, so that blocks and pieces are cut inside them.
TEST(CsvTable, StaysRightWithQuotedLineEndsOnSeveralThreads) {
  Random random(1);
  std::string text = "id,note\n";
  std::vector<std::string> notes;
  std::vector<int64_t> lines = {2};
  while (text.size() < 4'500'000) {
    const auto inner_lines = static_cast<int64_t>(random.Below(60));
    std::string& note = notes.emplace_back("x");
    for (int64_t i = 0; i < inner_lines; ++i) note += "\n7,looks like a row of its own";
    text += std::to_string(notes.size()) + ",\"" + note + "\"\r\n";
    lines.push_back(lines.back() + inner_lines + 1);
  }

  ThreadPool pool(3);
  const auto source = OpenTable(ByteSource::OfBytes(text));
  size_t seen = 0;
  for (std::span<Table> chunks; !(chunks = source->Next(pool, AllValues)).empty();) {
    for (const Table& chunk : chunks) {
      for (size_t row = 0; row < chunk.rows(); ++row, ++seen) {
        ASSERT_EQ(chunk.columns[1].Text(row), notes.at(seen));
        ASSERT_EQ(chunk.lines[row], lines[seen]);
      }
    }
  }
  EXPECT_EQ(seen, notes.size());
}

TEST(CsvTable, GivesTheRecordsOfCsvSpectrum) {
  const std::filesystem::path folder = "../shared/data/csv-spectrum";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "needs the outside data in " << folder;
  for (const auto& entry : std::filesystem::directory_iterator(folder / "csvs")) {
    SCOPED_TRACE(entry.path());
    const std::string json = (folder / "json" / entry.path().stem()).string() + ".json";
    EXPECT_EQ(TextsOf(ByteSource::Open(entry.path())), TextsOf(ByteSource::Open(json)));
  }
}

}  // namespace
}  // namespace neural::io
