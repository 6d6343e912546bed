#include "read/csv/csv_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <functional>
#include <utility>
#include <vector>

#include "core/os/early_loop.h"
#include "core/text.h"
#include "neural/core/error.h"
#include "read/bytes/input_limits.h"
#include "read/csv/csv_piece.h"
#include "read/csv/line_blocks.h"
#include "read/table/totals_row.h"

namespace neural::io {
namespace {

// Cuts each block at line ends and parses the pieces at once, in the hope that no cut falls inside
// quotes. One that does shows afterwards, since the piece before it then ends elsewhere, and only
// the piece after it is parsed again. While the caller has one block's tables, idle threads parse
// the next.
class CsvTable final : public TableSource {
 public:
  CsvTable(ByteSource text, const SourceOptions& options)
      : options_(options),
        dialect_(ReadCsvDialect(text, options)),
        // A piece stays in a core's cache, yet has rows enough to pay for its columns.
        piece_bytes_(std::clamp(dialect_.columns.size() * 256, kMebibyte / 8, 4 * kMebibyte)),
        blocks_(std::move(text), std::max(4 * kMebibyte, 2 * piece_bytes_)),
        line_(dialect_.first_line) {}

  std::span<Table> Next(ThreadPool& pool, const ColumnChoice& choice) override {
    if (handed_out_.empty()) StartBlock(pool, choice);
    parsing_.Finish(pool);
    if (block_.empty()) {
      if (!handed_out_.empty()) return {};
      Prepare(handed_out_.emplace_back());
      return handed_out_;
    }
    // The block was begun before the caller had seen the one before it, and may now need more.
    if (std::vector<ColumnUse> uses = UsesBy(choice);
        !std::ranges::equal(uses, uses_, std::less_equal())) {
      uses_ = std::move(uses);
      pool.ParallelFor(pieces_.size(), [this](size_t piece) { ParsePiece(piece); });
    }
    const size_t count = JoinPieces();
    std::swap(tables_, handed_out_);
    const std::span<Table> tables = std::span(handed_out_).first(count);
    if (is_last_) Finish(tables);
    share_ = blocks_.source().share();
    StartBlock(pool, choice);
    return tables;
  }

  double share() const override { return share_; }

 private:
  std::vector<ColumnUse> UsesBy(const ColumnChoice& choice) const {
    // A row of totals may show in any column.
    const ColumnUse least = is_last_ ? ColumnUse::kValues : ColumnUse::kNone;
    std::vector<ColumnUse> uses;
    uses.reserve(dialect_.columns.size());
    for (const std::string& name : dialect_.columns) {
      uses.push_back(std::max(choice(name, uses.size()), least));
    }
    return uses;
  }

  void StartBlock(ThreadPool& pool, const ColumnChoice& choice) {
    try {
      block_ = blocks_.Next(unused_, line_);
    } catch (const Error&) {
      // A fault in the rows before it comes first.
      return parsing_.Start(pool, 1, [failure = std::current_exception()](size_t) {
        std::rethrow_exception(failure);
      });
    }
    if (block_.empty()) return;
    is_last_ = blocks_.at_end();
    uses_ = UsesBy(choice);
    CutPieces();
    parsing_.Start(pool, pieces_.size() + 1,
                   [this](size_t task) { task == 0 ? blocks_.Prefetch() : ParsePiece(task - 1); });
  }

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

  void Prepare(Table& table) const {
    table.source = blocks_.source().name();
    table.has_names = dialect_.has_header;
    table.separator = dialect_.separator;
    table.columns.resize(dialect_.columns.size());
    table.Clear();
    for (size_t i = 0; i < table.columns.size(); ++i) {
      table.columns[i].name = dialect_.columns[i];
      table.columns[i].decimal_mark = dialect_.decimal_mark;
    }
  }

