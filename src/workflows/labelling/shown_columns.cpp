#include "workflows/labelling/shown_columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "neural/core/error.h"
#include "predictions/labels/class_table.h"
#include "read/pictures/picture_files.h"
#include "read/table/column_names.h"
#include "workflows/deciding/log_format.h"

namespace neural::workflows {
namespace {

constexpr size_t kRowsToLookAt = 1000;

bool NamesPictureFiles(const TextColumn& column) {
  size_t pictures = 0;
  for (size_t row = 0; row < std::min<size_t>(column.rows(), kRowsToLookAt); ++row) {
    if (column[row].empty()) continue;
    if (!io::IsPictureName(std::string(column[row]))) return false;
    ++pictures;
  }
  return pictures > 0;
}

// Named like a score, a class, a prediction or a label, and with no text but the classes.
bool LooksLikeAVerdict(const TextColumn& column, const io::ClassTable& classes) {
  if (!io::NameHints::Of(column.name()).names_role() && classes.FindLoosely(column.name()) < 0) {
    return false;
  }
  size_t texts = 0;
  const size_t rows = std::min(column.rows(), kRowsToLookAt);
  for (size_t row = 0; row < rows; ++row) {
    const std::string_view cell = Trimmed(column[row]);
    const bool is_nested = cell.starts_with('[') || cell.starts_with('{');
    texts += static_cast<int>(!is_nested && io::IsWord(cell) && classes.FindLoosely(cell) < 0);
  }
  return 2 * texts < rows;
}

}  // namespace

ShownColumns::ShownColumns(const LabelPool& pool, const LabellingJob& job, ThreadPool& threads,
                           const Progress& progress)
    : pool_(pool), is_review_(job.review) {
  if (job.data) ReadData(job, threads, progress);
  if (data_ && job.show.empty()) ChooseAmongData(progress);
  for (const std::string& name : job.show) Add(ColumnToShow(name));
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
  std::vector<std::string> wanted = job.show;
  if (!wanted.empty()) wanted.push_back(id);
  const io::TableOfTexts& table =
      data_.emplace(io::ReadTableOfTexts(*job.data, job.input, wanted, threads, progress));
  const io::IdIndex index(table.Require(id, "--data needs the column of --id."), 0, table.source);
  for (size_t row = 0; row < pool_.rows(); ++row) {
    const std::optional<uint32_t> found = index.Find(pool_.index.ids()[row]);
    if (!found) {
      throw Error(fmt::format("{} has no row with the id {}.", table.source,
                              Quoted(pool_.index.ids()[row])),
                  "--data needs a row for each row of the pool.", "data");
    }
    data_rows_.push_back(*found);
  }
}

void ShownColumns::Add(const TextColumn& column) {
  shown_.push_back({&column, NamesPictureFiles(column)});
}

void ShownColumns::ChooseAmongData(const Progress& progress) {
  const TextColumn* ids = data_->Find(pool_.index.ids().name());
  const io::ClassTable classes(pool_.classes);
  std::vector<std::string> hidden;
  for (const TextColumn& column : data_->columns) {
    if (&column == ids) continue;
    if (TellsTheAnswer(column.name()) || LooksLikeAVerdict(column, classes) ||
        RepeatsTheModel(column)) {
      hidden.push_back(column.name());
    } else {
      Add(column);
    }
  }
  if (hidden.empty()) return;
  progress.Note(
      fmt::format("Not shown, since they may give an answer away: {}.", ListOfNames(hidden)));
}

const TextColumn& ShownColumns::ColumnToShow(const std::string& name) const {
  const TextColumn& ids = pool_.index.ids();
  if (!data_ && io::NameKey(name) == io::NameKey(ids.name())) return ids;
  const TextColumn* column =
      data_ ? &data_->Require(name, "Name its columns with --show.") : pool_.Kept(name);
  if (!is_review_ && (TellsTheAnswer(name) || (column != nullptr && RepeatsTheModel(*column)))) {
    throw Error(fmt::format("The column {} tells what the model answered.", Quoted(name)),
                "Leave it out of --show: a labeller who sees the answer lets errors stand.",
                "show");
  }
  if (column != nullptr) return *column;
  throw Error(fmt::format("The pool has no column {} to show.", Quoted(name)),
              "Give --show its name, or give the file that has it with --data.", "show");
}

bool ShownColumns::TellsTheAnswer(std::string_view name) const {
  const PredictionSchema& scores = pool_.policy.scores;
  return NamesAColumnOfTheLog(name) || io::HasName(scores.score_columns, name) ||
         io::NameKey(name) == io::NameKey(scores.prediction_column.value_or(""));
}

bool ShownColumns::RepeatsTheModel(const TextColumn& column) const {
  return RepeatsTheAnswers(column) || RepeatsTheConfidences(column);
}

// A log does not say what the scores were called, but a class's score is the confidence of the rows
// that the model gave to that class.
bool ShownColumns::RepeatsTheConfidences(const TextColumn& column) const {
  constexpr int kFewestMatches = 5;
  std::vector<int> matches(pool_.classes.size());
  std::vector<int> misses(pool_.classes.size());
  for (uint32_t row = 0; row < std::min(pool_.rows(), kRowsToLookAt); ++row) {
    const double confidence = pool_.scores[row];
    if (pool_.answers[row] < 0 || confidence == std::trunc(confidence)) continue;
    const std::optional<double> number = io::ParseNumber(column[RowOfCells(row)]);
    ++(number && std::abs(*number - confidence) < 1e-4 ? matches : misses)[pool_.answers[row]];
  }
  for (size_t i = 0; i < matches.size(); ++i) {
    if (matches[i] >= kFewestMatches && misses[i] == 0) return true;
  }
  return false;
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
