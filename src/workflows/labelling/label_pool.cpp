#include "workflows/labelling/label_pool.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "certify/sample/row_keys.h"
#include "core/hash.h"
#include "core/score_checks.h"
#include "core/text.h"
#include "measure/rows/output_watch.h"
#include "measure/tally/name_index.h"
#include "neural/core/error.h"
#include "neural/workflows/apply.h"
#include "policy/row_scorer.h"
#include "read/files/table_files.h"
#include "read/table/column_names.h"
#include "read/table/reply_columns.h"
#include "workflows/audit/log_columns.h"
#include "workflows/deciding/log_format.h"

namespace neural::workflows {
namespace {

void RefuseWhatCannotBeLabelled(const PredictionBatch& batch, const LabellingJob& job) {
  const PredictionSchema& schema = *batch.schema;
  if (schema.multilabel) {
    throw Error("These rows have tags, and labelling asks for one class a row.",
                "Label a sample of them in another way, and give that to neural threshold.");
  }
  if (schema.layout == Layout::kCorrectness || schema.layout == Layout::kNoScores) {
    throw Error("Labelling needs each row's predicted class and its score.",
                "Name their columns with --prediction and --scores.", "prediction");
  }
  if (!batch.weights.empty()) throw Error("The guarantee counts rows, and takes no weights.");
  if (!job.precision &&
      KeptColumn(batch, job.marked ? kSampleColumn : kDecisionColumn) == nullptr) {
    throw Error(
        fmt::format("There is no column {}, so these rows are no log of that kind.",
                    Quoted(job.marked ? kSampleColumn : kDecisionColumn)),
        job.marked ? "Give what neural apply --audit wrote." : "Give what neural apply wrote.",
        "audit");
  }
}

class PoolReader {
 public:
  PoolReader(const LabellingJob& job, std::optional<policy::Policy> writer)
      : job_(job), writer_(std::move(writer)), group_(job.group) {
    if (writer_ && !group_ && !job.independent) group_ = writer_->promise.group;
    keys_.emplace(group_, std::nullopt);
  }

  io::InputOptions Input() const {
    io::InputOptions input = job_.input;
    input.truth = io::Truth::kOptional;
    input.open_set = true;
    input.keep.clear();
    input.keep_if = [this](std::string_view name) {
      const std::string key = io::NameKey(name);
      if (key == kDecisionColumn || key == kSampleColumn || key == kTimeColumn) return true;
      if (!job_.data && io::HasName(job_.show, name)) return true;
      if (!job_.precision) return job_.review && NamesAColumnOfTheLog(name);
      if (group_) return metrics::IsColumnOfGroup(name, *group_);
      return !job_.independent && metrics::MayHoldGroups(name);
    };
    // A log has the answer and the confidence that met the threshold, whatever else it kept.
    input.revise = [this, input](std::span<const std::string> columns) mutable {
      const auto has = [&](const char* name) { return io::HasName(columns, name); };
      is_log_ = has(kDecisionColumn) && has(kConfidenceColumn) && has(kPredictionColumn);
      if (!io::HoldsReplies(columns)) input.answer.reset();  // It is for the file of --add.
      if (!is_log_) {
        // A guess could take the model's own answers for labels, and certify anything.
        if (!input.label && !input.labels_file) input.truth = io::Truth::kUnused;
        return input;
      }
      input.scores = {kConfidenceColumn};
      input.prediction = kPredictionColumn;
      input.classes.clear();
      input.positive.reset();
      input.skip_invalid = input.keeps_invalid = true;
      if (writer_ && writer_->scores.score_kind == ScoreKind::kRaw)
        input.score_kind = ScoreKind::kRaw;
      return input;
    };
    return input;
  }

