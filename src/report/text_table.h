#pragma once

#include <string>
#include <vector>

namespace neural::report {

// Columns of text for a terminal. Cells are made printable, so they may hold users' text.
class TextTable {
 public:
  // The first `left_aligned` columns are for names; the others, for numbers, align right.
  explicit TextTable(std::vector<std::string> headings, size_t left_aligned = 1);

  void AddRow(std::vector<std::string> cells);

  // Indented by two spaces, each line ending in a newline.
  std::string ToString() const;

 private:
  std::vector<std::vector<std::string>> rows_;
  size_t left_aligned_;
};

// 0.98765 as "98.77%", or "n/a". A share short of 0 or 1 never rounds to it.
std::string Percent(double share);

// Four decimals, or "n/a".
std::string Decimal(double value);

// "1,234", or with decimals where weights make it a fraction.
std::string Count(double rows);

}  // namespace neural::report
