// Files of several blocks, whose next one is parsed while the caller has the one before.

#include <gtest/gtest.h>

#include <array>
#include <string>
#include <vector>

#include "neural/core/random.h"
#include "read/files/open_table.h"
#include "support/error_message.h"

namespace neural::io {
namespace {

struct WrittenRows {
  std::string text = "id,unused,score,note\n";
  std::vector<std::array<std::string, 3>> cells;  // Without the unused one.
  std::vector<int64_t> lines;
  int64_t next_line = 2;
};

// Most records are plain. The others have quotes, line ends in them, or a line to skip before them.
WrittenRows RandomRows(size_t bytes) {
  Random random(1);
  WrittenRows rows;
  while (rows.text.size() < bytes) {
    if (random.Below(50) == 0) {
      rows.text +=
          std::array{"\n", ",,,\n", "# a comment\n", "id,unused,score,note\n"}[random.Below(4)];
      ++rows.next_line;
    }
    const std::string id = std::array{"", "", "", "0", "a", "-"}[random.Below(6)] +
                           std::to_string(rows.lines.size() + 1);
    const std::string score =
        std::array{"0.25", "-3", "", "0.125000000000000", "NA"}[random.Below(5)];
    const uint64_t kind = random.Below(20);
    const std::string note = kind == 0 ? "a\n1,2,3,4\nb" : (kind == 1 ? "1,2" : "7");
    rows.text += id + ',';
    rows.text.append(random.Below(600), 'x');
    rows.text += ',' + score + ',';
    rows.text += kind < 3 ? '"' + note + '"' : (kind == 3 ? ' ' + note : note);
    rows.text += random.Below(3) == 0 ? "\r\n" : "\n";
    rows.cells.push_back({id, score, note});
    rows.lines.push_back(rows.next_line);
    rows.next_line += kind == 0 ? 3 : 1;
  }
  return rows;
}

ColumnUse UseOf(std::string_view name, size_t /*position*/) {
  if (name == "unused") return ColumnUse::kNone;
  return name == "id" ? ColumnUse::kText : ColumnUse::kValues;
}

// Counts the rows in `done` as it checks them.
void ExpectRows(const WrittenRows& rows, size_t threads, size_t& done) {
  ThreadPool pool(threads);
  const auto source = OpenTable(ByteSource::OfBytes(rows.text));
  for (std::span<Table> tables; !(tables = source->Next(pool, UseOf)).empty();) {
    for (const Table& table : tables) {
      for (size_t row = 0; row < table.rows(); ++row, ++done) {
        const std::vector<Column>& columns = table.columns;
        ASSERT_EQ((std::array{columns[0].Text(row), columns[2].Text(row), columns[3].Text(row)}),
                  rows.cells.at(done));
        ASSERT_EQ(table.lines[row], rows.lines[done]);
      }
    }
  }
}

TEST(CsvBlocks, GiveEachRowWithItsLineOnAnyNumberOfThreads) {
  const WrittenRows rows = RandomRows(13'000'000);
  for (const size_t threads : {1, 2, 5}) {
    size_t done = 0;
    ExpectRows(rows, threads, done);
    EXPECT_EQ(done, rows.cells.size());
  }
}

TEST(CsvBlocks, RefuseALaterRowOnlyAfterTheBlocksBeforeIt) {
  WrittenRows rows = RandomRows(4'300'000);
  rows.text += "1,2\n3,4\n";  // Together they have as many cells as a row.
  size_t done = 0;
  const std::string cause = "line " + std::to_string(rows.next_line) + ": the row has 2 cells";
  EXPECT_TRUE(testing::FailsSaying(cause, [&] { ExpectRows(rows, 2, done); }));
  EXPECT_GT(done, rows.cells.size() / 2);
}

TEST(CsvBlocks, KeepTheSpellingOfAColumnThatBecomesText) {
  std::string text = "a,b\n";
  while (text.size() < 4'300'000) text += "1.5e-03," + std::string(200, 'x') + '\n';
  ThreadPool pool(2);
  const auto source = OpenTable(ByteSource::OfBytes(text));
  source->Next(pool, [](std::string_view, size_t) { return ColumnUse::kValues; });
  const auto tables = source->Next(pool, [](std::string_view, size_t) { return ColumnUse::kText; });
  EXPECT_EQ(tables.front().columns[0].Text(0), "1.5e-03");
}

}  // namespace
}  // namespace neural::io
