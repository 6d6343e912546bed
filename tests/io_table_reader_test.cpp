#include <gtest/gtest.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "io/csv/table_reader.h"
#include "io/table/cell.h"
#include "io/table/table_source.h"
#include "neural/core/random.h"

namespace neural::io {
namespace {

using TextRows = std::vector<std::vector<std::string>>;

TextRows AllRowsOf(TableReader& reader) {
  TextRows rows;
  while (reader.Next()) rows.emplace_back(reader.cells().begin(), reader.cells().end());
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

TEST(TableReader, FindsTheHeaderBelowATitle) {
  TableReader reader(
      ByteSource::OfBytes("Trees\r\n\r\nkind;height\r\n'=a; 1,5\r\n;\r\n\"b;\"\"\";2"));
  EXPECT_EQ(reader.columns(), (std::vector<std::string>{"kind", "height"}));
  EXPECT_EQ(reader.decimal_mark(), DecimalMark::kComma);
  EXPECT_EQ(AllRowsOf(reader), (TextRows{{"=a", "1,5"}, {"b;\"", "2"}}));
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
  const ColumnFilter all = [](std::string_view) { return true; };
  size_t seen = 0;
  for (std::span<Table> chunks; !(chunks = source->Next(pool, all)).empty();) {
    for (const Table& chunk : chunks) {
      for (size_t row = 0; row < chunk.rows(); ++row, ++seen) {
        ASSERT_EQ(chunk.columns[1].Text(row), notes.at(seen));
        ASSERT_EQ(chunk.lines[row], lines[seen]);
      }
    }
  }
  EXPECT_EQ(seen, notes.size());

  TableReader reader(ByteSource::OfBytes(text));
  for (seen = 0; reader.Next(); ++seen) {
    ASSERT_EQ(reader.cells()[1], notes.at(seen));
    ASSERT_EQ(reader.line(), lines[seen]);
  }
  EXPECT_EQ(seen, notes.size());
}

TEST(TableReader, GivesTheRecordsOfCsvSpectrum) {
  const std::filesystem::path folder = "../shared/data/csv-spectrum";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "needs the outside data in " << folder;
  ThreadPool pool(1);
  for (const auto& entry : std::filesystem::directory_iterator(folder / "csvs")) {
    SCOPED_TRACE(entry.path());
    const auto json =
        OpenTable(ByteSource::Open((folder / "json" / entry.path().stem()).string() + ".json"));
    const Table& records = json->Next(pool, [](std::string_view) { return true; })[0];
    std::vector<std::string> names;
    TextRows expected(records.rows());
    for (const Column& column : records.columns) {
      names.push_back(column.name);
      for (size_t row = 0; row < records.rows(); ++row) expected[row].push_back(column.Text(row));
    }
    TableReader reader(ByteSource::Open(entry.path()));
    EXPECT_EQ(reader.columns(), names);
    EXPECT_EQ(AllRowsOf(reader), expected);
  }
}

}  // namespace
}  // namespace neural::io
