#pragma once

#include <string>
#include <string_view>

namespace neural {

// Users' text as one cell of a CSV file that we write: quoted as RFC 4180 asks, and with an
// apostrophe in front where a spreadsheet would otherwise run it as a formula.
std::string CsvCell(std::string_view text);
void AppendCsvCell(std::string_view text, std::string& line);
// The same where there is room for MostCsvCellBytes. Returns the end.
char* WriteCsvCell(std::string_view text, char* out);
constexpr size_t MostCsvCellBytes(size_t text_bytes) { return 2 * text_bytes + 3; }

// Takes that apostrophe off an unquoted cell again, so that our files read back as they were meant.
std::string_view WithoutFormulaGuard(std::string_view cell);

}  // namespace neural
