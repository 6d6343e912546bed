#include "read/csv/csv_piece.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "core/csv_cell.h"
#include "kernels/scan_cells.h"
#include "read/csv/quick_number.h"
#include "read/csv/swallowed_rows.h"
#include "read/table/score_list.h"

namespace neural::io {
namespace {

static_assert(kernels::ScannedCells::kHasExponent == Column::kOtherSpelling);

// The dictionaries of very many text columns do not fit in the cache together. So their cells wait
// for some records, and are then added column by column.
constexpr size_t kManyTextColumns = 200;
constexpr size_t kMostWaitingRecords = 64;

class CsvPieceParser {
 public:
  CsvPieceParser(const CsvDialect& dialect, std::span<const ColumnUse> uses, std::string_view text)
      : dialect_(dialect),
        uses_(uses),
        // Where the decimal comma also parts the cells, no number without quotes has decimals.
        decimal_(dialect.decimal_mark == DecimalMark::kPoint
                     ? '.'
                     : (dialect.separator == ',' ? '\0' : ',')),
        tokenizer_(text, dialect.separator),
        plain_cells_(text, dialect.separator) {
    for (size_t i = 0; i < uses.size(); ++i) {
      if (uses[i] == ColumnUse::kText) waiting_columns_.push_back(i);
    }
    if (waiting_columns_.size() < kManyTextColumns) waiting_columns_.clear();
  }

  void Parse(CsvPiece& piece, Table& table) {
    piece = {piece.begin, piece.limit, piece.last_empty_lines, piece.begin};
    while (piece.end < piece.limit) {
      if (*piece.end == '#' && tokenizer_.SkipComment(table.columns.size(), dialect_.header)) {
        ++piece.comments;
      } else if (!IsRowOfMissingValues(piece) &&
                 tokenizer_.SkipRecordWithoutData(dialect_.header)) {
        const int64_t count = IsEmptyRow({piece.end, tokenizer_.position()}) ? 1 : 0;
        piece.empty_rows += count;
        piece.last_empty_rows += count;
      } else {
        piece.wrong_cell_count = PassPlainRecord() ? 0 : ParseRecord(table.columns);
        piece.stop = tokenizer_.stop();
        if (piece.wrong_cell_count != 0 || piece.stop != CsvTokenizer::Stop::kRecordEnd) break;
        if (tokenizer_.lines() > piece.lines + 1 && !piece.swallowing_line &&
            HasSwallowedRows({piece.end, tokenizer_.position()}, dialect_.separator)) {
          piece.swallowing_line = piece.lines;
        }
        table.lines.push_back(piece.lines);
        piece.last_empty_rows = 0;
      }
      piece.end = tokenizer_.position();
      piece.lines = tokenizer_.lines();
      if (waiting_.rows() > kMostWaitingRecords * waiting_columns_.size())
        AddWaiting(table.columns);
    }
    AddPlainRecords(table.columns);
    AddWaiting(table.columns);
    for (Column& column : table.columns) column.Resize(std::min(column.rows(), table.rows()));
  }

 private:
  // pandas writes a lone one in quotes. DuckDB and Polars write an empty line.
  bool IsRowOfMissingValues(const CsvPiece& piece) const {
    const char* record = piece.end;
    if (uses_.size() == 1) {
      // Some programs end each line with \r\r\n.
      const bool is_empty_line =
          *record == '\n' || (*record == '\r' && record != piece.begin && record[-1] == '\n');
      return is_empty_line ? dialect_.keeps_empty_rows && record < piece.last_empty_lines
                           : record[0] == '"' && record[1] == '"' && record[2] < ' ';
    }
    if (!dialect_.keeps_empty_rows || dialect_.separator == ' ') return false;
    size_t cells = 1;
    for (; *record == dialect_.separator || *record == '"'; ++record) {
      cells += *record == '"' ? 0 : 1;
    }
    return cells == uses_.size() && (*record == '\n' || *record == '\r');
  }

