#include "report/words/sample_notes.h"

#include <fmt/format.h>

#include "core/text.h"
#include "report/words/number_text.h"
#include "report/words/threshold_words.h"

namespace neural::report {
namespace {

std::string SkippedNote(const metrics::SampleFigures& sample) {
  std::string note = fmt::format("{} of {} rows were left out.", WithCommas(sample.skipped_rows),
                                 WithCommas(sample.rows + sample.skipped_rows));
  if (sample.seen_rows == 0) return note;
  return note + fmt::format(" {} of them have a duplicate or an owner among the training rows.",
                            WithCommas(sample.seen_rows));
}

std::string UndecidableNote(const metrics::ThresholdChoice& choice, int64_t rows, const char* why) {
  return fmt::format("{} of the rows {}. Such a row goes to {}, whatever its score.",
                     WithCommas(rows), why, choice.target.defers() ? "the dear model" : "a person");
}

std::string CalibrationNote(const metrics::SampleFigures& sample, double temperature) {
  return fmt::format(
      "{} of the {} rows fitted a temperature ({:.3g}) and a bias for each class, and played no "
      "other part. Answers and thresholds are those of the calibrated probabilities, so apply "
      "them through the saved policy.",
      WithCommas(sample.calibration_rows), WithCommas(sample.rows), temperature);
}

std::string KeyNote(const metrics::ThresholdChoice& choice, const metrics::RowKey& key,
                    int64_t cap) {
  const std::string found =
      key.kind == metrics::RowKey::Kind::kScore
          ? fmt::format(
                "The rows look copied: those that share a score share their outcome too. "
                "There are {} different scores.",
                WithCommas(key.groups))
          : fmt::format("The {} rows are in {} groups{}.", WithCommas(choice.sample.rows),
                        WithCommas(key.groups),
                        key.kind == metrics::RowKey::Kind::kDuplicates
                            ? ", since some are duplicates"
                            : " by " + KeyPhrase(key));
  return fmt::format(
      "{} A threshold must pass on all rows, and also on {}one row of each group: {} were drawn. "
      "If the rows were sampled one by one, the promise is about rows. If whole groups were, it "
      "counts {}.",
      found, cap == 1 ? "" : "at most ", WithCommas(key.rows_used),
      cap == 1 ? "every group alike" : fmt::format("a group as its rows, up to {}", cap));
}

// Groups that cost no row need no word on how to do without them.
bool OnlyGroupsAtNoCost(const metrics::ThresholdChoice& choice) {
  return !choice.target.needs_class_view() && choice.slices.empty() &&
         choice.sample.calibration_rows == 0 &&
         choice.single_coverage == choice.outcomes.coverage();
}

std::string SingleThresholdNote(const metrics::ThresholdChoice& choice) {
  std::string single =
      choice.target.reject ? "One threshold, for the precision alone" : "One threshold";
  if (!choice.slices.empty())
    single += fmt::format(", promising nothing for each {}", SliceNoun(choice));
  if (choice.sample.calibration_rows > 0) single += ", without calibration";
  if (!choice.sample.keys.empty()) single += ", taking all rows for independent";
  const bool by_npv = choice.target.goal == metrics::Goal::kNpv;
  const double rejected = by_npv || choice.target.reject ? choice.rejection.rows() : 0;
  const double decided = (choice.outcomes.accepted() + rejected) / choice.outcomes.rows();
  const char* verb = by_npv ? "reject" : "accept";
  return fmt::format(
      "This {}s {} of the rows. {}, would {} {}.{}", choice.target.reject ? "decide" : verb,
      Percent(decided > 0 ? decided : 0), single, verb,
      *choice.single_coverage > 0 ? Percent(*choice.single_coverage) : "none",
      choice.sample.keys.empty() ? ""
                                 : " Give --independent only if they were sampled one by one.");
}

}  // namespace

std::vector<std::string> SampleNotes(const metrics::ThresholdChoice& choice) {
  const metrics::SampleFigures& sample = choice.sample;
  std::vector<std::string> notes;
  if (sample.skipped_rows > 0) notes.push_back(SkippedNote(sample));
  if (sample.unusual_rows > 0) {
    notes.push_back(UndecidableNote(choice, sample.unusual_rows, "are unlike any in training"));
  }
  if (sample.failed_rows > 0) {
    notes.push_back(UndecidableNote(choice, sample.failed_rows, "have no usable answer"));
  }
  if (const auto& calibration = choice.policy->calibration) {
    notes.push_back(CalibrationNote(sample, calibration->temperature));
  }
  for (size_t key = 0; key < sample.keys.size(); ++key) {
    notes.push_back(
        KeyNote(choice, sample.keys[key], key == 0 ? choice.policy->promise.group_cap : 1));
  }
  if (choice.single_coverage && !OnlyGroupsAtNoCost(choice))
    notes.push_back(SingleThresholdNote(choice));
  return notes;
}

}  // namespace neural::report
