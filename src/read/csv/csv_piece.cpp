#include "read/csv/csv_piece.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "core/csv_cell.h"
#include "kernels/scan_cells.h"
#include "read/csv/quick_number.h"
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
        tokenizer_(text, dialect.separator) {
    for (size_t i = 0; i < uses.size(); ++i) {
      if (uses[i] == ColumnUse::kText) waiting_columns_.push_back(i);
    }
    if (waiting_columns_.size() < kManyTextColumns) waiting_columns_.clear();
  }

  void Parse(CsvPiece& piece, Table& table) {
    piece = {piece.begin, piece.limit, piece.begin};
    while (piece.end < piece.limit) {
      if (*piece.end == '#' && tokenizer_.SkipComment(table.columns.size(), dialect_.header)) {
        ++piece.comments;
      } else if (!IsRowOfMissingValues(piece.end) &&
                 tokenizer_.SkipRecordWithoutData(dialect_.header)) {
        const int64_t count = IsEmptyRow({piece.end, tokenizer_.position()}) ? 1 : 0;
        piece.empty_rows += count;
        piece.last_empty_rows += count;
      } else {
        piece.wrong_cell_count = ParseRecord(table.columns);
        piece.stop = tokenizer_.stop();
        if (piece.wrong_cell_count != 0 || piece.stop != CsvTokenizer::Stop::kRecordEnd) break;
        table.lines.push_back(piece.lines);
        piece.last_empty_rows = 0;
      }
      piece.end = tokenizer_.position();
      piece.lines = tokenizer_.lines();
      if (waiting_.rows() > kMostWaitingRecords * waiting_columns_.size())
        AddWaiting(table.columns);
    }
    AddWaiting(table.columns);
    for (Column& column : table.columns) column.Resize(std::min(column.rows(), table.rows()));
  }

 private:
  // pandas writes a lone one in quotes, so that it is no empty line.
  bool IsRowOfMissingValues(const char* record) const {
    if (uses_.size() == 1) return record[0] == '"' && record[1] == '"' && record[2] < ' ';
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

  // Returns the number of cells if that is wrong, else 0.
  size_t ParseRecord(std::span<Column> columns) {
    size_t cells = 0;
    do {
      if (uses_[cells] == ColumnUse::kNone) {
        tokenizer_.SkipCell();
        ++cells;
      } else if (const size_t taken = ParseShortDecimals(columns.subspan(cells), &uses_[cells])) {
        cells += taken;
      } else if (uses_[cells] == ColumnUse::kText) {
        const std::string_view text = WithoutFormulaGuard(tokenizer_.NextCell());
        waiting_columns_.empty() ? lists_.AddCell(text, columns[cells]) : waiting_.Add(text);
        ++cells;
      } else {
        ParseCell(columns[cells++]);
      }
    } while (cells < columns.size() && tokenizer_.stop() == CsvTokenizer::Stop::kSeparator);
    bool wrong = cells < columns.size();
    for (; tokenizer_.stop() == CsvTokenizer::Stop::kSeparator; ++cells) {
      wrong = !tokenizer_.NextCell().empty() || wrong;
    }
    return wrong ? cells : 0;
  }

  // Makes `next_cell_` the scanned cell that begins at the tokenizer's place, passing over those
  // that were read as text. False if the cell is too long to scan.
  bool FindScannedCell() {
    const char* const position = tokenizer_.position();
    while (next_cell_ < scanned_.count && scanned_text_ + scanned_.ends[next_cell_] < position) {
      ++next_cell_;
    }
    if (next_cell_ < scanned_.count) return true;
    scanned_text_ = position;
    next_cell_ = 0;
    kernels::ScanCells({position, tokenizer_.end()}, dialect_.separator,
                       decimal_ == '\0' ? dialect_.separator : decimal_, scanned_);
    return scanned_.count > 0;
  }

  // Takes cells for as long as they are short decimals, and returns how many. Where the text is
  // wanted it takes only whole numbers, which have one spelling.
  size_t ParseShortDecimals(std::span<Column> columns, const ColumnUse* uses) {
    if (dialect_.separator == ' ' || !FindScannedCell()) return 0;
    const size_t first = next_cell_;
    const size_t most = std::min(columns.size(), scanned_.count - first);
    const char* const text = scanned_text_;
    const char separator = dialect_.separator;
    size_t taken = 0;
    while (taken < most) {
      const double number = scanned_.numbers[first + taken];
      const uint8_t decimals = scanned_.decimals[first + taken];
      if (std::isnan(number)) break;
      if (uses[taken] != ColumnUse::kValues &&
          (uses[taken] == ColumnUse::kNone || !waiting_columns_.empty() || decimals != 0 ||
           std::signbit(number))) {
        break;
      }
      columns[taken++].AddNumber(number, decimals);
      if (text[scanned_.ends[first + taken - 1]] != separator) break;
    }
    if (taken > 0) tokenizer_.TakeCellEndingAt(text + scanned_.ends[first + taken - 1]);
    next_cell_ += taken;
    return taken;
  }

  void ParseCell(Column& column) {
    const auto [value, after, decimals] =
        ParseQuickNumber(tokenizer_.position(), tokenizer_.end(), decimal_);
    if (after != nullptr && tokenizer_.TakeCellEndingAt(after)) [[likely]] {
      column.AddNumber(value, decimals);
    } else {
      ParseOtherCell(column);
    }
  }

  // Kept out of the loop over plain numbers, which it would slow.
  [[gnu::noinline]] void ParseOtherCell(Column& column) {
    const std::string_view cell = tokenizer_.NextCell();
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
  ScoreListParser lists_;
  std::vector<size_t> waiting_columns_;
  TextColumn waiting_;  // Their cells, record by record.
  const char* scanned_text_ = nullptr;
  size_t next_cell_ = 0;
  kernels::ScannedCells scanned_;
};

}  // namespace

void ParseCsvPiece(const CsvDialect& dialect, std::span<const ColumnUse> uses,
                   const char* block_end, CsvPiece& piece, Table& table) {
  CsvPieceParser(dialect, uses, {piece.begin, block_end}).Parse(piece, table);
}

}  // namespace neural::io
