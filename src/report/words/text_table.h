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

}  // namespace neural::report
