#include "read/table/decimal_marks.h"

#include <fmt/format.h>

#include "core/text.h"
#include "read/table/undecided.h"

namespace neural::io {
namespace {

constexpr const char* kNameTheMark =
    "Say which mark comes before the decimals: --decimal . or --decimal ,";

}  // namespace

DecimalMark AsDecimalMark(std::optional<char> letter) {
  if (!letter) return DecimalMark::kUnknown;
  if (*letter != '.' && *letter != ',') {
    throw Error(fmt::format("{} is no decimal mark.", Quoted({&*letter, 1})), kNameTheMark,
                "decimal");
  }
  return *letter == '.' ? DecimalMark::kPoint : DecimalMark::kComma;
}

DecimalMark DecimalMarks::Proof::mark() const {
  if (point == comma) return DecimalMark::kUnknown;
  return point ? DecimalMark::kPoint : DecimalMark::kComma;
}

DecimalMarks::DecimalMarks(std::optional<char> given, std::optional<char> usual)
    : given_(AsDecimalMark(given)), usual_(AsDecimalMark(usual)) {}

void DecimalMarks::Observe(const Table& table, const Column& column) {
  if (given_ != DecimalMark::kUnknown) return;
  File& file = files_[table.source];
  const Column::Marks marks = column.FindMarks();
  for (Proof* proof : {&file.proof, &all_files_}) {
    proof->point |= marks.proves_point;
    proof->comma |= marks.proves_comma;
  }
  if (!marks.open_row) return;
  std::string text = column.Text(*marks.open_row);
  // Keep one ambiguous number for the message, and prefer 3,386 to 3.386, which is more often a
  // plain decimal.
  if (!file.open || (text.find(',') != text.npos && file.open->text.find(',') == text.npos)) {
    file.open = {table.Place(column, *marks.open_row), std::move(text)};
  }
}

DecimalMark DecimalMarks::Decide(const Table& table) {
  if (given_ != DecimalMark::kUnknown) return given_;
  File& file = files_[table.source];
  DecimalMark mark = file.proof.mark();
  if (!file.open) return mark == DecimalMark::kUnknown ? DecimalMark::kPoint : mark;
  if (mark == DecimalMark::kUnknown) mark = Assume(table, *file.open);
  if (file.applied != DecimalMark::kUnknown && file.applied != mark) {
    throw Error(fmt::format("{}: {} was read with one decimal mark, but later rows have the other.",
                            file.open->place, Quoted(file.open->text)),
                kNameTheMark, "decimal");
  }
  return file.applied = mark;
}

DecimalMark DecimalMarks::Assume(const Table& table, const OpenNumber& open) const {
  const bool has_comma = open.text.find(',') != std::string::npos;
  // Where commas part the cells, a bare 3.386 comes from a program.
  if (table.separator == ',' && !has_comma) return DecimalMark::kPoint;
  if (all_files_.mark() != DecimalMark::kUnknown) return all_files_.mark();
  if (usual_ != DecimalMark::kUnknown) return usual_;
  if (table.separator == ',') return DecimalMark::kPoint;
  // Spreadsheets turn to semicolons because the comma is taken.
  if (table.separator == ';' && has_comma) return DecimalMark::kComma;
  if (table.separator != ';' && !has_comma) return DecimalMark::kPoint;
  throw Undecided(fmt::format("{}: {} could have decimals or thousands, and no other number tells.",
                              open.place, Quoted(open.text)),
                  kNameTheMark, "decimal");
}

std::optional<char> DecimalMarks::known() const {
  const DecimalMark mark = given_ == DecimalMark::kUnknown ? all_files_.mark() : given_;
  if (mark == DecimalMark::kUnknown) return std::nullopt;
  return mark == DecimalMark::kPoint ? '.' : ',';
}

}  // namespace neural::io
