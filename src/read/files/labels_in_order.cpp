#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "core/text.h"
#include "read/files/label_file.h"
#include "read/files/row_order.h"

namespace neural::io {
namespace {

constexpr const char* kSameRows =
    "Both files must hold the same rows, in the same order. Or match them by a column with --id.";

TextColumn TextsOf(const Column& column) {
  TextColumn texts(column.name);
  for (size_t row = 0; row < column.rows(); ++row) column.AddTextTo(row, texts);
  return texts;
}

// The columns of the two files that must agree, as their first rows show.
std::vector<std::pair<ColumnRef, ColumnRef>> FindKeyPairs(const Chunk& chunk) {
  std::vector<TextColumn> theirs;
  for (const Column* column : KeyColumnsOf(chunk.labels)) theirs.push_back(TextsOf(*column));
  if (theirs.empty()) return {};
  std::vector<TextColumn> ours;
  for (const Column* column : KeyColumnsOf(chunk.table)) ours.push_back(TextsOf(*column));
  std::vector<std::pair<ColumnRef, ColumnRef>> pairs;
  for (const KeyPair& pair : PairKeyColumns(ours, theirs, false)) {
    pairs.emplace_back(ColumnRef(ours[pair.ours].name(), 0, false),
                       ColumnRef(theirs[pair.theirs].name(), 0, true));
  }
  return pairs;
}

class OrderedLabels final : public LabelFile {
 public:
  OrderedLabels(std::unique_ptr<TableSource> source, std::string name, ColumnChoice choice)
      : source_(std::move(source)), name_(std::move(name)), choice_(std::move(choice)) {}

  void Attach(Chunk& chunk, ThreadPool& pool) override {
    chunk.labels.Clear();
    while (chunk.labels.rows() < chunk.rows()) {
      const Table* from = Current(pool);
      if (from == nullptr) {
        throw Error(
            fmt::format("{} has fewer labels than there are rows: it ends after {}, before {}.",
                        name_, WithCommas(attached_), chunk.table.Place(chunk.labels.rows())),
            kSameRows, "id");
      }
      chosen_.resize(std::min(chunk.rows() - chunk.labels.rows(), from->rows() - row_));
      std::iota(chosen_.begin(), chosen_.end(), row_);
      chunk.labels.AddRowsOf(*from, chosen_);
      row_ += chosen_.size();
      attached_ += std::ssize(chosen_);
    }
    if (chunk.rows() == 0) return;
    if (!key_pairs_) key_pairs_ = FindKeyPairs(chunk);
    for (const auto& [our_key, their_key] : *key_pairs_) {
      const Column* ours = our_key.FindIn(chunk);
      const Column* theirs = their_key.FindIn(chunk);
      if (ours == nullptr || theirs == nullptr ||
          std::ranges::equal(ours->numbers(), theirs->numbers()))
        continue;
      RequireSameKeys(
          TextsOf(*ours), [&](size_t row) { return chunk.table.Place(row); }, TextsOf(*theirs),
          [&](size_t row) { return chunk.labels.Place(row); });
    }
  }

  int64_t Finish(ThreadPool& pool) override {
    const Table* more = Current(pool);
    if (more == nullptr) return 0;
    throw Error(fmt::format("there are more labels than rows: these end after {}, before {}.",
                            WithCommas(attached_), more->Place(row_)),
                kSameRows, "id");
  }

 private:
  // The table that holds the next row, or null at the end.
  const Table* Current(ThreadPool& pool) {
    while (tables_.empty() || row_ == tables_.front().rows()) {
      row_ = 0;
      if (!tables_.empty()) {
        tables_ = tables_.subspan(1);
        continue;
      }
      tables_ = source_->Next(pool, choice_);
      if (tables_.empty()) return nullptr;
    }
    return &tables_.front();
  }

  std::unique_ptr<TableSource> source_;
  std::string name_;
  ColumnChoice choice_;
  std::span<Table> tables_;  // Those not yet used up.
  size_t row_ = 0;           // In the first of them.
  int64_t attached_ = 0;
  std::vector<int64_t> chosen_;
  std::optional<std::vector<std::pair<ColumnRef, ColumnRef>>> key_pairs_;
};

}  // namespace

std::unique_ptr<LabelFile> LabelsInOrder(std::unique_ptr<TableSource> labels, std::string name,
                                         ColumnChoice choice) {
  return std::make_unique<OrderedLabels>(std::move(labels), std::move(name), std::move(choice));
}

}  // namespace neural::io
