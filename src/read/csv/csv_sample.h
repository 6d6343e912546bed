#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace neural::io {

// One of the first records of a table, cut by a separator that is on trial.
struct SampleRecord {
  std::vector<std::string> cells;
  size_t begin = 0;  // Offsets in the text; the end is after the line end.
  size_t end = 0;
  int64_t lines_before = 0;
  int64_t lines_after = 0;
};

using CsvSample = std::vector<SampleRecord>;

// The first records of `text` that are not empty. It must end with a line end.
CsvSample SampleRecords(std::string_view text, char separator);

// The sample of `text`, less the comments below its first record that is none. Those above it may
// hold the header.
CsvSample WithoutComments(CsvSample sample, std::string_view text, char separator);

// The commonest number of cells; of two as common, the greater.
size_t UsualWidth(const CsvSample& sample);

// A number, an amount, or a list of scores.
bool IsNumericCell(std::string_view cell);

// Where the table begins, below any titles.
struct TableStart {
  size_t record = 0;
  bool is_header = false;
  bool could_be_row = false;  // Its words come again in their columns.
};
TableStart FindTableStart(const CsvSample& sample);

}  // namespace neural::io
