#include "read/csv/swallowed_rows.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/text.h"

namespace neural::io {
namespace {

// A line of prose may have as many commas as a row by chance, so several cells must fit.
constexpr int kEvidenceNeeded = 4;

enum class Holds : uint8_t { kNothing, kNumber, kWord, kProse };

Holds WhatIsIn(std::string_view cell) {
  if (cell.empty() || cell.front() == '"') return Holds::kNothing;
  if (WholeTextAsNumber(Trimmed(cell))) return Holds::kNumber;
  return cell.front() == ' ' ? Holds::kProse : Holds::kWord;
}

// Takes the first line off `text`.
void TakeLine(std::string_view& text, char separator, std::vector<Holds>& cells) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(std::min(text.find_first_not_of("\r\n", line.size()), text.size()));
  cells.clear();
  for (size_t begin = 0, end = 0; begin <= line.size(); begin = end + 1) {
    end = std::min(line.find(separator, begin), line.size());
    cells.push_back(WhatIsIn(line.substr(begin, end - begin)));
  }
}

}  // namespace

bool HasSwallowedRows(std::string_view record, char separator) {
  std::vector<Holds> first;
  std::vector<Holds> later;
  TakeLine(record, separator, first);
  int evidence = 0;
  while (!record.empty()) {
    TakeLine(record, separator, later);
    if (later.size() != first.size()) return false;
    for (size_t i = 0; i < first.size(); ++i) {
      if (first[i] == Holds::kNothing || later[i] == Holds::kNothing) continue;
      if (first[i] != later[i]) return false;
      evidence += first[i] == Holds::kNumber ? 2 : (first[i] == Holds::kWord ? 1 : 0);
    }
  }
  return separator != ' ' && evidence >= kEvidenceNeeded;
}

}  // namespace neural::io
