#include "workflows/labelling/answer_sheets.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "core/csv_cell.h"
#include "core/label_keys.h"
#include "core/os/input_file.h"
#include "core/text.h"
#include "core/votes.h"
#include "neural/core/error.h"
#include "read/table/reply_columns.h"
#include "workflows/certifying/dear_answers.h"
#include "workflows/deciding/log_format.h"
#include "workflows/labelling/label_studio.h"

namespace neural::workflows {
namespace {

std::string NameOfFile(const std::string& path) {
  return std::filesystem::path(path).filename().string();
}

std::string ObjectionToSheet(const std::string& path) {
  const std::string start = ReadFileStart(path, 65536);
  const bool is_tasks =
      start.starts_with("[\n {\n  \"data\": {\n   \"neural_id\"") || start == "[]\n";
  const std::string_view header = std::string_view(start).substr(0, start.find_first_of("\r\n"));
  const bool is_sheet = header.ends_with("label") || header.ends_with("label\"");
  return is_tasks || is_sheet ? "" : "is not a sheet of neural label";
}

const TextColumn& IdsOfAnswers(const io::TableOfTexts& table, const std::string& id_column) {
  // A batch job has its own name for the id, and either side may come from one.
  const std::string_view other_name = id_column == io::kBatchIdColumn ? "id" : io::kBatchIdColumn;
  for (const auto name : std::array<std::string_view, 3>{kTaskIdKey, id_column, other_name}) {
    if (const TextColumn* ids = table.Find(name)) return *ids;
  }
  return table.Require(id_column, "Answers are matched to the pool by that column.");
}

bool IsOfBatchJob(const io::TableOfTexts& table) {
  return io::HoldsReplies(table.names) && table.Find(io::kBatchIdColumn) != nullptr &&
         table.Find("label") == nullptr;
}

// The job's file of failed requests has none.
bool HasAnyAnswer(const io::TableOfTexts& table) {
  const TextColumn* outcomes =
      table.Find(fmt::format("{}{}", io::kReplyColumn, io::kOutcomeEnding));
  for (size_t row = 0; outcomes != nullptr && row < outcomes->rows(); ++row) {
    if ((*outcomes)[row] == io::kAnswered || (*outcomes)[row] == io::kAnsweredJson) return true;
  }
  return outcomes == nullptr;
}

std::vector<LabelAnswer> AnswersInReplies(const std::string& path, const io::TableOfTexts& table,
                                          const Labelling& labelling, io::InputOptions reading,
                                          ThreadPool& pool, const Progress& progress) {
  std::vector<LabelAnswer> answers;
  if (HasAnyAnswer(table)) {
    reading.id = io::kBatchIdColumn;
    for (const auto& [id, label] : ReadAnswersOfModel(
             {.classes = labelling.classes()}, FileReader({path}, pool, progress), reading)) {
      if (!label.empty())
        answers.push_back({.id = id, .label = label, .labeller = NameOfFile(path), .place = path});
    }
  }
  if (answers.size() < table.lines.size()) {
    progress.Note(fmt::format("{}: replies that give no label: {}.", table.source,
                              WithCommas(std::ssize(table.lines) - std::ssize(answers))));
  }
  return answers;
}

}  // namespace

const OutputKind kSheetOutput = {"CSV or JSON", ".csv .json", ObjectionToSheet};

std::string SheetText(const Labelling& labelling, std::span<const ShownRow> rows) {
  std::string text = CsvCell(labelling.id_column()) + ',';
  for (const std::string& name : labelling.shown_columns()) {
    if (name != labelling.id_column()) text += CsvCell(name) + ',';
  }
  text += labelling.is_review() ? "shortlist,label\n" : "label\n";
  for (const ShownRow& row : rows) {
    text += CsvCell(row.id) + ',';
    for (const ShownRow::Cell& cell : row.cells) {
      if (cell.column != labelling.id_column()) text += CsvCell(cell.text) + ',';
    }
    if (labelling.is_review()) {
      std::string labels;
      for (const auto& [label, confidence] : row.shortlist) {
        labels += (labels.empty() ? "" : ", ") + label;
      }
      text += CsvCell(labels) + ',';
    }
    text += '\n';
  }
  return text;
}

std::vector<LabelAnswer> AnswersInTable(const io::TableOfTexts& table, const std::string& id_column,
                                        const std::string& labeller) {
  const TextColumn& ids = IdsOfAnswers(table, id_column);
  // Of two columns, the one that is not the id can only be the label.
  const bool is_pair = table.names.size() == 2 && table.Find("label") == nullptr;
  const TextColumn& labels =
      is_pair ? table.columns[&ids == table.columns.data() ? 1 : 0]
              : table.Require("label", "Give the column of the answers that name.");
  const TextColumn* labellers = table.Find(kLabellerColumn);
  const TextColumn* annotators = ids.name() == kTaskIdKey ? table.Find("annotator") : nullptr;
  const TextColumn* times = table.Find(kAnsweredAtColumn);
  const TextColumn* saw_model = table.Find(kSawModelColumn);
  // Whoever filled in a sheet saw all of its columns.
  const bool shows_model =
      table.Find("shortlist") != nullptr || table.Find(kPredictionColumn) != nullptr;
  std::vector<LabelAnswer> answers;
  for (size_t row = 0; row < ids.rows(); ++row) {
    const auto cell = [row](const TextColumn* column) {
      return column == nullptr ? "" : std::string(Trimmed((*column)[row]));
    };
    if (cell(&labels).empty()) continue;
    const std::string named =
        cell(annotators).empty() ? cell(labellers) : std::string(kAnnotatorMark) + cell(annotators);
    answers.push_back(
        {.id = cell(&ids),
         .label = cell(&labels),
         .labeller = named.empty() ? labeller : named,
         .time = cell(times),
         .saw_model = shows_model || io::ParseBoolean(cell(saw_model)).value_or(false),
         .place = table.Place(row)});
  }
  return answers;
}

std::vector<LabelAnswer> ReadLabelAnswers(const std::string& path, const Labelling& labelling,
                                          const io::InputOptions& reading, ThreadPool& pool,
                                          const Progress& progress) {
  if (auto answers = ReadLabelStudioExport(path)) return std::move(*answers);
  const io::TableOfTexts table =
      io::ReadTableOfTexts(path, reading, {}, pool, progress, io::ReplyOptions{reading.answer});
  return IsOfBatchJob(table) ? AnswersInReplies(path, table, labelling, reading, pool, progress)
                             : AnswersInTable(table, labelling.id_column(), NameOfFile(path));
}

}  // namespace neural::workflows
