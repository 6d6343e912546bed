// CSV and its relatives, as train and predict read them: gzip, encodings, dialects and quotes.

#include "entry.h"
#include "io/csv/table_reader.h"

void neural::fuzz::Parse(std::string_view bytes) {
  io::TableReader table(io::ByteSource::OfBytes(bytes));
  for (int64_t line = 0; table.Next(); line = table.line()) {
    Require(table.line() > line && table.cells().size() == table.columns().size());
  }
}
