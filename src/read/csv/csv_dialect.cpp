#include "read/csv/csv_dialect.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <span>

#include "core/csv_cell.h"
#include "core/text.h"
#include "neural/core/error.h"
#include "read/bytes/encoding.h"
#include "read/bytes/input_limits.h"
#include "read/csv/csv_sample.h"
#include "read/csv/line_blocks.h"
#include "read/table/column_names.h"
#include "read/table/unreadable.h"

namespace neural::io {
namespace {

// A separator that no text holds, for a table of one column.
constexpr char kNoSeparator = '\x1F';

// The first whole lines: enough of them to judge by, unless they are very long.
std::string PeekLines(ByteSource& text) {
  for (size_t bytes = size_t{128} << 10U;; bytes *= 4) {
    const std::string_view start = text.Peek(bytes);
    if (start.size() < bytes) return std::string(start) + '\n';
    const std::string_view whole = WholeLines(start);
    const auto lines = std::max(std::ranges::count(whole, '\n'), std::ranges::count(whole, '\r'));
    if (lines < 20 && bytes <= kLongestRow) continue;
    if (whole.empty()) FailLongRow(text.name(), 1);
    return std::string(whole);
  }
}

// Rates a separator: one point for each record of the usual width, and up to another for the share
// of its cells that are numbers. The second part prefers "1;0,91" cut at the semicolon to the same
// cut at the comma.
double SeparatorFitness(const CsvSample& sample) {
  const size_t width = UsualWidth(sample);
  double fitness = 0;
  for (const SampleRecord& record : sample) {
    if (width < 2 || record.cells.size() != width) continue;
    size_t numeric = 0;
    size_t all = 1;
    for (const std::string& cell : record.cells) {
      numeric += IsNumericCell(cell) ? cell.size() : 0;
      all += cell.size();
    }
    fitness += 1 + static_cast<double>(numeric) / static_cast<double>(all);
  }
  return fitness;
}

// Spaces also occur inside names and lists, so they count as the separator only between numbers or
// known column names.
bool IsSeparatedBySpaces(const CsvSample& sample) {
  const size_t width = UsualWidth(sample);
  if (width < 2) return false;
  const auto is_fraction = [](const std::string& cell) {
    return DecimalMarkOf(cell) != DecimalMark::kUnknown;
  };
  const auto is_number = [](const std::string& cell) { return ParseNumber(cell).has_value(); };
  const auto is_name = [](const std::string& cell) { return NameHints::Of(cell).any(); };
  const std::vector<std::string>& first = sample.front().cells;
  const std::vector<std::string>& last = sample.back().cells;
  if (std::ranges::any_of(last, [](const std::string& cell) { return cell.ends_with(']'); })) {
    return false;
  }
  return std::ranges::any_of(last, is_fraction) || std::ranges::all_of(last, is_number) ||
         (first.size() == width && std::ranges::count_if(first, is_name) > 1);
}

// A lone column of scores with decimal commas looks like two columns under a header of one.
bool IsOneColumnOfCommaDecimals(const CsvSample& sample) {
  const SampleRecord& first = sample.front();
  return first.cells.size() == 1 && NameHints::Of(first.cells[0]).score &&
         std::ranges::all_of(std::span(sample).subspan(1), [](const SampleRecord& record) {
           return record.cells.size() <= 2 &&
                  ParseNumber(fmt::format("{}", fmt::join(record.cells, ",")));
         });
}

char FindSeparator(std::string_view lines) {
  char best = kNoSeparator;
  double best_fitness = 0;
  for (const char separator : {'\t', ';', '|', ','}) {
    if (lines.find(separator) == std::string_view::npos) continue;
    const CsvSample sample = SampleRecords(lines, separator);
    const double fitness = SeparatorFitness(sample);
    if (fitness <= best_fitness || (separator == ',' && IsOneColumnOfCommaDecimals(sample)))
      continue;
    best = separator;
    best_fitness = fitness;
  }
  if (best != kNoSeparator) return best;
  if (IsSeparatedBySpaces(SampleRecords(lines, ' '))) return ' ';
  // Rows may be shorter than their header. Reading them will report that, with the line.
  const CsvSample sample = SampleRecords(lines, ',');
  const auto is_name = [](const std::string& cell) { return NameHints::Of(cell).any(); };
  return !sample.empty() && std::ranges::count_if(sample[0].cells, is_name) > 1 ? ','
                                                                                : kNoSeparator;
}

DecimalMark LikelierDecimalMark(std::span<const SampleRecord> rows) {
  int64_t lead_of_commas = 0;
  for (const SampleRecord& row : rows) {
    for (const std::string& cell : row.cells) {
      const DecimalMark mark = DecimalMarkOf(cell);
      if (mark != DecimalMark::kUnknown) lead_of_commas += mark == DecimalMark::kComma ? 1 : -1;
    }
  }
  return lead_of_commas > 0 ? DecimalMark::kComma : DecimalMark::kPoint;
}

bool IsColumnEmpty(std::span<const SampleRecord> rows, size_t column) {
  return std::ranges::all_of(rows, [column](const SampleRecord& row) {
    return column >= row.cells.size() || row.cells[column].empty();
  });
}

// R writes a name before each row, and none above them.
bool HasRowNames(std::span<const SampleRecord> rows, size_t names) {
  std::set<std::string_view> seen;
  return rows.size() > 2 && !IsColumnEmpty(rows, names) &&
         std::ranges::all_of(rows, [&](const SampleRecord& row) {
           return row.cells.size() == names + 1 && seen.insert(row.cells[0]).second;
         });
}

std::vector<std::string> NamesFromHeader(const SampleRecord& header,
                                         std::span<const SampleRecord> rows) {
  std::vector<std::string> names;
  names.reserve(header.cells.size());
  for (const std::string& cell : header.cells) names.emplace_back(WithoutFormulaGuard(cell));
  // numpy.savetxt writes its header as a comment.
  if (names[0].starts_with("# ")) names[0].erase(0, 2);
  if (names[0] == "#" && !rows.empty() && rows[0].cells.size() + 1 == names.size()) {
    names.erase(names.begin());
  }
  while (names.size() > 1 && names.back().empty() && IsColumnEmpty(rows, names.size() - 1)) {
    names.pop_back();
  }
  if (HasRowNames(rows, names.size())) names.emplace(names.begin());
  return names;
}

std::vector<std::string> NamesByPosition(const CsvSample& sample,
                                         std::span<const SampleRecord> rows) {
  size_t width = UsualWidth(sample);
  while (width > 1 && IsColumnEmpty(rows, width - 1)) --width;
  std::vector<std::string> names(width);
  for (size_t i = 0; i < width; ++i) names[i] = std::to_string(i + 1);
  return names;
}

// No line is left out in silence, nor one taken for what it may not be.
void NoteTableStart(const CsvSample& sample, TableStart start, std::string_view source,
                    const Progress& progress) {
  const int64_t line = sample[start.record].lines_before + 1;
  if (start.record > 0) {
    progress.Note(
        fmt::format("{}: the table begins in line {}; what is above it is skipped.", source, line));
  }
  if (!start.could_be_row) return;
  progress.Note(
      fmt::format("{}: line {} is read as {}. If it is {}.", source, line,
                  start.is_header ? "the header, though its words come again below"
                                  : "a row, since its word comes again below",
                  start.is_header ? "a row, give --no-header" : "the header, give --header"));
}

}  // namespace

CsvDialect ReadCsvDialect(ByteSource& text, const SourceOptions& options) {
  const std::string lines = PeekLines(text);
  CsvDialect dialect;
  dialect.separator = options.separator ? *options.separator : FindSeparator(lines);
  const CsvSample sample =
      WithoutComments(SampleRecords(lines, dialect.separator), lines, dialect.separator);
  if (sample.empty()) {
    if (lines.find('"') != std::string::npos) FailOpenQuote(text.name(), 1);
    throw Error(fmt::format("{} is empty, or begins with nothing but empty rows.", text.name()));
  }
  if (sample.back().cells.size() > kMostColumns) {
    throw Error(fmt::format("{}, line {}: over {} columns, which is the limit.", text.name(),
                            sample.back().lines_before + 1, WithCommas(kMostColumns)));
  }

  const TableStart found = options.has_header == false ? TableStart{} : FindTableStart(sample);
  const size_t start = found.record;
  const bool is_header = options.has_header.value_or(found.is_header);
  if (!options.has_header) NoteTableStart(sample, found, text.name(), options.progress);
  const SampleRecord& first = sample[start];
  const std::span<const SampleRecord> rows = std::span(sample).subspan(start + (is_header ? 1 : 0));
  dialect.decimal_mark = options.decimal_mark == DecimalMark::kUnknown ? LikelierDecimalMark(rows)
                                                                       : options.decimal_mark;
  dialect.columns = is_header ? NamesFromHeader(first, rows) : NamesByPosition(sample, rows);
  dialect.first_line = (is_header ? first.lines_after : first.lines_before) + 1;
  dialect.has_header = is_header;
  dialect.keeps_empty_rows =
      options.keeps_empty_rows || (options.keeps_empty_pairs && dialect.columns.size() == 2);
  for (const std::string& name : dialect.columns) {
    if (!IsUtf8(name))
      FailNotUtf8(fmt::format("{}, line {}", text.name(), first.lines_before + 1), name);
  }
  if (is_header && !found.could_be_row) {
    dialect.header = lines.substr(first.begin, first.end - first.begin);
    dialect.header.erase(dialect.header.find_last_not_of("\r\n") + 1);
  }
  std::string taken;
  text.Append(is_header ? first.end : first.begin, taken);
  return dialect;
}

}  // namespace neural::io