  // A line without a separator could be a row only in a table of one column.
  bool IsEmptyRow(std::string_view record) const {
    return record.find_first_not_of(std::string("\" \t\r\n") + dialect_.separator) == record.npos &&
           (uses_.size() == 1 || record.find(dialect_.separator) != record.npos);
  }

  void AddWaiting(std::span<Column> columns) {
    const size_t width = waiting_columns_.size();
    for (size_t i = 0; i < width; ++i) {
      for (size_t cell = i; cell < waiting_.rows(); cell += width) {
        lists_.AddCell(waiting_[cell], columns[waiting_columns_[i]]);
      }
    }
    waiting_.Clear();
  }

  // A plain record has been scanned whole, and has no quotes and a cell for each column. Such
  // records wait, and are added column by column, which leaves little to do for each cell.
  bool PassPlainRecord() {
    if (!waiting_columns_.empty() || !FindScannedCell()) return false;
    const size_t last = next_cell_ + uses_.size() - 1;
    const ptrdiff_t start = tokenizer_.position() - scanned_text_;
    while (next_break_ < scanned_.break_count && scanned_.breaks[next_break_] < start)
      ++next_break_;
    if (last >= scanned_.count || next_break_ == scanned_.break_count ||
        scanned_.breaks[next_break_] != scanned_.ends[last]) {
      return false;
    }
    plain_records_.push_back(static_cast<uint16_t>(std::exchange(next_cell_, last + 1)));
    return tokenizer_.TakeCellEndingAt(scanned_text_ + scanned_.ends[last]);
  }

  void AddPlainRecords(std::span<Column> columns) {
    for (size_t i = 0; i < columns.size() && !plain_records_.empty(); ++i) {
      const ColumnUse use = uses_[i];
      for (std::span<const uint16_t> left = plain_records_;
           use != ColumnUse::kNone && !left.empty();) {
        const size_t cell = left.front() + i;
        if (std::isnan(ScannedNumber(cell, use))) {
          plain_cells_.MoveTo(scanned_text_ + (cell == 0 ? 0 : scanned_.ends[cell - 1] + 1));
          ParseCell(plain_cells_, use, columns[i]);
          left = left.subspan(1);
        } else {
          left = left.subspan(columns[i].AddNumbers(left.size(), [this, left, i, use](size_t row) {
            return std::pair(ScannedNumber(left[row] + i, use), scanned_.decimals[left[row] + i]);
          }));
        }
      }
    }
    plain_records_.clear();
  }

  // Returns the number of cells if that is wrong, else 0.
  size_t ParseRecord(std::span<Column> columns) {
    AddPlainRecords(columns);
    size_t cells = 0;
    do {
      if (uses_[cells] == ColumnUse::kNone) {
        tokenizer_.SkipCell();
        ++cells;
      } else if (const size_t taken = ParseShortDecimals(columns.subspan(cells), &uses_[cells])) {
        cells += taken;
      } else {
        ParseCell(tokenizer_, uses_[cells], columns[cells]);
        ++cells;
      }
    } while (cells < columns.size() && tokenizer_.stop() == CsvTokenizer::Stop::kSeparator);
    bool wrong = cells < columns.size();
    for (; tokenizer_.stop() == CsvTokenizer::Stop::kSeparator; ++cells) {
      wrong = !tokenizer_.NextCell().empty() || wrong;
    }
    return wrong ? cells : 0;
  }

  // Makes `next_cell_` the scanned cell that begins at the tokenizer's place, skipping those that
  // were read as text. False if the scan ends before it.
  bool FindScannedCell() {
    const char* const position = tokenizer_.position();
    while (next_cell_ < scanned_.count && scanned_text_ + scanned_.ends[next_cell_] < position) {
      ++next_cell_;
    }
    return next_cell_ < scanned_.count;
  }

