#include "neural/workflows/predict.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/csv_cell.h"
#include "io/features/model_rows.h"
#include "workflows/input_options.h"
#include "workflows/probability_csv.h"

namespace neural::workflows {
namespace {

// Some rows, few enough for their probabilities to be in memory together.
class PredictionBlock {
 public:
  explicit PredictionBlock(const nn::Classifier& classifier)
      : classifier_(classifier), class_cells_(ClassCells(classifier.classes())) {}

  size_t MostRows() const {
    constexpr size_t kMostValues = size_t{1} << 20U;
    return std::clamp<size_t>(kMostValues / (classifier_.encoder().inputs() + class_cells_.size()),
                              1, 4096);
  }

  std::string Header(const io::ModelRows& input) const {
    std::string text = input.ids ? CsvCell(input.ids->name()) + ',' : "";
    for (const TextColumn& column : input.kept) text += CsvCell(column.name()) + ',';
    return text + "prediction,confidence,accepted" + ProbabilityHeadings(classifier_.classes()) +
           (input.has_labels ? ",label\n" : "\n");
  }

  // The lines of the rows from `first` on, in parts that are made side by side.
  std::vector<std::string> Answer(const io::ModelRows& input, size_t first, ThreadPool& pool,
                                  PredictionCounts& counts) const {
    const size_t rows = std::min(MostRows(), input.values.rows() - first);
    const std::vector<double> values =
        classifier_.Probabilities(input.values.Rows(first, first + rows), pool);
    const MatrixView<const double> probabilities(values.data(), rows, class_cells_.size());
    std::vector<nn::Answer> answers(rows);
    std::vector<std::string> parts(pool.threads());
    pool.ParallelFor(parts.size(), [&](size_t part) {
      std::string text;
      for (size_t row = rows * part / parts.size(); row < rows * (part + 1) / parts.size(); ++row) {
        answers[row] = classifier_.Decide(probabilities.Row(row));
        AppendLine(answers[row], probabilities.Row(row), input, first + row, text);
      }
      parts[part] = std::move(text);
    });
    for (size_t row = 0; row < rows; ++row) {
      ++counts.rows;
      if (!answers[row].accepted) continue;
      ++counts.accepted;
      const int32_t label = input.labels[first + row];
      if (label >= 0 || !input.other_labels[first + row].empty()) ++counts.accepted_with_label;
      if (std::cmp_equal(label, answers[row].prediction)) ++counts.accepted_and_right;
    }
    return parts;
  }

 private:
  void AppendLine(const nn::Answer& answer, std::span<const double> probabilities,
                  const io::ModelRows& input, size_t row, std::string& text) const {
    if (input.ids) text += CsvCell((*input.ids)[row]) + ',';
    for (const TextColumn& column : input.kept) text += CsvCell(column[row]) + ',';
    text += class_cells_[answer.prediction];
    AppendProbabilities({&answer.confidence, 1}, text);
    text += answer.accepted ? ",1" : ",0";
    AppendProbabilities(probabilities, text);
    const int32_t label = input.labels[row];
    if (input.has_labels)
      (text += ',') += label < 0 ? CsvCell(input.other_labels[row]) : class_cells_[label];
    text += '\n';
  }

  const nn::Classifier& classifier_;
  std::vector<std::string> class_cells_;
};

}  // namespace

PredictionCounts PredictFile(const nn::Classifier& classifier, const DataFiles& files,
                             const std::function<void(std::string_view)>& write, ThreadPool& pool,
                             const Progress& progress) {
  io::DataInput input({.paths = PathsOf(files.data, files.more_data),
                       .label = files.label,
                       .labels_file = files.labels_file,
                       .reading = files.reading},
                      io::DataPart::kTest, progress);
  const nn::Origin& origin = classifier.origin();
  const PredictionBlock block(classifier);
  PredictionCounts counts{.decision = classifier.decision()};
  bool has_header = false;
  io::ReadModelRows(input,
                    {classifier.encoder(), classifier.classes(), origin.label_column,
                     origin.table_width, origin.decimal_mark},
                    files.keep, false, pool, [&](const io::ModelRows& rows) {
                      // Only now, so that a fault in the first rows leaves no output at all.
                      if (!std::exchange(has_header, true)) write(block.Header(rows));
                      for (size_t first = 0; first < rows.values.rows();
                           first += block.MostRows()) {
                        for (const std::string& part : block.Answer(rows, first, pool, counts))
                          write(part);
                      }
                    });
  return counts;
}

}  // namespace neural::workflows
