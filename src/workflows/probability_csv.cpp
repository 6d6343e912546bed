#include "workflows/probability_csv.h"

#include <array>
#include <charconv>

#include "core/csv_cell.h"
#include "neural/core/matrix_view.h"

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

void WriteLabelledCsv(const Predictions& predictions, AtomicFile& file) {
  const std::vector<std::string> labels = ClassCells(predictions.schema.classes);
  const MatrixView<const double> scores(predictions.scores.data(), predictions.labels.size(),
                                        predictions.score_columns);
  file.Write("label" + ProbabilityHeadings(predictions.schema.classes) + "\n");
  std::string line;
  for (size_t row = 0; row < scores.rows(); ++row) {
    line = labels[predictions.labels[row]];
    AppendProbabilities(scores.Row(row), line);
    file.Write(line += '\n');
  }
}

}  // namespace neural::workflows