  // False if the cell is too long to scan.
  bool ScanFromNextCell() {
    scanned_text_ = tokenizer_.position();
    next_cell_ = next_break_ = 0;
    kernels::ScanCells({scanned_text_, tokenizer_.end()}, dialect_.separator,
                       decimal_ == '\0' ? dialect_.separator : decimal_, scanned_);
    return scanned_.count > 0;
  }

  // NaN unless the cell is a short decimal. Where the text is wanted only a whole number will do,
  // which has one spelling.
  double ScannedNumber(size_t cell, ColumnUse use) const {
    const double number = scanned_.numbers[cell];
    if (use == ColumnUse::kValues) return number;
    const bool is_whole = scanned_.decimals[cell] == 0 && !std::signbit(number);
    return use == ColumnUse::kText && is_whole && waiting_columns_.empty() ? number : kNoNumber;
  }

  // Takes cells for as long as they are short decimals, and returns how many.
  size_t ParseShortDecimals(std::span<Column> columns, const ColumnUse* uses) {
    if (dialect_.separator == ' ' || !(FindScannedCell() || ScanFromNextCell())) return 0;
    const size_t first = next_cell_;
    const size_t most = std::min(columns.size(), scanned_.count - first);
    const char* const text = scanned_text_;
    const char separator = dialect_.separator;
    size_t taken = 0;
    while (taken < most) {
      const size_t cell = first + taken;
      const double number = ScannedNumber(cell, uses[taken]);
      if (std::isnan(number)) break;
      columns[taken++].AddNumber(number, scanned_.decimals[cell]);
      if (text[scanned_.ends[cell]] != separator) break;
    }
    if (taken > 0) tokenizer_.TakeCellEndingAt(text + scanned_.ends[first + taken - 1]);
    next_cell_ += taken;
    return taken;
  }

  void ParseCell(CsvTokenizer& cells, ColumnUse use, Column& column) {
    if (use == ColumnUse::kText) {
      const std::string_view text = WithoutFormulaGuard(cells.NextCell());
      return waiting_columns_.empty() ? lists_.AddCell(text, column) : waiting_.Add(text);
    }
    const auto [value, after, decimals] = ParseQuickNumber(cells.position(), cells.end(), decimal_);
    if (after != nullptr && cells.TakeCellEndingAt(after)) [[likely]] {
      column.AddNumber(value, decimals);
    } else {
      ParseOtherCell(cells.NextCell(), column);
    }
  }

  // Kept out of the loop over plain numbers, which it would slow.
  [[gnu::noinline]] void ParseOtherCell(std::string_view cell, Column& column) {
    const char* end = cell.data() + cell.size();
    const char decimal = dialect_.decimal_mark == DecimalMark::kPoint ? '.' : ',';
    // Numbers that are quoted or padded would otherwise each become a word.
    const ParsedNumber number =
        cell.size() > 2 ? ParseQuickNumber(cell.data(), end, decimal) : ParsedNumber{};
    if (number.after != nullptr && number.after == end) {
      column.AddNumber(number.value, number.decimals);
    } else {
      lists_.AddCell(WithoutFormulaGuard(cell), column);
    }
  }

  const CsvDialect& dialect_;
  std::span<const ColumnUse> uses_;
  char decimal_;  // In a cell without quotes.
  CsvTokenizer tokenizer_;
  CsvTokenizer plain_cells_;  // Goes back for those that are no short decimals.
  ScoreListParser lists_;
  std::vector<size_t> waiting_columns_;
  TextColumn waiting_;  // Their cells, record by record.
  const char* scanned_text_ = nullptr;
  size_t next_cell_ = 0;
  size_t next_break_ = 0;
  std::vector<uint16_t> plain_records_;  // The first scanned cell of each.
  kernels::ScannedCells scanned_;
};

}  // namespace

void ParseCsvPiece(const CsvDialect& dialect, std::span<const ColumnUse> uses,
                   const char* block_end, CsvPiece& piece, Table& table) {
  CsvPieceParser(dialect, uses, {piece.begin, block_end}).Parse(piece, table);
}

}  // namespace neural::io
