#include "neural/workflows/predict.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "model/input/predicting/model_pictures.h"
#include "model/model_policy.h"
#include "predictions/labels/class_table.h"
#include "read/table/column_names.h"
#include "workflows/deciding/decision_csv.h"
#include "workflows/deciding/log_format.h"
#include "workflows/deciding/predict_table.h"
#include "workflows/model_input.h"

namespace neural::workflows {
namespace {

TextColumn PartOfColumn(const TextColumn& column, size_t first, size_t end) {
  TextColumn part(column.name());
  for (size_t row = first; row < end; ++row) part.Add(column[row]);
  return part;
}

// Whether each row is accepted, and each class's probability.
std::vector<DecisionColumn> ModelColumns(const DecidedBatch& decided) {
  const PredictionBatch& rows = decided.rows;
  std::vector<DecisionColumn> columns = {{kAcceptedColumn, DecisionColumn::Kind::kFlag}};
  for (const policy::Action action : decided.decisions.actions) {
    columns.front().codes.push_back(action == policy::Action::kAccept ? 1 : 0);
  }
  for (const std::string& name : rows.schema->classes) {
    DecisionColumn column{.name = "p_" + name,
                          .kind = DecisionColumn::Kind::kNumber,
                          .numbers = std::vector<double>(rows.rows())};
    if (rows.rows() > 0)
      rows.scores.Column(columns.size() - 1).CopyRows(0, rows.rows(), column.numbers);
    for (size_t row = 0; row < rows.failures.size(); ++row) {
      if (rows.has_failed(row)) column.numbers[row] = std::numeric_limits<double>::quiet_NaN();
    }
    columns.push_back(std::move(column));
  }
  return columns;
}

// Scores a model's rows, few enough at a time for their probabilities to fit in memory, and then
// decides them as `apply` would.
class PredictionRun {
 public:
  PredictionRun(const nn::Classifier& classifier, const DataFiles& files, TableConsumer consume,
                ThreadPool& pool, const Progress& progress)
      : classifier_(classifier),
        files_(files),
        pool_(pool),
        progress_(progress),
        consume_(std::move(consume)),
        deciding_(nn::PolicyOf(classifier), files.review,
                  [this](const DecidedBatch& decided) { Write(decided); }),
        kept_(files.keep) {
    if (classifier.policy() != nullptr) counts_.policy = *classifier.policy();
    const auto is_group = [&group = deciding_.group()](const std::string& name) {
      return io::NameKey(name) == io::NameKey(*group);
    };
    if (deciding_.group() && std::ranges::none_of(kept_, is_group) &&
        !is_group(files.reading.id.value_or(""))) {
      kept_.push_back(*deciding_.group());
    }
  }

  // Those that are written, and then that of the policy's slices.
  std::vector<std::string> TextColumns() const {
    std::vector<std::string> names = kept_;
    if (has_slices()) names.push_back(deciding_.policy().by);
    return names;
  }

  void Add(const io::ModelRows& input) {
    has_labels_ = input.has_labels;
    constexpr size_t kMostValues = size_t{1} << 20U;
    const size_t row_values = classifier_.encoder().inputs() + classifier_.classes().size();
    // A pretrained encoder needs enough pictures at a time to keep all threads busy.
    const size_t fewest = classifier_.encoder().embedding_width() > 0 ? 256 : 1;
    const size_t step = std::clamp<size_t>(kMostValues / row_values, fewest, 4096);
    for (size_t first = 0; first < input.values.size(); first += step) {
      const size_t end = std::min(first + step, input.values.size());
      deciding_.Add(Scored(input, first, end).Batch(), pool_);
    }
  }

  PredictionCounts Finish() {
    if (has_labels_) kept_.emplace_back("label");
    counts_.decided = deciding_.Finish(files_.reading.id, kept_, pool_);
    return counts_;
  }

 private:
  bool has_slices() const { return deciding_.policy().split == policy::Split::kColumn; }

