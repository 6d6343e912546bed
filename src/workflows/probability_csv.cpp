#include "workflows/probability_csv.h"

#include <array>
#include <charconv>

#include "core/csv_cell.h"

namespace neural::workflows {

std::string ProbabilityHeadings(const std::vector<std::string>& classes) {
  std::string text;
  for (const std::string& name : classes) text += "," + CsvCell("p_" + name);
  return text;
}

void AppendProbabilities(std::span<const double> probabilities, std::string& text) {
  std::array<char, 32> cell = {','};
  for (const double probability : probabilities) {
    text.append(cell.data(), std::to_chars(cell.data() + 1, cell.end(), probability).ptr);
  }
}

std::vector<std::string> ClassCells(const std::vector<std::string>& classes) {
  std::vector<std::string> cells;
  cells.reserve(classes.size());
  for (const std::string& name : classes) cells.push_back(CsvCell(name));
  return cells;
}

}  // namespace neural::workflows