  void Add(const PredictionBatch& batch, ThreadPool& pool) {
    if (batch.rows() == 0) return;
    if (!form_) Start(batch);
    output_.Add(batch, pool);
    const size_t first = rows_.rows();
    Score(batch, pool);
    const std::vector<int32_t> numbers = classes_.Number(batch.schema->classes);
    for (size_t row = 0; row < batch.rows(); ++row) {
      int32_t& answer = rows_.answers[first + row];
      answer = batch.must_review(row) || answer < 0 ? -1 : numbers[answer];
      rows_.labels.push_back(batch.labels[row] < 0 ? -1 : numbers[batch.labels[row]]);
      if (batch.ids == nullptr) ids_.Add(std::to_string(first + row + 1));
    }
    if (batch.ids != nullptr) ids_.Append(*batch.ids);
    if (job_.precision && !job_.independent) {
      PredictionBatch without_ids = batch;  // IdIndex refuses one that repeats.
      without_ids.ids = nullptr;
      keys_->Add(without_ids);
    }
    if (is_log_) AddLogColumns(batch);
    for (const TextColumn& column : batch.kept) {
      const auto kept = std::ranges::find(rows_.kept, column.name(), &TextColumn::name);
      if (kept != rows_.kept.end()) kept->Append(column);
    }
  }

  LabelPool Finish() {
    const std::string source = job_.paths.empty() ? "the pool" : io::NameOfInput(job_.paths);
    if (!form_) throw Error(fmt::format("{} has no rows.", source));
    rows_.index = io::IdIndex(std::move(ids_), job_.seed, source);
    rows_.policy.scores = output_.Describe(*form_);
    if (writer_) TakeModelOfWriter();
    classes_.Number(job_.input.classes);
    rows_.classes = classes_.names();
    FindGroups();
    return std::move(rows_);
  }

 private:
  void Start(const PredictionBatch& batch) {
    RefuseWhatCannotBeLabelled(batch, job_);
    if (is_log_ && job_.input.positive && !(writer_ && writer_->positive == job_.input.positive)) {
      throw Error("A log holds only the confidence that its policy looked at.",
                  "Leave out --positive, and name that policy with --policy.", "positive");
    }
    if (writer_ && !is_log_) {
      throw Error("--policy names the policy that wrote a log, and these rows are no log.",
                  "Leave it out.", "policy");
    }
    form_.emplace(metrics::Form::Of(batch),
                  metrics::EvaluationOptions{
                      .view = job_.per_class ? std::optional(metrics::View::kTop1) : std::nullopt,
                      .positive = is_log_ ? std::nullopt : job_.input.positive,
                      .thresholds = {}});
    policy::Policy& policy = rows_.policy;
    policy.scores = output_.Describe(*form_);
    policy.scores.saved_prediction = !form_->scored_classes.empty() && !batch.predictions.empty();
    if (form_->view == metrics::View::kClass) {
      policy.positive = form_->scored_classes[form_->positive_class];
    }
    policy.gated = !batch.unusual.empty();
    rows_.compared_type = ComparedType(policy, batch.scores.type);
    ids_ = TextColumn(batch.ids != nullptr ? batch.ids->name() : "row");
    for (const TextColumn& column : batch.kept) {
      if (std::ranges::count(rows_.kept, column.name(), &TextColumn::name) > 0) continue;
      rows_.kept.emplace_back(column.name());
    }
  }

  void Score(const PredictionBatch& batch, ThreadPool& pool) {
    constexpr size_t kStep = 1024;
    const size_t first = rows_.rows();
    const size_t columns = batch.scores.columns;
    if (first + batch.rows() > UINT32_MAX) throw Error("A pool holds at most 4 billion rows.");
    rows_.scores.resize(first + batch.rows());
    rows_.answers.resize(rows_.rows());
    pool.ParallelFor((batch.rows() + kStep - 1) / kStep, [&](size_t task) {
      const size_t begin = task * kStep;
      const size_t end = std::min(batch.rows(), begin + kStep);
      std::vector<double> scores((end - begin) * columns);
      batch.scores.CopyRows(begin, end, scores);
      CheckScoreRows(*batch.schema, scores, columns, first + begin);
      policy::RowScorer scorer(rows_.policy, batch.scores.type);
      for (size_t row = begin; row < end; ++row) {
        const policy::Candidate answer =
            scorer.Answer(std::span(scores).subspan((row - begin) * columns, columns),
                          batch.predictions.empty() ? -1 : batch.predictions[row]);
        rows_.scores[first + row] = answer.confidence;
        rows_.answers[first + row] = answer.prediction;
      }
    });
  }

