#include "workflows/training/plan/splits.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/text.h"
#include "neural/core/error.h"
#include "workflows/training/plan/defaults.h"

namespace neural::workflows {
namespace {

// With no mistake among them, 59 rows certify 95% and 299 certify 99%.
constexpr size_t kFewestRowsToCertify = 59;
constexpr size_t kRowsToCertifyWell = 300;

Error TooFewRowsToTrain(size_t rows) {
  return Error(fmt::format("Of {} rows, under 2 are left to train on.", WithCommas(rows)),
               "Give more rows, lower --holdout, or do without --patience and --calibrate.",
               "holdout");
}

Error TooFewGroups(const data::Groups& groups) {
  return Error(
      fmt::format("The {} rows form only {} of related ones, too few to set any aside.",
                  WithCommas(groups.rows()), groups.count() == 1 ? "one group" : "two groups"),
      "Give rows that differ more. If they were drawn one by one, and new rows will "
      "repeat them as they repeat each other, say so with --independent.",
      "independent");
}

bool FitsAClass(const data::RawRows& rows, size_t row) {
  return rows.fits_no_class.empty() || rows.fits_no_class[row] == 0;
}

// On an encoder a few rows teach the model, and it still takes many to certify it.
double LargestDefaultHoldout(const TrainingOptions& options) { return options.encoder ? 0.5 : 0.3; }

// The share of so many rows, or groups.
double DefaultHoldout(size_t draws, const TrainingOptions& options,
                      size_t wanted = kRowsToCertifyWell) {
  return std::clamp(static_cast<double>(wanted) / static_cast<double>(draws), 0.1,
                    LargestDefaultHoldout(options));
}

}  // namespace

SplitPlanner::SplitPlanner(const data::RawRows& rows, Relations& relations,
                           const TrainingOptions& options, const Progress& progress)
    : rows_(rows),
      relations_(relations),
      holdout_(options.holdout.value_or(DefaultHoldout(rows.rows(), options))) {
  const size_t count = data::ShareOfRows(holdout_, rows.rows());
  if (rows.rows() < count + 2) throw TooFewRowsToTrain(rows.rows());
  if (relations.split_by_time() && !HoldOutLatest(count, options, progress)) {
    relations.times->decide_split = false;
  }
  groups_ = GroupsToKeepTogether(relations, progress);
  if (!relations.split_by_time()) HoldOutAtRandom(options);
  for (size_t row = 0; row < rows.rows(); ++row) {
    if (!splitter_->IsHeldOut(row) && FitsAClass(rows, row)) rows_left_.push_back(row);
  }
  if (rows_left_.size() < 2) throw TooFewRowsToTrain(rows.rows());
}

void SplitPlanner::HoldOutAtRandom(const TrainingOptions& options) {
  splitter_.emplace(groups_, options.seed);
  // A group certifies no more than one row does, so the default counts groups.
  if (!options.holdout && groups_.any_related()) {
    // Where many rows are related, a threshold must pass on two samples that differ, and on small
    // ones either may fail by chance.
    const size_t wanted =
        kRowsToCertifyWell * (20 * groups_.RelatedRows() > groups_.rows() ? 2 : 1);
    const size_t groups =
        data::ShareOfRows(DefaultHoldout(groups_.count(), options, wanted), groups_.count());
    const double share =
        static_cast<double>(splitter_->RowsOfFirst(groups)) / static_cast<double>(rows_.rows());
    holdout_ = std::clamp(share, holdout_, LargestDefaultHoldout(options));
  }
  const size_t count = data::ShareOfRows(holdout_, rows_.rows());
  if (splitter_->HoldOut(count) == 0 && count > 0) throw TooFewGroups(groups_);
}

bool SplitPlanner::HoldOutLatest(size_t count, const TrainingOptions& options,
                                 const Progress& progress) {
  const RowTimes& times = *relations_.times;
  const size_t held_out =
      splitter_.emplace(relations_.duplicates, times.times, options.seed).HoldOut(count);
  if (options.time && count > 0 && held_out == 0) {
    throw Error(fmt::format("All rows have the same time in column {}, so none are the latest.",
                            Quoted(times.column)),
                "Leave out --time.", "time");
  }
  // With two or three dates in all, a cut between them may take most rows, or next to none.
  if (!options.time && (held_out > std::max(count, rows_.rows() / 2) * 6 / 5 ||
                        (count > 0 && 5 * held_out <= count))) {
    return false;
  }
  progress.Note(fmt::format(
      "{}, so the latest are {}{}.",
      options.time ? fmt::format("Column {} says when the rows happened", Quoted(times.column))
                   : fmt::format("The rows are in the order of column {}", Quoted(times.column)),
      count > 0 ? "held out" : "the ones to validate on",
      options.time ? "" : " (--independent draws them at random)"));
  return true;
}

data::RowSplit SplitPlanner::Finish(const TrainingOptions& options) && {
  const size_t validation = ValidationRows(options, rows_left_.size());
  const data::RowSplit drawn = std::move(*splitter_).Finish(validation, *options.members);
  data::RowSplit split{.holdout = drawn.holdout};
  std::vector<size_t> rows_of_folds(*options.members);
  for (size_t i = 0; i < drawn.validation.size(); ++i) {
    if (!FitsAClass(rows_, drawn.validation[i])) continue;
    split.validation.push_back(drawn.validation[i]);
    split.folds.push_back(drawn.folds[i]);
    ++rows_of_folds[drawn.folds[i]];
  }
  if (rows_left_.size() < std::ranges::max(rows_of_folds) + 2)
    throw TooFewRowsToTrain(rows_.rows());
  if (validation > 0 && split.validation.empty()) {
    throw groups_.count() <= 2 ? TooFewGroups(groups_) : TooFewRowsToTrain(rows_.rows());
  }
  if (options.model == Model::kEnsemble) {
    split.training = std::move(rows_left_);
  } else {
    std::ranges::set_difference(rows_left_, split.validation, std::back_inserter(split.training));
  }
  return split;
}

void NoteSmallHoldout(std::span<const size_t> holdout, const Relations& relations,
                      const TrainingOptions& options, const Progress& progress) {
  if (holdout.empty()) return;
  size_t draws = relations.duplicates.Among(holdout).count();
  for (const GroupColumn& column : relations.columns) {
    draws = std::min(draws, column.groups.Among(holdout).count());
  }
  // A run on an encoder takes long enough to be worth stopping for a mere doubt.
  if (draws >= (options.encoder ? kRowsToCertifyWell / 2 : kFewestRowsToCertify)) return;
  const size_t all = relations.duplicates.rows();
  const size_t more = all * kRowsToCertifyWell / draws - all;
  progress.Note(fmt::format(
      "The holdout has {} {}, {} to certify 95% precision: that takes {} without a mistake, and "
      "often {}.\nFor that many, label about {} more rows, or raise --holdout.",
      draws, draws == holdout.size() ? "rows" : "groups of related rows",
      draws < kFewestRowsToCertify ? "too few" : "which may be too few", kFewestRowsToCertify,
      kRowsToCertifyWell, WithCommas(more)));
}

}  // namespace neural::workflows
