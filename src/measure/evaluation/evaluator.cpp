#include "neural/metrics/evaluator.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <utility>
#include <variant>

#include "measure/rows/batch_checks.h"
#include "measure/rows/output_watch.h"
#include "measure/tags/tag_tallies.h"
#include "measure/tally/tallies.h"

namespace neural::metrics {
namespace {

constexpr std::string_view kEvaluatorMagic = "neural evaluator";
// Version 2 adds the ids of mistakes, tags, slices by several columns, and `by_class`.
constexpr uint32_t kEvaluatorFormatVersion = 3;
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
                fmt::format("Give --bins a number from 1 to {}.", kMostCalibrationBins), "bins");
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
  if (archive.version() >= 2) archive(options.by_class);
  if (has_view) options.view = view;
  if (has_positive) options.positive = positive;
}

void TransferForm(Archive& archive, Form& form) {
  archive.Choice(form.layout, Layout::kNoScores);
  archive.Choice(form.score_kind, ScoreKind::kRaw);
  archive.Choice(form.score_type, ScoreType::kFloat64);
  archive(form.scored_classes, form.scored_class, form.classes_are_ordered, form.has_scores,
          form.has_answers, form.has_weights, form.has_slices);
  if (archive.version() >= 2) archive(form.multilabel, form.slice_columns);
  if (archive.version() >= 3) archive(form.has_predicted_tags);
  const bool knows_tags = form.has_scores
                              ? form.layout == Layout::kScorePerClass
                              : form.layout == Layout::kNoScores && form.has_predicted_tags;
  Archive::Require(!form.multilabel || (knows_tags && !form.scored_classes.empty()));
  Archive::Require(form.scored_class == 0 || form.scored_class == 1);
  Archive::Require(form.layout != Layout::kOneScore || form.scored_classes.size() == 2);
  Archive::Require(form.has_scores || form.multilabel || form.scored_classes.empty());
}

}  // namespace

struct Evaluator::State {
  EvaluationOptions options;
  int64_t skipped_rows = 0;
  std::array<int64_t, static_cast<size_t>(Failure::kOffList) + 1> failures{};
  std::optional<std::variant<Tallies, TagTallies>> tallies;  // From the first row on.
  OutputWatch output;

  void Begin(const Form& first) {
    if (first.multilabel) tallies.emplace(TagTallies(first, options));
    if (!first.multilabel) tallies.emplace(Tallies(first, options));
  }

  const Form& form() const {
    return std::visit([](const auto& own) -> const Form& { return own.form(); }, *tallies);
  }

  void Transfer(Archive& archive) {
    TransferOptions(archive, options);
    CheckEvaluationOptions(options);
    bool has_rows = tallies.has_value();
    archive(skipped_rows, has_rows);
    if (!has_rows) return;
    Form stored = tallies ? form() : Form();
    TransferForm(archive, stored);
    if (archive.reading()) Begin(stored);
    std::visit([&](auto& own) { own.Transfer(archive); }, *tallies);
    if (archive.version() < 3) return;
    output.Transfer(archive);
    archive.Bytes(std::span<int64_t>(failures));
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

int64_t Evaluator::rows() const {
  return state_->tallies ? std::visit([](const auto& own) { return own.rows(); }, *state_->tallies)
                         : 0;
}

int64_t Evaluator::skipped_rows() const { return state_->skipped_rows; }

void Evaluator::Add(const PredictionBatch& batch, ThreadPool& pool) {
  if (batch.rows() > 0 || batch.scores.rows > 0) {
    CheckBatch(batch, pool);
    const Form form = Form::Of(batch);
    if (!state_->tallies) state_->Begin(form);
    state_->form().RequireSame(form);
    std::visit([&](auto& own) { own.Add(batch, pool); }, *state_->tallies);
    state_->output.Add(batch, pool);
    for (const Failure failure : batch.failures)
      ++state_->failures.at(static_cast<size_t>(failure));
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
    state_->form().RequireSame(more.form());
    std::visit([&]<typename Kind>(Kind& own) { own.Merge(std::get<Kind>(*more.tallies)); },
               *state_->tallies);
  } else if (more.tallies) {
    state_->tallies.emplace(*more.tallies);
  }
  state_->output.Merge(more.output);
  state_->skipped_rows += more.skipped_rows;
  for (size_t i = 0; i < more.failures.size(); ++i) state_->failures[i] += more.failures[i];
}

Evaluation Evaluator::Compute(ThreadPool& pool) const& { return Evaluator(*this).Compute(pool); }

Evaluation Evaluator::Compute(ThreadPool& pool) && {
  if (!state_->tallies) {
    throw Error(state_->skipped_rows > 0 ? "Every row is invalid, so there is nothing to measure."
                                         : "There are no rows to measure.");
  }
  Evaluation evaluation;
  evaluation.skipped_rows = state_->skipped_rows;
  const auto count = [this](Failure failure) {
    return state_->failures[static_cast<size_t>(failure)];
  };
  evaluation.failures = {count(Failure::kFailed), count(Failure::kRefused), count(Failure::kCutOff),
                         count(Failure::kOffList)};
  evaluation.bounded = options().bounded;
  evaluation.output = state_->output.Describe(state_->form());
  std::visit([&](auto& own) { std::move(own).Describe(pool, evaluation); }, *state_->tallies);
  state_->tallies.reset();
  return evaluation;
}

std::string Evaluator::Serialize() const {
  Archive body(kEvaluatorFormatVersion);
  state_->Transfer(body);
  std::string bytes = body.TakeBytes();
  uint32_t version = body.version();
  uint64_t checksum = EvaluatorChecksum(bytes);
  Archive header(version);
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