  void ParsePiece(size_t index) {
    Prepare(tables_[index]);
    pieces_[index].last_empty_lines =
        block_.data() + (is_last_ ? block_.find_last_not_of("\r\n") + 1 : block_.size());
    ParseCsvPiece(dialect_, uses_, block_.data() + block_.size(), pieces_[index], tables_[index]);
  }

  void Finish(std::span<Table> tables) const {
    const std::string& name = blocks_.source().name();
    if (comments_ > 0) {
      options_.progress.Note(
          fmt::format("{}: lines skipped as comments, since they begin with #: {}.", name,
                      WithCommas(comments_)));
    }
    // No error, since the file is sound CSV, and a customer's text may well look so.
    if (swallowing_line_) {
      options_.progress.Note(fmt::format(
          "Warning: {}, line {}: a quote opens a cell that holds the next lines, though they look "
          "like rows.\nIf they are rows, remove that quote and the one that closes it.",
          name, *swallowing_line_));
    }
    if (empty_rows_ > 0) {
      options_.progress.Note(fmt::format("{}: rows skipped, since all their cells are empty: {}.",
                                         name, WithCommas(empty_rows_)));
    }
    while (tables.size() > 1 && tables.back().rows() == 0) tables = tables.first(tables.size() - 1);
    for (Table& last = tables.back(); EndsWithTotals(tables);) {
      const std::string cause =
          last.Place(last.rows() - 1) + ": the row holds totals of the rows above it";
      if (!options_.skips_totals)
        throw Error(cause + ".", "Delete it, or leave it out with --skip-invalid.", "skip-invalid");
      options_.progress.Note(cause + ", and is left out.");
      last.lines.pop_back();
      for (Column& column : last.columns) column.Resize(last.rows());
      ++last.skipped_rows;
    }
  }

  // Returns how many pieces hold the block's whole records.
  size_t JoinPieces() {
    const std::string& name = blocks_.source().name();
    const char* position = block_.data();
    size_t joined = 0;
    while (joined < pieces_.size()) {
      CsvPiece& piece = pieces_[joined];
      if (std::exchange(piece.begin, position) != position) ParsePiece(joined);
      if (tables_[joined].rows() > 0) empty_rows_ += std::exchange(last_empty_rows_, 0);
      empty_rows_ += piece.empty_rows - piece.last_empty_rows;
      last_empty_rows_ += piece.last_empty_rows;
      for (int64_t& line : tables_[joined++].lines) line += line_;
      if (piece.swallowing_line && !swallowing_line_)
        swallowing_line_ = line_ + *piece.swallowing_line;
      line_ += piece.lines;
      comments_ += piece.comments;
      position = piece.end;
      if (piece.stop == CsvTokenizer::Stop::kOpenQuote && !is_last_) break;
      if (piece.stop != CsvTokenizer::Stop::kRecordEnd) FailOpenQuote(name, line_);
      if (piece.wrong_cell_count != 0) {
        FailRowLength(name, line_, piece.wrong_cell_count, dialect_.columns.size());
      }
    }
    unused_ = block_.data() + block_.size() - position;
    return joined;
  }

  SourceOptions options_;
  CsvDialect dialect_;
  size_t piece_bytes_;
  LineBlocks blocks_;
  int64_t line_;  // Of the first record not yet handed out.
  std::string_view block_;
  bool is_last_ = false;
  size_t unused_ = 0;
  double share_ = blocks_.source().share();
  int64_t comments_ = 0;
  std::optional<int64_t> swallowing_line_;
  int64_t empty_rows_ = 0;       // Above the latest row. Spreadsheets leave many below the last.
  int64_t last_empty_rows_ = 0;  // Below it.
  std::vector<ColumnUse> uses_;
  std::vector<CsvPiece> pieces_;
  std::vector<Table> tables_;
  std::vector<Table> handed_out_;  // Those of the block before.
  EarlyLoop parsing_;
};

}  // namespace

std::unique_ptr<TableSource> OpenCsvTable(ByteSource text, const SourceOptions& options) {
  return std::make_unique<CsvTable>(std::move(text), options);
}

}  // namespace neural::io
