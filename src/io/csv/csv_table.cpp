#include <algorithm>
#include <utility>
#include <vector>

#include "core/csv_cell.h"
#include "io/bytes/input_limits.h"
#include "io/csv/csv_dialect.h"
#include "io/csv/csv_tokenizer.h"
#include "io/csv/line_blocks.h"
#include "io/csv/quick_number.h"
#include "io/csv/short_decimal.h"
#include "io/table/score_list.h"
#include "io/table/table_source.h"

namespace neural::io {
namespace {

// The records that begin in one stretch of a block. Lines are counted from its start.
struct CsvPiece {
  const char* begin = nullptr;
  const char* limit = nullptr;

  const char* end =
      nullptr;        // After the last whole record. A quoted cell may take it past `limit`.
  int64_t lines = 0;  // Up to `end`.
  // What is wrong with the record at `end`, if anything.
  CsvTokenizer::Stop stop = CsvTokenizer::Stop::kRecordEnd;
  size_t wrong_cell_count = 0;
};

class CsvPieceParser {
 public:
  CsvPieceParser(const CsvDialect& dialect, std::span<const uint8_t> wanted, std::string_view text)
      : dialect_(dialect),
        wanted_(wanted),
        decimal_(dialect.decimal_mark == DecimalMark::kComma && dialect.separator != ',' ? ','
                                                                                         : '.'),
        tokenizer_(text, dialect.separator) {}

  void Parse(CsvPiece& piece, Table& table) {
    piece = {piece.begin, piece.limit, piece.begin};
    while (piece.end < piece.limit) {
      if (!tokenizer_.SkipRecordWithoutData(dialect_.header)) {
        piece.wrong_cell_count = ParseRecord(table.columns);
        piece.stop = tokenizer_.stop();
        if (piece.wrong_cell_count != 0 || piece.stop != CsvTokenizer::Stop::kRecordEnd) break;
        table.lines.push_back(piece.lines);
      }
      piece.end = tokenizer_.position();
      piece.lines = tokenizer_.lines();
    }
    for (Column& column : table.columns) column.Resize(std::min(column.rows(), table.rows()));
  }

