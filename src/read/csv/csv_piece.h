#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "read/csv/csv_dialect.h"
#include "read/csv/csv_tokenizer.h"
#include "read/table/table_source.h"

namespace neural::io {

// The records that begin in one stretch of a block of text. Lines are counted from its start.
struct CsvPiece {
  const char* begin = nullptr;
  const char* limit = nullptr;
  const char* last_empty_lines = nullptr;  // Where those at the end of the file begin.

  // After the last whole record. A quoted cell may take it past `limit`.
  const char* end = nullptr;
  int64_t lines = 0;  // Up to `end`.
  int64_t comments = 0;
  int64_t empty_rows = 0;                  // With cells, but no value in any.
  int64_t last_empty_rows = 0;             // Those of them that no row follows.
  std::optional<int64_t> swallowing_line;  // Of the first record that HasSwallowedRows.
  // What is wrong with the record at `end`, if anything.
  CsvTokenizer::Stop stop = CsvTokenizer::Stop::kRecordEnd;
  size_t wrong_cell_count = 0;
};

// Adds the records from piece.begin to `table`, which has the dialect's columns, and fills in the
// rest of `piece`. `uses` has an entry for each column.
void ParseCsvPiece(const CsvDialect& dialect, std::span<const ColumnUse> uses,
                   const char* block_end, CsvPiece& piece, Table& table);

}  // namespace neural::io
