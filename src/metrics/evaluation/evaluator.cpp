#include "neural/metrics/evaluator.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "metrics/rows/batch_checks.h"
#include "metrics/tally/tallies.h"

namespace neural::metrics {
namespace {

constexpr std::string_view kEvaluatorMagic = "neural evaluator";
// Version 2 adds the ids of mistakes.
constexpr uint32_t kEvaluatorFormatVersion = 2;
constexpr int kMostCalibrationBins = 10'000;

// FNV-1a. A flipped bit in a count would otherwise pass for another count.
uint64_t EvaluatorChecksum(std::string_view bytes) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001B3;
  return hash;
}

void CheckEvaluationOptions(const EvaluationOptions& options) {
  if (options.bins < 1 || options.bins > kMostCalibrationBins) {
    throw Error(fmt::format("Cannot make {} calibration bins.", options.bins),
                fmt::format("Give --bins a number from 1 to {}.", kMostCalibrationBins));
  }
  for (const double threshold : options.thresholds) {
    if (!std::isfinite(threshold)) {
      throw Error(fmt::format("A threshold must be a finite number, not {}.", threshold));
    }
  }
}

void TransferOptions(Archive& archive, EvaluationOptions& options) {
  bool has_view = options.view.has_value();
  bool has_positive = options.positive.has_value();
  View view = options.view.value_or(View::kTop1);
  std::string positive = options.positive.value_or("");
  archive.Choice(view, View::kClass);
  archive(has_view, has_positive, positive, options.thresholds, options.bins, options.mistakes,
          options.bounded);
  if (has_view) options.view = view;
  if (has_positive) options.positive = positive;
}

void TransferForm(Archive& archive, Form& form) {
  archive.Choice(form.layout, Layout::kNoScores);
  archive.Choice(form.score_kind, ScoreKind::kRaw);
  archive.Choice(form.score_type, ScoreType::kFloat64);
  archive(form.scored_classes, form.scored_class, form.classes_are_ordered, form.has_scores,
          form.has_answers, form.has_weights, form.has_slices);
  Archive::Require(form.scored_class == 0 || form.scored_class == 1);
  Archive::Require(form.layout != Layout::kOneScore || form.scored_classes.size() == 2);
  Archive::Require(form.has_scores || form.scored_classes.empty());
}

}  // namespace

struct Evaluator::State {
  EvaluationOptions options;
  int64_t skipped_rows = 0;
  std::optional<Tallies> tallies;  // From the first row on.

  void Transfer(Archive& archive) {
    TransferOptions(archive, options);
    CheckEvaluationOptions(options);
    bool has_rows = tallies.has_value();
    archive(skipped_rows, has_rows);
    if (!has_rows) return;
    Form form = tallies ? tallies->form() : Form();
    TransferForm(archive, form);
    if (archive.reading()) tallies.emplace(form, options);
    tallies->Transfer(archive);
  }
};

Evaluator::Evaluator(EvaluationOptions options) : state_(std::make_unique<State>()) {
  CheckEvaluationOptions(options);
  state_->options = std::move(options);
}

Evaluator::Evaluator(const Evaluator& other) : state_(std::make_unique<State>(*other.state_)) {}
Evaluator::Evaluator(Evaluator&& other) noexcept = default;
Evaluator::~Evaluator() = default;

Evaluator& Evaluator::operator=(Evaluator other) noexcept {
  state_.swap(other.state_);
  return *this;
}

const EvaluationOptions& Evaluator::options() const { return state_->options; }

int64_t Evaluator::rows() const { return state_->tallies ? state_->tallies->rows() : 0; }

int64_t Evaluator::skipped_rows() const { return state_->skipped_rows; }

void Evaluator::Add(const PredictionBatch& batch, ThreadPool& pool) {
  if (batch.rows() > 0 || batch.scores.rows > 0) {
    CheckBatch(batch, pool);
    const Form form = Form::Of(batch);
    if (!state_->tallies) state_->tallies.emplace(form, options());
    state_->tallies->form().RequireSame(form);
    state_->tallies->Add(batch, pool);
  }
  state_->skipped_rows += batch.skipped_rows;
}

void Evaluator::Merge(const Evaluator& other) {
  if (options() != other.options()) {
    throw Error("Evaluators with different options cannot be merged.",
                "Make all parts with the same view, thresholds, bins and bounded setting.");
  }
  const State copy_of_self = &other == this ? *state_ : State();
  const State& more = &other == this ? copy_of_self : *other.state_;
  if (more.tallies && state_->tallies) {
    state_->tallies->form().RequireSame(more.tallies->form());
    state_->tallies->Merge(*more.tallies);
  } else if (more.tallies) {
    state_->tallies.emplace(*more.tallies);
  }
  state_->skipped_rows += more.skipped_rows;
}

Evaluation Evaluator::Compute(ThreadPool& pool) const& { return Evaluator(*this).Compute(pool); }

Evaluation Evaluator::Compute(ThreadPool& pool) && {
  if (!state_->tallies) {
    throw Error(state_->skipped_rows > 0 ? "Every row is invalid, so there is nothing to measure."
                                         : "There are no rows to measure.");
  }
  Evaluation evaluation;
  evaluation.skipped_rows = state_->skipped_rows;
  evaluation.bounded = options().bounded;
  std::move(*state_->tallies).Describe(pool, evaluation);
  state_->tallies.reset();
  return evaluation;
}

std::string Evaluator::Serialize() const {
  Archive body;
  state_->Transfer(body);
  if (body.needed_version() > body.version()) {
    body = Archive(body.needed_version());
    state_->Transfer(body);
  }
  std::string bytes = body.TakeBytes();
  uint32_t version = body.version();
  uint64_t checksum = EvaluatorChecksum(bytes);
  Archive header;
  header(version, checksum);
  bytes.insert(0, std::string(kEvaluatorMagic) + header.TakeBytes());
  return bytes;
}

Evaluator Evaluator::Deserialize(std::string_view bytes) {
  if (!bytes.starts_with(kEvaluatorMagic)) throw Error("These bytes are not a saved evaluator.");
  Archive archive(bytes.substr(kEvaluatorMagic.size()));
  uint32_t version = 0;
  archive(version);
  if (version == 0 || version > kEvaluatorFormatVersion) {
    throw Error(
        fmt::format("The evaluator was saved in format version {}; this neural reads up to {}.",
                    version, kEvaluatorFormatVersion),
        "Upgrade neural.");
  }
  uint64_t checksum = 0;
  archive(checksum);
  Archive::Require(checksum == EvaluatorChecksum(archive.unread()));
  archive = Archive(archive.unread(), version);
  Evaluator evaluator;
  evaluator.state_->Transfer(archive);
  Archive::Require(archive.unread().empty());
  return evaluator;
}

Evaluation Evaluate(const PredictionBatch& predictions, const EvaluationOptions& options,
                    ThreadPool& pool) {
  Evaluator evaluator(options);
  evaluator.Add(predictions, pool);
  return std::move(evaluator).Compute(pool);
}

}  // namespace neural::metrics