 private:
  // Returns the number of cells if that is wrong, else 0.
  size_t ParseRecord(std::span<Column> columns) {
    size_t cells = 0;
    do {
      if (wanted_[cells] == 0) {
        tokenizer_.NextCell();
        ++cells;
      } else if (const size_t taken = ParseShortDecimals(columns.subspan(cells), &wanted_[cells])) {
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
  [[gnu::noinline]] size_t ParseShortDecimals(std::span<Column> columns, const uint8_t* wanted) {
    const char separator = dialect_.separator;
    const char decimal = decimal_;
    const char* const end = tokenizer_.end();
    const char* next = tokenizer_.position();
    size_t taken = 0;
    while (separator != ' ' && wanted[taken] != 0 && end - next >= short_decimal::kReach) {
      const auto [value, after] = short_decimal::Parse(next, decimal);
      if (after == nullptr) break;
      if (*after != separator || taken + 1 == columns.size()) {
        if (!tokenizer_.TakeCellEndingAt(after)) break;
        columns[taken].AddNumber(value);
        return taken + 1;
      }
      columns[taken++].AddNumber(value);
      next = after + 1;
    }
    if (taken > 0) tokenizer_.TakeCellEndingAt(next - 1);
    return taken;
  }

  void ParseCell(Column& column) {
    double value = 0;
    const char* after = ParseQuickNumber(tokenizer_.position(), tokenizer_.end(), decimal_, value);
    if (after != nullptr && tokenizer_.TakeCellEndingAt(after)) [[likely]] {
      column.AddNumber(value);
    } else {
      ParseOtherCell(column);
    }
  }

  // Kept out of the loop over plain numbers, which it would slow.
  [[gnu::noinline]] void ParseOtherCell(Column& column) {
    const std::string_view cell = tokenizer_.NextCell();
    const char* end = cell.data() + cell.size();
    double value = 0;
    // Numbers that are quoted or padded would otherwise each become a word.
    if (cell.size() > 2 && ParseQuickNumber(cell.data(), end, decimal_, value) == end) {
      column.AddNumber(value);
    } else {
      lists_.AddCell(WithoutFormulaGuard(cell), column);
    }
  }

  const CsvDialect& dialect_;
  std::span<const uint8_t> wanted_;
  char decimal_;
  CsvTokenizer tokenizer_;
  ScoreListParser lists_;
};

// Cuts each block at line ends and parses the pieces at once, in the hope that no cut falls inside
// quotes. One that does shows afterwards, since the piece before it then ends elsewhere, and only
// the piece after it is parsed again.
class CsvTable final : public TableSource {
 public:
  explicit CsvTable(ByteSource text)
      : dialect_(ReadCsvDialect(text)),
        // A piece stays in a core's cache, yet has rows enough to pay for its columns.
        piece_bytes_(std::clamp(dialect_.columns.size() * 256, kMebibyte / 8, 4 * kMebibyte)),
        blocks_(std::move(text), std::max(4 * kMebibyte, 2 * piece_bytes_)),
        line_(dialect_.first_line) {}

  std::span<Table> Next(ThreadPool& pool, const ColumnFilter& wanted) override {
    block_ = blocks_.Next(unused_, line_);
    if (block_.empty()) return {};
    const bool is_last = blocks_.at_end();
    wanted_.clear();
    for (const std::string& name : dialect_.columns) wanted_.push_back(wanted(name) ? 1 : 0);
    CutPieces();
    pool.ParallelFor(pieces_.size() + 1, [this](size_t task) {
      task == 0 ? blocks_.Prefetch() : ParsePiece(task - 1);
    });
    return std::span(tables_).first(JoinPieces(is_last));
  }

  double share() const override { return blocks_.source().share(); }

 private:
  void CutPieces() {
    pieces_.clear();
    for (size_t begin = 0; begin < block_.size();) {
      size_t end = block_.find_first_of("\r\n", std::min(begin + piece_bytes_, block_.size() - 1));
      end += block_.substr(end).starts_with("\r\n") ? 2 : 1;
      pieces_.push_back({block_.data() + begin, block_.data() + end});
      begin = end;
    }
    tables_.resize(std::max(tables_.size(), pieces_.size()));
  }

  void ParsePiece(size_t index) {
    Table& table = tables_[index];
    table.source = blocks_.source().name();
    table.has_names = !dialect_.header.empty();
    table.lines.clear();
    table.columns.resize(dialect_.columns.size());
    for (size_t i = 0; i < table.columns.size(); ++i) {
      table.columns[i].name = dialect_.columns[i];
      table.columns[i].decimal_mark = dialect_.decimal_mark;
      table.columns[i].Clear();
    }
    CsvPiece& piece = pieces_[index];
    CsvPieceParser(dialect_, wanted_, block_.substr(piece.begin - block_.data()))
        .Parse(piece, table);
  }

  // Returns how many pieces hold the block's whole records.
  size_t JoinPieces(bool is_last) {
    const std::string& name = blocks_.source().name();
    const char* position = block_.data();
    size_t joined = 0;
    while (joined < pieces_.size()) {
      CsvPiece& piece = pieces_[joined];
      if (std::exchange(piece.begin, position) != position) ParsePiece(joined);
      for (int64_t& line : tables_[joined++].lines) line += line_;
      line_ += piece.lines;
      position = piece.end;
      if (piece.stop == CsvTokenizer::Stop::kOpenQuote && !is_last) break;
      if (piece.stop != CsvTokenizer::Stop::kRecordEnd) FailOpenQuote(name, line_);
      if (piece.wrong_cell_count != 0) {
        FailRowLength(name, line_, piece.wrong_cell_count, dialect_.columns.size());
      }
    }
    unused_ = block_.data() + block_.size() - position;
    return joined;
  }

  CsvDialect dialect_;
  size_t piece_bytes_;
  LineBlocks blocks_;
  int64_t line_;  // Of the first record not yet handed out.
  std::string_view block_;
  size_t unused_ = 0;
  std::vector<uint8_t> wanted_;
  std::vector<CsvPiece> pieces_;
  std::vector<Table> tables_;
};

}  // namespace

std::unique_ptr<TableSource> OpenCsvTable(ByteSource text) {
  return std::make_unique<CsvTable>(std::move(text));
}

}  // namespace neural::io
