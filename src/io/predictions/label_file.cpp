#include "io/predictions/label_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "io/table/column_names.h"
#include "neural/core/error.h"

namespace neural::io {
namespace {

constexpr const char* kSameRows = "Both files must hold the same rows, in the same order.";

void AppendTableRows(const Table& from, size_t begin, size_t count, Table& to) {
  for (size_t i = 0; i < from.columns.size(); ++i) {
    const Column& source = from.columns[i];
    auto target = i < to.columns.size() && to.columns[i].name == source.name
                      ? to.columns.begin() + static_cast<ptrdiff_t>(i)
                      : std::ranges::find(to.columns, source.name, &Column::name);
    if (target == to.columns.end() || target->rows() > to.rows()) {
      target = to.columns.emplace(to.columns.end());
      target->name = source.name;
      target->decimal_mark = source.decimal_mark;
    }
    if (source.rows() == 0) continue;
    target->Resize(to.rows());
    for (size_t row = begin; row < begin + count; ++row) target->AddCellOf(source, row);
  }
  const std::span<const int64_t> lines = std::span(from.lines).subspan(begin, count);
  to.lines.insert(to.lines.end(), lines.begin(), lines.end());
}

void CompareRowIds(const Chunk& chunk) {
  if (!chunk.labels.has_names) return;
  for (const Column& theirs : chunk.labels.columns) {
    if (theirs.rows() != chunk.rows() || !NamesRowId(theirs.name)) continue;
    const Column* ours = ColumnRef(theirs.name, 0, false).FindIn(chunk);
    for (size_t row = 0; ours != nullptr && row < chunk.rows(); ++row) {
      if (ours->Label(row) == theirs.Label(row)) continue;
      throw Error(
          fmt::format("{}, column {} is {}, but in {} it is {}.", chunk.predictions.Place(row),
                      Printable(ours->name), Quoted(ours->Text(row)), chunk.labels.Place(row),
                      Quoted(theirs.Text(row))),
          kSameRows);
    }
  }
}

}  // namespace

bool NamesRowId(std::string_view name) {
  const std::vector<size_t> cuts = WordBoundaries(name);
  if (name.empty() || Lowercase(name.substr(cuts[cuts.size() - 2])) != "id") return false;
  return !NameHints::Of(name.substr(0, name.size() - 2)).any();
}

LabelFile::LabelFile(ByteSource source)
    : name_(source.name()), source_(OpenTable(std::move(source))) {}

const Table* LabelFile::Current(ThreadPool& pool, const ColumnFilter& wanted) {
  while (chunks_.empty() || row_ == chunks_.front().rows()) {
    row_ = 0;
    if (!chunks_.empty()) {
      chunks_ = chunks_.subspan(1);
      continue;
    }
    chunks_ = source_->Next(pool, wanted);
    if (chunks_.empty()) return nullptr;
  }
  return &chunks_.front();
}

void LabelFile::Attach(Chunk& chunk, ThreadPool& pool, const ColumnFilter& wanted) {
  Table& labels = chunk.labels;
  labels.lines.clear();
  for (Column& column : labels.columns) column.Clear();
  while (labels.rows() < chunk.rows()) {
    const Table* from = Current(pool, wanted);
    if (from == nullptr) {
      throw Error(fmt::format("{} ends after {} labels, but the predictions go on: {}.", name_,
                              WithCommas(attached_), chunk.predictions.Place(labels.rows())),
                  kSameRows);
    }
    labels.source = name_;
    labels.unit = from->unit;
    labels.has_names = from->has_names;
    labels.is_sparse = from->is_sparse;
    const size_t count = std::min(chunk.rows() - labels.rows(), from->rows() - row_);
    AppendTableRows(*from, row_, count, labels);
    row_ += count;
    attached_ += static_cast<int64_t>(count);
  }
  for (Column& column : labels.columns) {
    if (column.rows() > 0) column.Resize(labels.rows());
  }
  CompareRowIds(chunk);
}

void LabelFile::Finish(ThreadPool& pool) {
  const Table* more = Current(pool, [](std::string_view) { return false; });
  if (more == nullptr) return;
  throw Error(fmt::format("the predictions end after {} rows, but the labels go on: {}.",
                          WithCommas(attached_), more->Place(row_)),
              kSameRows);
}

}  // namespace neural::io
