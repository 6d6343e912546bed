#include "io/csv/table_reader.h"

#include <fmt/format.h>

#include <utility>

#include "core/csv_cell.h"
#include "io/bytes/encoding.h"
#include "io/bytes/file_format.h"
#include "io/csv/csv_dialect.h"
#include "io/csv/csv_tokenizer.h"
#include "io/csv/line_blocks.h"
#include "neural/core/error.h"

namespace neural::io {

struct TableReader::State {
  explicit State(ByteSource text)
      : dialect(ReadCsvDialect(text)),
        blocks(std::move(text), size_t{256} << 10U),
        block_line(dialect.first_line),
        cells(dialect.columns.size()) {}

  void NextBlock(size_t unused) {
    block_line = line;
    tokenizer = CsvTokenizer(blocks.Next(unused, line), dialect.separator);
  }

  // False where the block ends inside the record.
  bool ReadRecord() {
    letters.clear();
    ends.clear();
    size_t count = 0;
    bool too_long = false;
    do {
      const std::string_view cell = WithoutFormulaGuard(tokenizer.NextCell());
      if (++count > cells.size()) {
        too_long = too_long || !cell.empty();
      } else {
        ends.push_back(letters.append(cell).size());
      }
    } while (tokenizer.stop() == CsvTokenizer::Stop::kSeparator);
    if (tokenizer.stop() == CsvTokenizer::Stop::kOpenQuote && !blocks.at_end()) return false;
    const std::string& name = blocks.source().name();
    if (tokenizer.stop() != CsvTokenizer::Stop::kRecordEnd) FailOpenQuote(name, line);
    if (too_long || count < cells.size()) FailRowLength(name, line, count, cells.size());
    for (size_t i = 0, begin = 0; i < cells.size(); begin = ends[i++]) {
      cells[i] = std::string_view(letters).substr(begin, ends[i] - begin);
    }
    return true;
  }

  CsvDialect dialect;
  LineBlocks blocks;
  CsvTokenizer tokenizer{{}, ','};
  int64_t block_line;
  int64_t line = 0;
  std::string letters;  // Of all cells of the row.
  std::vector<size_t> ends;
  std::vector<std::string_view> cells;
};

TableReader::TableReader(ByteSource source) {
  if (DetectFormat(source) != FileFormat::kTable) {
    throw Error(fmt::format("{} is not a table of text.", source.name()),
                "Give a CSV or TSV file.");
  }
  state_ = std::make_unique<State>(AsText(std::move(source)));
}

TableReader::TableReader(TableReader&& other) noexcept = default;
TableReader::~TableReader() = default;

const std::string& TableReader::name() const { return state_->blocks.source().name(); }
double TableReader::share() const { return state_->blocks.source().share(); }
const std::vector<std::string>& TableReader::columns() const { return state_->dialect.columns; }
bool TableReader::has_header() const { return !state_->dialect.header.empty(); }
DecimalMark TableReader::decimal_mark() const { return state_->dialect.decimal_mark; }
std::span<const std::string_view> TableReader::cells() const { return state_->cells; }
int64_t TableReader::line() const { return state_->line; }

bool TableReader::Next() {
  State& state = *state_;
  CsvTokenizer& tokenizer = state.tokenizer;
  for (;;) {
    state.line = state.block_line + tokenizer.lines();
    const size_t left = tokenizer.end() - tokenizer.position();
    if (left == 0) {
      if (state.blocks.at_end()) return false;
      state.NextBlock(0);
    } else if (!tokenizer.SkipRecordWithoutData(state.dialect.header)) {
      if (state.ReadRecord()) return true;
      state.NextBlock(left);
    }
  }
}

}  // namespace neural::io
