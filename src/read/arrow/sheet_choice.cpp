#include "read/arrow/sheet_choice.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "core/text.h"
#include "neural/core/error.h"

namespace neural::io {
namespace {

// 0 for a sheet that cannot be meant.
int HowMuchATable(const SheetOutline& sheet) {
  if (sheet.is_hidden || sheet.rows == 0) return 0;
  return sheet.rows > 1 && sheet.columns > 1 ? 2 : 1;
}

const SheetOutline& FindSheet(std::span<const SheetOutline> sheets, const std::string& wanted,
                              std::string_view source) {
  std::vector<std::string> names;
  for (const SheetOutline& sheet : sheets) {
    if (Lowercase(Normalised(sheet.name)) == Lowercase(Normalised(wanted))) return sheet;
    names.push_back(sheet.name);
  }
  for (size_t i = 0; i < sheets.size(); ++i) {
    if (wanted == std::to_string(i + 1)) return sheets[i];
  }
  throw Error(fmt::format("{} has no sheet {}.", source, Quoted(wanted)),
              fmt::format("Give --sheet one of {}.", ListOfNames(names)), "sheet");
}

}  // namespace

const SheetOutline& ChooseSheet(std::span<const SheetOutline> sheets,
                                const std::optional<std::string>& wanted, std::string_view source) {
  // The flag holds for every file, and the labels may be a workbook of their own.
  if (wanted && sheets.size() > 1) return FindSheet(sheets, *wanted, source);
  const auto best = std::ranges::max_element(sheets, {}, HowMuchATable);
  if (best == sheets.end() || HowMuchATable(*best) == 0) {
    throw Error(fmt::format("{} is empty.", source));
  }
  std::vector<std::string> names;
  for (const SheetOutline& sheet : sheets) {
    if (HowMuchATable(sheet) == HowMuchATable(*best)) names.push_back(sheet.name);
  }
  if (names.size() == 1) return *best;
  throw Error(fmt::format("{} has several sheets: {}.", source, ListOfNames(names)),
              "Name the one to read with --sheet.", "sheet");
}

}  // namespace neural::io
