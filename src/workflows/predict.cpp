#include "neural/workflows/predict.h"

#include <algorithm>
#include <vector>

#include "core/csv_cell.h"
#include "io/features/model_rows.h"
#include "workflows/probability_csv.h"

namespace neural::workflows {
namespace {

// The rows that are in memory together.
class PredictionBlock {
 public:
  PredictionBlock(const nn::Classifier& classifier, bool has_labels)
      : classifier_(classifier),
        has_labels_(has_labels),
        class_cells_(ClassCells(classifier.classes())),
        values_({MostRows(classifier), classifier.encoder().inputs()}) {}

  std::string Header() const {
    return "prediction,confidence,accepted" + ProbabilityHeadings(classifier_.classes()) +
           (has_labels_ ? ",label\n" : "\n");
  }

  // Returns false once the source has ended; the block may still hold rows.
  bool Fill(io::ModelRowReader& reader, const io::RowSource& source) {
    labels_.clear();
    while (labels_.size() < values_.rows()) {
      if (!reader.Next(values_.view().Row(labels_.size()))) return false;
      const int32_t index = has_labels_ ? reader.LabelIndex() : -1;
      labels_.push_back({index, index < 0 ? CsvCell(source.label()) : class_cells_[index]});
    }
    return true;
  }

  // The block's lines, in parts that are made side by side.
  std::vector<std::string> Answer(ThreadPool& pool, PredictionCounts& counts) const {
    const size_t rows = labels_.size();
    const std::vector<double> values =
        classifier_.Probabilities(values_.view().Rows(0, rows), pool);
    const MatrixView<const double> probabilities(values.data(), rows, class_cells_.size());
    std::vector<nn::Answer> answers(rows);
    std::vector<std::string> parts(pool.threads());
    pool.ParallelFor(parts.size(), [&](size_t part) {
      std::string text;
      for (size_t row = rows * part / parts.size(); row < rows * (part + 1) / parts.size(); ++row) {
        answers[row] = classifier_.Decide(probabilities.Row(row));
        AppendLine(answers[row], probabilities.Row(row), labels_[row], text);
      }
      parts[part] = std::move(text);
    });
    for (size_t row = 0; row < rows; ++row) {
      ++counts.rows;
      if (!answers[row].accepted) continue;
      ++counts.accepted;
      if (!labels_[row].cell.empty()) ++counts.accepted_with_label;
      if (std::cmp_equal(labels_[row].index, answers[row].prediction)) ++counts.accepted_and_right;
    }
    return parts;
  }

 private:
  struct Label {
    int32_t index;  // -1 where it is missing, or no class of the model.
    std::string cell;
  };

  static size_t MostRows(const nn::Classifier& classifier) {
    constexpr size_t kMostValues = size_t{1} << 20U;
    const size_t row_values = classifier.encoder().inputs() + classifier.classes().size();
    return std::clamp<size_t>(kMostValues / row_values, 1, 4096);
  }

  void AppendLine(const nn::Answer& answer, std::span<const double> probabilities,
                  const Label& label, std::string& text) const {
    text += class_cells_[answer.prediction];
    AppendProbabilities({&answer.confidence, 1}, text);
    text += answer.accepted ? ",1" : ",0";
    AppendProbabilities(probabilities, text);
    if (has_labels_) (text += ',') += label.cell;
    text += '\n';
  }

  const nn::Classifier& classifier_;
  bool has_labels_;
  std::vector<std::string> class_cells_;
  Tensor values_;
  std::vector<Label> labels_;  // One for each row that is held.
};

}  // namespace

PredictionCounts PredictFile(const nn::Classifier& classifier, const DataFiles& files,
                             const std::function<void(std::string_view)>& write, ThreadPool& pool,
                             const Progress& progress) {
  io::RowSource source =
      io::OpenRows({files.data, files.label, files.labels_file}, io::DataPart::kTest);
  const nn::Origin& origin = classifier.origin();
  io::ModelRowReader reader(
      source, {classifier.encoder(), classifier.classes(), origin.label_column, origin.table_width},
      progress);
  PredictionBlock block(classifier, source.has_labels());
  PredictionCounts counts{.decision = classifier.decision()};
  for (bool goes_on = true; goes_on;) {
    goes_on = block.Fill(reader, source);
    // Only now, so that a fault in the first rows leaves no output at all.
    if (counts.rows == 0) write(block.Header());
    for (const std::string& part : block.Answer(pool, counts)) write(part);
    progress.Advance("Predicting", source.share());
  }
  return counts;
}

}  // namespace neural::workflows
