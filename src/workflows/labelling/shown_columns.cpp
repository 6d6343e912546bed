#include "workflows/labelling/shown_columns.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"
#include "neural/core/error.h"
#include "read/pictures/picture_files.h"
#include "workflows/deciding/log_format.h"
#include "workflows/labelling/text_table.h"

namespace neural::workflows {
namespace {

bool NamesPictureFiles(const TextColumn& column) {
  size_t pictures = 0;
  for (size_t row = 0; row < std::min<size_t>(column.rows(), 1000); ++row) {
    if (column[row].empty()) continue;
    if (!io::IsPictureName(std::string(column[row]))) return false;
    ++pictures;
  }
  return pictures > 0;
}

}  // namespace

ShownColumns::ShownColumns(const LabelPool& pool, const LabellingJob& job, ThreadPool& threads,
                           const Progress& progress)
    : pool_(pool), is_review_(job.review) {
  if (job.data) ReadData(job, threads, progress);
  const std::vector<TextColumn>& columns = job.data ? data_ : pool.kept;
  std::vector<std::string> names = job.show;
  if (names.empty()) {
    for (const TextColumn& column : data_) {
      if (!TellsTheAnswer(column.name()) && !RepeatsTheAnswers(column)) {
        names.push_back(column.name());
      }
    }
  }
  for (const std::string& name : names) {
    const TextColumn& ids = pool.index.ids();
    if (!job.data && name == ids.name()) {
      shown_.push_back({&ids, NamesPictureFiles(ids)});
      continue;
    }
    const auto column = std::ranges::find(
        columns, Lowercase(name), [](const TextColumn& each) { return Lowercase(each.name()); });
    const bool is_there = column != columns.end();
    if (!is_review_ && (TellsTheAnswer(name) || (is_there && RepeatsTheAnswers(*column)))) {
      throw Error(fmt::format("The column {} tells what the model answered.", Quoted(name)),
                  "Leave it out of --show: a labeller who sees the answer lets errors stand.",
                  "show");
    }
    if (!is_there) {
      throw Error(fmt::format("The pool has no column {} to show.", Quoted(name)),
                  "Give --show its name, or give the file that has it with --data.", "show");
    }
    shown_.push_back({&*column, NamesPictureFiles(*column)});
  }
  if (job.data || !job.paths.empty()) {
    folder_ = std::filesystem::path(job.data ? *job.data : job.paths.front()).parent_path();
  }
}

void ShownColumns::ReadData(const LabellingJob& job, ThreadPool& threads,
                            const Progress& progress) {
  const std::string& id = pool_.index.ids().name();
  if (!job.input.id) {
    throw Error("--data is joined to the pool by an id.", "Name that column with --id.", "id");
  }
  const auto is_wanted = [&](std::string_view name) {
    const auto is_it = [name](const std::string& one) { return Lowercase(one) == Lowercase(name); };
    return job.show.empty() || is_it(id) || std::ranges::any_of(job.show, is_it);
  };
  TableOfTexts table = ReadTableOfTexts(*job.data, job.input, is_wanted, threads, progress);
  for (const std::string& name : job.show) table.Require(name, "Name its columns with --show.");
  const TextColumn& ids = table.Require(id, "--data needs the column of --id.");
  const IdIndex index(ids, 0, table.source);
  for (size_t row = 0; row < pool_.rows(); ++row) {
    const std::optional<uint32_t> found = index.Find(pool_.index.ids()[row]);
    if (!found) {
      throw Error(fmt::format("{} has no row with the id {}.", table.source,
                              Quoted(pool_.index.ids()[row])),
                  "--data needs a row for each row of the pool.", "data");
    }
    data_rows_.push_back(*found);
  }
  const std::string id_in_data = ids.name();
  data_ = std::move(table.columns);
  if (job.show.empty()) {
    std::erase_if(data_, [&](const TextColumn& column) { return column.name() == id_in_data; });
  }
}

bool ShownColumns::TellsTheAnswer(std::string_view name) const {
  const policy::Scores& scores = pool_.policy.scores;
  const auto is_it = [name](const std::string& one) { return Lowercase(one) == Lowercase(name); };
  return NamesAColumnOfTheLog(name) || is_it(scores.prediction_column.value_or("")) ||
         std::ranges::any_of(scores.score_columns, is_it);
}

bool ShownColumns::RepeatsTheAnswers(const TextColumn& column) const {
  for (uint32_t row = 0; row < pool_.rows(); ++row) {
    const int32_t answer = pool_.answers[row];
    if (answer >= 0 && Trimmed(column[RowOfCells(row)]) != pool_.classes[answer]) return false;
  }
  return true;
}

std::vector<std::string> ShownColumns::names() const {
  std::vector<std::string> names;
  names.reserve(shown_.size());
  for (const Shown& column : shown_) names.push_back(column.texts->name());
  return names;
}

ShownRow ShownColumns::Show(uint32_t row) const {
  ShownRow shown{std::string(pool_.index.ids()[row])};
  for (const auto& [texts, holds_pictures] : shown_) {
    ShownRow::Cell cell{texts->name(), std::string((*texts)[RowOfCells(row)])};
    if (holds_pictures && io::IsPictureName(cell.text)) {
      std::error_code ignored;
      const std::filesystem::path beside = folder_ / cell.text;
      cell.picture = std::filesystem::exists(beside, ignored) ? beside.string() : cell.text;
    }
    shown.cells.push_back(std::move(cell));
  }
  for (int place = 1; is_review_; ++place) {
    const std::string ending = place == 1 ? "" : fmt::format("_{}", place);
    const TextColumn* labels = pool_.Kept(kPredictionColumn + ending);
    const TextColumn* confidences = pool_.Kept(kConfidenceColumn + ending);
    if (labels == nullptr || confidences == nullptr || (*labels)[row].empty()) break;
    shown.shortlist.push_back({std::string((*labels)[row]), std::string((*confidences)[row])});
  }
  return shown;
}

}  // namespace neural::workflows