  void AddLogColumns(const PredictionBatch& batch) {
    const TextColumn& decisions = *KeptColumn(batch, kDecisionColumn);
    const TextColumn* marks = KeptColumn(batch, kSampleColumn);
    const TextColumn* times = KeptColumn(batch, kTimeColumn);
    for (size_t row = 0; row < batch.rows(); ++row) {
      const policy::Action action = ActionAt(decisions, batch, row);
      rows_.decisions.push_back(action);
      rows_.marked.push_back(static_cast<uint8_t>(marks != nullptr && FlagAt(*marks, batch, row)));
      rows_.runs.push_back(HashBytes(times != nullptr ? (*times)[row] : batch.source,
                                     static_cast<uint64_t>(action)));
    }
  }

  // The new policy is for the model's own output, as the one that wrote the log was.
  void TakeModelOfWriter() {
    policy::Policy& policy = rows_.policy;
    policy.scores = writer_->scores;
    policy.calibration = writer_->calibration;
    policy.positive = writer_->positive;
    policy.gated = writer_->gated;
    policy.provenance.model = writer_->provenance.model;
    classes_.Number(policy.scores.classes);
    if (!policy.positive) return;
    const int32_t positive = classes_.Number(std::vector{*policy.positive}).front();
    for (int32_t& answer : rows_.answers) answer = answer < 0 ? -1 : positive;
  }

  void FindGroups() {
    metrics::FoundKeys found = std::move(*keys_).Finish();
    if (found.keys.empty()) return;
    const metrics::RowKey& key = found.keys.front();
    // Only the user knows whether rows or whole groups were drawn, and each needs other labels.
    if (!group_) {
      throw Error(fmt::format("The column {} has {} values in {} rows, which may be related.",
                              Quoted(key.column), WithCommas(key.groups), WithCommas(rows_.rows())),
                  fmt::format("Give --group {} to count each value once, or --independent if the "
                              "rows were drawn one by one.",
                              Quoted(key.column)),
                  "group");
    }
    rows_.policy.promise.group = key.column;
    rows_.policy.promise.group_size = key.group_size;
    rows_.groups = std::move(found.groups.front());
  }

  const LabellingJob& job_;
  std::optional<policy::Policy> writer_;
  std::optional<std::string> group_;
  std::optional<metrics::RowKeys> keys_;
  mutable bool is_log_ = false;
  std::optional<metrics::ViewedForm> form_;
  metrics::OutputWatch output_;
  metrics::NameIndex classes_;
  TextColumn ids_;
  LabelPool rows_;
};

}  // namespace

const TextColumn* LabelPool::Kept(std::string_view name) const {
  const auto key_of = [](const TextColumn& column) { return io::NameKey(column.name()); };
  auto found = std::ranges::find(kept, name, &TextColumn::name);
  if (found == kept.end()) found = std::ranges::find(kept, io::NameKey(name), key_of);
  return found == kept.end() ? nullptr : &*found;
}

uint64_t LabelPool::Fingerprint() const {
  std::vector<uint64_t> of_class;
  of_class.reserve(classes.size());
  for (const std::string& name : classes) of_class.push_back(HashBytes(name));
  uint64_t sum = 0;
  for (size_t row = 0; row < rows(); ++row) {
    // In float32, so that the last digits, which differ between formats, do not count.
    const auto score = std::bit_cast<uint32_t>(static_cast<float>(scores[row]));
    const uint64_t answer = answers[row] < 0 ? 0 : of_class[answers[row]];
    sum += HashBytes(io::IdKey(index.ids()[row]), answer + score);
  }
  return sum;
}

LabelPool ReadLabelPool(const LabellingJob& job, ThreadPool& pool, const Progress& progress) {
  PoolReader reader(job, job.policy ? std::optional(LoadPolicyOrModel(*job.policy)) : std::nullopt);
  const RowReader read = job.read ? job.read : FileReader(job.paths, pool, progress);
  read(reader.Input(), [&](const PredictionBatch& batch) { reader.Add(batch, pool); });
  return reader.Finish();
}

bool NamesAColumnOfTheLog(std::string_view name) {
  const std::string key = io::NameKey(name);
  return key.starts_with(kPredictionColumn) || key.starts_with(kConfidenceColumn) ||
         key == kDecisionColumn || key == kAcceptedColumn;
}

}  // namespace neural::workflows
