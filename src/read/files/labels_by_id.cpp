#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "core/answers_mark.h"
#include "core/text.h"
#include "core/votes.h"
#include "neural/core/labels.h"
#include "read/files/ids.h"
#include "read/files/label_file.h"
#include "read/table/column_names.h"
#include "read/table/reply_columns.h"

namespace neural::io {
namespace {

constexpr const char* kSkipLoneIds =
    "Add the missing rows, or leave out those with no partner with --skip-invalid.";

class MatchedLabels final : public LabelFile {
 public:
  MatchedLabels(std::unique_ptr<TableSource> source, std::string name, ColumnChoice choice,
                IdMatching matching)
      : source_(std::move(source)),
        name_(std::move(name)),
        choice_(std::move(choice)),
        matching_(std::move(matching)) {}

  void Attach(Chunk& chunk, ThreadPool& pool) override {
    ReadAll(pool);
    const Table& table = chunk.table;
    chosen_.clear();
    const Column* ids = table.rows() == 0 ? nullptr : &IdsOf(table);
    for (size_t row = 0; row < table.rows(); ++row) {
      const std::string id = ids->Text(row);
      const int32_t partner = ids_.Find(IdKey(id));
      if (partner < 0 && !matching_.rows_may_lack_labels) {
        throw Error(
            fmt::format("{}: the id {} has no label in {}.", table.Place(row), Quoted(id), name_),
            kSkipLoneIds, "skip-invalid");
      }
      if (partner >= 0 && is_matched_[partner] && !matching_.rows_may_repeat)
        throw RepeatedId(table.Place(row), id, {});
      if (partner >= 0) is_matched_[partner] = true;
      chosen_.push_back(partner < 0 ? partner : LabelRowOf(partner));
    }
    chunk.labels.Clear();
    chunk.labels.AddRowsOf(all_, chosen_);
  }

  int64_t Finish(ThreadPool& pool) override {
    ReadAll(pool);
    const int64_t lone = std::count(is_matched_.begin(), is_matched_.end(), false);
    if (lone == 0 || matching_.labels_may_lack_rows) return lone;
    const size_t row =
        std::find(is_matched_.begin(), is_matched_.end(), false) - is_matched_.begin();
    throw Error(fmt::format("{}: the id {} has a label, but never occurs among the rows{}.",
                            all_.Place(first_rows_[row]), Quoted(ids_.words()[row]),
                            lone == 1 ? "" : fmt::format("; nor do {} more", WithCommas(lone - 1))),
                matching_.id == kBatchIdColumn
                    ? "A batch job puts its failed requests in a second file. Give that too, or "
                      "leave those rows out with --skip-invalid."
                    : kSkipLoneIds,
                "skip-invalid");
  }

 private:
  // The answers file of `neural label` keeps every answer for a row. With no majority it has none.
  int64_t LabelRowOf(size_t id) const {
    const auto repeats = repeats_.find(id);
    if (repeats == repeats_.end()) return first_rows_[id];
    const std::vector<std::string> names = all_.Names();
    const Column& labels = all_.columns[RequireName(names, "label", name_, "--labels")];
    const Column& labellers = all_.columns[RequireName(names, kLabellerColumn, name_, "--labels")];
    std::vector<Vote> votes;
    for (const int64_t row : repeats->second)
      votes.push_back({labels.Text(row), labellers.Text(row), labels.Text(row) != kSkippedLabel});
    const std::optional<size_t> winner = WinningVote(votes);
    return winner ? repeats->second[*winner] : -1;
  }

  const Column& IdsOf(const Table& table) const {
    return table.columns[RequireName(table.Names(), matching_.id, table.source, "--id")];
  }

  const Column& IdsOfLabels(const Table& table) const {
    const std::vector<std::string> names = table.Names();
    if (!matching_.labels_id.empty())
      return table.columns[RequireName(names, matching_.labels_id, table.source, "--labels-id")];
    if (const auto same = FindName(names, matching_.id, table.source)) return table.columns[*same];
    // A batch job calls the caller's own id so.
    const auto plain =
        matching_.id == kBatchIdColumn ? FindName(names, "id", table.source) : std::nullopt;
    if (plain) return table.columns[*plain];
    throw Error(
        fmt::format("{} has no column {}, which --id names.", table.source, Quoted(matching_.id)),
        fmt::format("Name its id with --labels-id. Its columns are {}.", ListOfNames(names, 30)),
        "labels-id");
  }

  void ReadAll(ThreadPool& pool) {
    if (!source_) return;
    all_.source = name_;
    for (std::span<Table> tables; !(tables = source_->Next(pool, choice_)).empty();) {
      for (const Table& table : tables) Add(table);
    }
    source_.reset();
    is_matched_.resize(ids_.size());
  }

  void Add(const Table& table) {
    const auto first = static_cast<int64_t>(all_.rows());
    const bool holds_answers = std::ranges::any_of(
        table.columns, [](const Column& column) { return column.name.starts_with(kAnswersMark); });
    chosen_.resize(table.rows());
    std::iota(chosen_.begin(), chosen_.end(), 0);
    all_.AddRowsOf(table, chosen_);
    const Column* ids = table.rows() == 0 ? nullptr : &IdsOfLabels(table);
    for (size_t row = 0; row < table.rows(); ++row) {
      const std::string id = ids->Text(row);
      if (id.empty())
        throw Error(table.Place(row) + ": the id is missing.", "Fill it in, or delete the row.");
      const size_t known = ids_.size();
      const size_t index = ids_.Intern(IdKey(id));
      if (index == known) {
        first_rows_.push_back(first + row);
      } else if (holds_answers) {
        repeats_.try_emplace(index, 1, first_rows_[index]).first->second.push_back(first + row);
      } else {
        throw RepeatedId(table.Place(row), id, fmt::format("{} {}", all_.unit, all_.lines[index]));
      }
    }
  }

  std::unique_ptr<TableSource> source_;  // Until it is read.
  std::string name_;
  ColumnChoice choice_;
  IdMatching matching_;
  Table all_;
  Dictionary ids_;
  // By the number of an id: its first row in all_, and if it has several, all of them.
  std::vector<int64_t> first_rows_;
  std::unordered_map<size_t, std::vector<int64_t>> repeats_;
  std::vector<bool> is_matched_;
  std::vector<int64_t> chosen_;
};

}  // namespace

std::unique_ptr<LabelFile> LabelsById(std::unique_ptr<TableSource> labels, std::string name,
                                      ColumnChoice choice, IdMatching matching) {
  return std::make_unique<MatchedLabels>(std::move(labels), std::move(name), std::move(choice),
                                         std::move(matching));
}

}  // namespace neural::io