  // Any labels are the last of the kept columns, as they are spelled.
  Predictions Scored(const io::ModelRows& input, size_t first, size_t end) {
    const std::vector<std::string>& classes = classifier_.classes();
    nn::Scores scores = classifier_.Score(input.values.Slice(first, end), pool_, progress_);
    Predictions rows{.schema = {.classes = classes},
                     .labels = std::vector<int32_t>(end - first, -1),
                     .scores = std::move(scores.probabilities),
                     .score_columns = classes.size(),
                     .unusual = std::move(scores.unusual)};
    for (size_t row = first; !input.invalid.empty() && row < end; ++row) {
      rows.failures.push_back(input.invalid[row] != 0 ? Failure::kInvalid : Failure::kNone);
      if (input.invalid[row] != 0 && !rows.unusual.empty()) rows.unusual[row - first] = 0;
    }
    if (input.ids) rows.ids = PartOfColumn(*input.ids, first, end);
    for (const TextColumn& column : std::span(input.kept).first(kept_.size())) {
      rows.kept.push_back(PartOfColumn(column, first, end));
    }
    for (size_t row = first; has_slices() && row < end; ++row) {
      rows.slices.push_back(slices_.Intern(input.kept.back()[row]));
    }
    rows.schema.slice_names = slices_.words();
    if (!has_labels_) return rows;
    TextColumn& labels = rows.kept.emplace_back("label");
    for (size_t row = first; row < end; ++row) {
      const int32_t label = rows.labels[row - first] = input.labels[row];
      labels.Add(label < 0 ? input.other_labels[row] : classes[label]);
    }
    return rows;
  }

  void Write(const DecidedBatch& decided) {
    std::vector<DecisionColumn> own = ModelColumns(decided);
    std::span<const TextColumn> kept = decided.rows.kept;
    if (has_labels_) {
      CountRight(decided, kept.back());
      own.push_back({kept.back().name(), DecisionColumn::Kind::kCopied, &kept.back()});
      kept = kept.first(kept.size() - 1);
    }
    consume_(TableOf(decided, kept, std::move(own)));
  }

  void CountRight(const DecidedBatch& decided, const TextColumn& labels) {
    for (size_t row = 0; row < labels.rows(); ++row) {
      if (decided.decisions.actions[row] != policy::Action::kAccept || labels[row].empty() ||
          io::IsIgnoredLabel(labels[row], files_.reading.ignore_labels)) {
        continue;
      }
      ++counts_.accepted_with_label;
      if (decided.rows.labels[row] == decided.decisions.predictions[row])
        ++counts_.accepted_and_right;
    }
  }

  const nn::Classifier& classifier_;
  const DataFiles& files_;
  ThreadPool& pool_;
  const Progress& progress_;
  TableConsumer consume_;
  Deciding deciding_;
  std::vector<std::string> kept_;
  io::Dictionary slices_;
  bool has_labels_ = false;
  PredictionCounts counts_;
};

io::DataLocation LocationToPredict(const DataFiles& files) {
  io::DataLocation location = {.paths = files.data,
                               .label = files.label,
                               .labels_file = files.labels_file,
                               .reading = files.reading};
  location.reading.ignore_labels.clear();  // Such rows are decided too, and only not counted.
  location.keeps_invalid = true;
  return location;
}

}  // namespace

PredictionCounts PredictFile(const nn::Classifier& classifier, const DataFiles& files,
                             const std::function<void(std::string_view)>& write, ThreadPool& pool,
                             const Progress& progress) {
  const io::DataLocation location = LocationToPredict(files);
  DecisionCsv csv(write);
  PredictionRun run(
      classifier, files, [&](const DecisionTable& table) { csv.Write(table, pool); }, pool,
      progress);
  const auto use = [&run](const io::ModelRows& rows) { run.Add(rows); };
  if (io::ArePictures(location.paths)) {
    io::RefuseColumnFlags(location, !run.TextColumns().empty());
    io::ReadModelPictures(location, InputOfModel(classifier), pool, progress, use);
  } else {
    io::DataInput input(location, io::DataPart::kTest, progress);
    io::ReadModelRows(input, InputOfModel(classifier), run.TextColumns(), false, pool, use);
  }
  return run.Finish();
}

PredictionCounts PredictTable(const nn::Classifier& classifier,
                              std::unique_ptr<io::TableSource> rows, const std::string& name,
                              const DataFiles& files, const TableConsumer& consume,
                              ThreadPool& pool, const Progress& progress) {
  PredictionRun run(classifier, files, consume, pool, progress);
  io::DataInput input(std::move(rows), name, LocationToPredict(files), progress);
  io::ReadModelRows(input, InputOfModel(classifier), run.TextColumns(), false, pool,
                    [&run](const io::ModelRows& more) { run.Add(more); });
  return run.Finish();
}

}  // namespace neural::workflows
