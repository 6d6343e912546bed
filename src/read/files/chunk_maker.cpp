#include "read/files/chunk_maker.h"

#include <algorithm>
#include <utility>

#include "neural/core/error.h"
#include "read/files/nested_columns.h"
#include "read/table/column_names.h"
#include "read/table/decimal_marks.h"

namespace neural::io {
namespace {

// Adds the columns at paths before the labels are matched, since one may be their id.
class TablesWithPaths final : public TableSource {
 public:
  TablesWithPaths(std::unique_ptr<TableSource> source, std::vector<std::string> paths)
      : source_(std::move(source)), paths_(std::move(paths)) {}

  std::span<Table> Next(ThreadPool& pool, const ColumnChoice& choice) override {
    const std::span<Table> tables = source_->Next(pool, choice);
    for (Table& table : tables) AddColumnsAtPaths(paths_, table);
    return tables;
  }
  double share() const override { return source_->share(); }

 private:
  std::unique_ptr<TableSource> source_;
  std::vector<std::string> paths_;
};

}  // namespace

SourceOptions SourceOptionsOf(const InputOptions& reading, const Progress& progress) {
  return {.encoding = reading.encoding,
          .decimal_mark = AsDecimalMark(reading.decimal),
          .skips_totals = reading.skip_invalid,
          .has_header = reading.header,
          .progress = progress,
          .sheet = reading.sheet,
          .separator = reading.separator};
}

void ChunkMaker::AddLabels(std::unique_ptr<TableSource> labels, std::string name,
                           const InputOptions& reading, bool rows_may_lack_labels) {
  NamedColumns named = *named_;
  if (reading.labels_id && !reading.id) {
    throw Error("--labels-id names the id of the labels, and nothing names that of the rows.",
                "Give --id too.", "id");
  }
  for (const auto& id : {reading.id, reading.labels_id}) {
    if (id) named.texts.push_back(*id);
  }
  if (reading.labels_id) named.all.push_back(*reading.labels_id);
  labels = std::make_unique<TablesWithPaths>(std::move(labels), named.all);
  ColumnChoice choice = ChunkMaker(std::move(named)).Choice();
  if (!reading.id) {
    labels_ = LabelsInOrder(std::move(labels), std::move(name), std::move(choice));
    return;
  }
  labels_ = LabelsById(std::move(labels), std::move(name), std::move(choice),
                       {.id = *reading.id,
                        .labels_id = reading.labels_id.value_or(""),
                        .rows_may_lack_labels = rows_may_lack_labels || reading.skip_invalid,
                        .labels_may_lack_rows = reading.skip_invalid,
                        .rows_may_repeat = rows_may_lack_labels && reading.skip_invalid});
}

ColumnChoice ChunkMaker::Choice(std::function<bool(std::string_view name)> is_wanted) const {
  auto text_keys = std::make_shared<Dictionary>();
  for (const std::string& name : named_->texts) text_keys->Intern(NameKey(name));
  std::vector<std::string> paths = named_->all;
  std::erase_if(paths, [](const std::string& name) { return name.find('.') == std::string::npos; });
  return [named = named_, text_keys, paths = std::move(paths), is_wanted = std::move(is_wanted)](
             std::string_view name, size_t position) {
    const bool is_named =
        text_keys->size() > 0 &&
        (text_keys->Find(NameKey(name)) >= 0 || text_keys->Find(std::to_string(position + 1)) >= 0);
    if (is_named || (named->is_text && named->is_text(name)) ||
        std::ranges::any_of(paths,
                            [name](const std::string& path) { return LeadsInto(path, name); })) {
      return ColumnUse::kText;
    }
    return !is_wanted || is_wanted(name) ? ColumnUse::kValues : ColumnUse::kNone;
  };
}

void ChunkMaker::Add(std::span<Table> tables, ThreadPool& pool,
                     const std::function<void(std::span<Chunk>)>& use) {
  if (tables.empty()) return;
  for (const Table& table : tables) skipped_rows_ += table.skipped_rows;
  // Empty tables go to the back, where their buffers stay for the source to use again.
  const auto empty =
      std::ranges::stable_partition(tables, [](const Table& table) { return table.rows() > 0; });
  tables = tables.first(std::max<size_t>(1, tables.size() - empty.size()));
  chunks_.resize(std::max(chunks_.size(), tables.size()));
  pool.ParallelFor(tables.size(), [&](size_t i) {
    std::swap(chunks_[i].table, tables[i]);
    AddColumnsAtPaths(named_->all, chunks_[i].table);
  });
  for (size_t i = 0; i < tables.size() && labels_; ++i) labels_->Attach(chunks_[i], pool);
  use(std::span(chunks_).first(tables.size()));
  for (size_t i = 0; i < tables.size(); ++i) std::swap(chunks_[i].table, tables[i]);
}

int64_t ChunkMaker::Finish(ThreadPool& pool) {
  return skipped_rows_ + (labels_ ? labels_->Finish(pool) : 0);
}

}  // namespace neural::io
