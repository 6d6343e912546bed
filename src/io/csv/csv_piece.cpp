#include "io/csv/csv_piece.h"

#include <algorithm>

#include "core/csv_cell.h"
#include "io/csv/quick_number.h"
#include "io/csv/short_decimal.h"
#include "io/table/score_list.h"

namespace neural::io {
namespace {

class CsvPieceParser {
 public:
  CsvPieceParser(const CsvDialect& dialect, std::span<const ColumnUse> uses, std::string_view text)
      : dialect_(dialect),
        uses_(uses),
        // Where the decimal comma also parts the cells, no number without quotes has decimals.
        decimal_(dialect.decimal_mark == DecimalMark::kPoint
                     ? '.'
                     : (dialect.separator == ',' ? '\0' : ',')),
        tokenizer_(text, dialect.separator) {}

  void Parse(CsvPiece& piece, Table& table) {
    piece = {piece.begin, piece.limit, piece.begin};
    while (piece.end < piece.limit) {
      if (*piece.end == '#' && tokenizer_.SkipComment(table.columns.size(), dialect_.header)) {
        ++piece.comments;
      } else if (!tokenizer_.SkipRecordWithoutData(dialect_.header)) {
        piece.wrong_cell_count = ParseRecord(table.columns);
        piece.stop = tokenizer_.stop();
        if (piece.wrong_cell_count != 0 || piece.stop != CsvTokenizer::Stop::kRecordEnd) break;
        table.lines.push_back(piece.lines);
      }
      piece.end = tokenizer_.position();
      piece.lines = tokenizer_.lines();
    }
    piece.has_other_encoding = tokenizer_.met_other_encoding();
    for (Column& column : table.columns) column.Resize(std::min(column.rows(), table.rows()));
  }

 private:
  // Returns the number of cells if that is wrong, else 0.
  size_t ParseRecord(std::span<Column> columns) {
    size_t cells = 0;
    do {
      if (uses_[cells] == ColumnUse::kNone) {
        tokenizer_.SkipCell();
        ++cells;
      } else if (uses_[cells] == ColumnUse::kText) {
        lists_.AddCell(WithoutFormulaGuard(tokenizer_.NextCell()), columns[cells]);
        ++cells;
      } else if (const size_t taken = ParseShortDecimals(columns.subspan(cells), &uses_[cells])) {
        cells += taken;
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

  // Takes cells for as long as they are short decimals, and returns how many. It stands alone so
  // that its place in the text stays in a register.
  [[gnu::noinline]] size_t ParseShortDecimals(std::span<Column> columns, const ColumnUse* uses) {
    const char separator = dialect_.separator;
    const char decimal = decimal_;
    const char* const end = tokenizer_.end();
    const char* next = tokenizer_.position();
    size_t taken = 0;
    while (separator != ' ' && uses[taken] == ColumnUse::kValues &&
           end - next >= short_decimal::kReach) {
      const auto [value, after, decimals] = short_decimal::Parse(next, decimal);
      if (after == nullptr) break;
      if (*after != separator || taken + 1 == columns.size()) {
        if (!tokenizer_.TakeCellEndingAt(after)) break;
        columns[taken].AddNumber(value, decimals);
        return taken + 1;
      }
      columns[taken++].AddNumber(value, decimals);
      next = after + 1;
    }
    if (taken > 0) tokenizer_.TakeCellEndingAt(next - 1);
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
};

}  // namespace

void ParseCsvPiece(const CsvDialect& dialect, std::span<const ColumnUse> uses,
                   const char* block_end, CsvPiece& piece, Table& table) {
  CsvPieceParser(dialect, uses, {piece.begin, block_end}).Parse(piece, table);
}

}  // namespace neural::io
