#include "neural/workflows/predict.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "core/csv_cell.h"
#include "model/input/model_pictures.h"
#include "model/model_policy.h"
#include "workflows/deciding/decision_csv.h"
#include "workflows/model_input.h"
#include "workflows/probability_csv.h"

namespace neural::workflows {
namespace {

// Decides and writes a model's rows, few enough at a time for their probabilities to fit in memory.
class PredictionWriter {
 public:
  PredictionWriter(const nn::Classifier& classifier, const DataFiles& files,
                   const std::function<void(std::string_view)>& write)
      : classifier_(classifier),
        files_(files),
        write_(write),
        decider_(nn::PolicyOf(classifier)),
        class_cells_(ClassCells(classifier.classes())) {
    if (classifier.policy() != nullptr) counts_.policy = *classifier.policy();
  }

  // The user's columns to keep, and then that of the policy's slices.
  std::vector<std::string> ColumnsToKeep() const {
    std::vector<std::string> keep = files_.keep;
    if (has_slices()) keep.push_back(decider_.policy().by);
    return keep;
  }

  void Write(const io::ModelRows& input, ThreadPool& pool) {
    if (!csv_) {
      const std::string own = ",accepted" + ProbabilityHeadings(classifier_.classes()) +
                              (input.has_labels ? ",label" : "");
      csv_.emplace(decider_.policy(),
                   DecisionCsv::Format{files_.review, decider_.policy().can_reject(), own}, write_);
    }
    constexpr size_t kMostValues = size_t{1} << 20U;
    const size_t row_values = classifier_.encoder().inputs() + class_cells_.size();
    const size_t step = std::clamp<size_t>(kMostValues / row_values, 1, 4096);
    for (size_t first = 0; first < input.values.size(); first += step) {
      WriteBlock(input, first, std::min(first + step, input.values.size()), pool);
    }
  }

  PredictionCounts Finish() {
    csv_->Finish(files_.reading.id, files_.keep);
    counts_.rows = csv_->counts().rows;
    counts_.accepted = csv_->counts().accepted;
    counts_.decided = csv_->counts();
    return counts_;
  }

 private:
  bool has_slices() const { return decider_.policy().split == policy::Split::kColumn; }

  void WriteBlock(const io::ModelRows& input, size_t first, size_t end, ThreadPool& pool) {
    const std::vector<double> values =
        classifier_.Probabilities(input.values.Slice(first, end), pool);
    const MatrixView<const double> probabilities(values.data(), end - first, class_cells_.size());
    std::vector<std::string> slices;
    for (size_t row = first; has_slices() && row < end; ++row)
      slices.emplace_back(input.kept.back()[row]);
    const policy::Decisions decisions =
        nn::DecideProbabilities(decider_, values, slices, pool, files_.review.shortlist);
    const auto append_own = [&](size_t row, std::string& line) {
      line += decisions.actions[row] == policy::Action::kAccept ? ",1" : ",0";
      AppendProbabilities(probabilities.Row(row), line);
      if (!input.has_labels) return;
      const int32_t label = input.labels[first + row];
      (line += ',') += label < 0 ? CsvCell(input.other_labels[first + row]) : class_cells_[label];
    };
    csv_->Write(
        {decisions, input.ids ? &*input.ids : nullptr,
         std::span(input.kept).first(files_.keep.size()),
         [&slices](size_t row) -> std::string_view { return slices[row]; }, append_own, first},
        pool);
    for (size_t row = first; input.has_labels && row < end; ++row) {
      if (decisions.actions[row - first] != policy::Action::kAccept) continue;
      const int32_t label = input.labels[row];
      if (label >= 0 || !input.other_labels[row].empty()) ++counts_.accepted_with_label;
      if (label == decisions.predictions[row - first]) ++counts_.accepted_and_right;
    }
  }

  const nn::Classifier& classifier_;
  const DataFiles& files_;
  const std::function<void(std::string_view)>& write_;
  policy::Decider decider_;
  std::vector<std::string> class_cells_;
  std::optional<DecisionCsv> csv_;  // Once it is known whether the rows have labels.
  PredictionCounts counts_;
};

}  // namespace

PredictionCounts PredictFile(const nn::Classifier& classifier, const DataFiles& files,
                             const std::function<void(std::string_view)>& write, ThreadPool& pool,
                             const Progress& progress) {
  const io::DataLocation location = {.paths = files.data,
                                     .label = files.label,
                                     .labels_file = files.labels_file,
                                     .reading = files.reading};
  PredictionWriter writer(classifier, files, write);
  const auto use = [&](const io::ModelRows& rows) { writer.Write(rows, pool); };
  if (io::ArePictures(location.paths)) {
    io::RefuseColumnFlags(location, !writer.ColumnsToKeep().empty());
    io::ReadModelPictures(location, InputOfModel(classifier), pool, progress, use);
  } else {
    io::DataInput input(location, io::DataPart::kTest, progress);
    io::ReadModelRows(input, InputOfModel(classifier), writer.ColumnsToKeep(), false, pool, use);
  }
  return writer.Finish();
}

}  // namespace neural::workflows
