#include "model/input/data_input.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "core/text.h"
#include "model/input/array_roles.h"
#include "model/input/image_table.h"
#include "predictions/guess/truth.h"
#include "read/arrays/array_table.h"
#include "read/bytes/file_format.h"
#include "read/pictures/idx_test_set.h"

namespace neural::io {
namespace {

// Of an NPZ file of labels only the array that --label names is read, since the others may have
// other lengths.
std::unique_ptr<TableSource> OpenLabels(ByteSource bytes, const SourceOptions& options,
                                        const DataLocation& location) {
  if (!location.label || location.reading.id ||
      DetectFormat(bytes, options.encoding) != FileFormat::kArrays) {
    return OpenTable(std::move(bytes), options);
  }
  const std::string name = bytes.name();
  std::vector<ArrayReader> all = OpenArrays(std::move(bytes));
  std::vector<ArrayReader> chosen;
  chosen.push_back(std::move(all[RequireName(ArrayKeys(all), *location.label, name, "--label")]));
  if (chosen.front().shape().empty())
    throw Error(chosen.front().name() + ": the array has no rows.");
  return OpenArrayTable(name, std::move(chosen), {*location.label});
}

}  // namespace

DataInput::DataInput(DataLocation location, DataPart part, Progress progress)
    : location_(std::move(location)),
      progress_(std::move(progress)),
      name_(NameOfInput(location_.paths)) {
  RefuseStandardInputTwice(location_.paths, location_.labels_file);
  if (IsFolderOfImages(location_)) {
    rows_ = OpenImageTable(ReadIdxTestSet(location_.paths.front()), name_);
    return;
  }
  SourceOptions of_rows = SourceOptionsOf(location_.reading, progress_);
  of_rows.keeps_empty_rows = location_.keeps_invalid && !location_.reading.id;
  rows_ =
      std::make_unique<TableFiles>(location_.paths, std::move(of_rows), Memory::kGrows, false,
                                   [this, part](ByteSource bytes, const SourceOptions& options) {
                                     return OpenFile(std::move(bytes), options, part);
                                   });
}

DataInput::DataInput(std::unique_ptr<TableSource> rows, std::string name, DataLocation location,
                     Progress progress)
    : location_(std::move(location)),
      progress_(std::move(progress)),
      name_(std::move(name)),
      rows_(std::move(rows)) {}

std::unique_ptr<TableSource> DataInput::OpenFile(ByteSource bytes, const SourceOptions& options,
                                                 DataPart part) {
  if (DetectFormat(bytes, options.encoding) != FileFormat::kArrays)
    return OpenTable(std::move(bytes), options);
  const std::string name = bytes.name();
  std::vector<ArrayReader> arrays = OpenArrays(std::move(bytes));
  const std::optional<ArrayRoles> roles = AssignArrayRoles(arrays, location_, part, name);
  if (!roles) {
    std::vector<std::string> keys = ArrayKeys(arrays);
    return OpenArrayTable(name, std::move(arrays), std::move(keys));
  }
  has_test_part_ = roles->has_test_part;
  std::vector<ArrayReader> chosen;
  const ArrayReader& rows = chosen.emplace_back(std::move(arrays[roles->rows]));
  const std::string rows_name = rows.name();
  if (rows.shape().empty() || rows.columns() == 0)
    throw Error(rows_name + ": the array has no columns.");
  if (rows.is_text()) throw Error(rows_name + " holds text where numbers are needed.");
  if (!roles->labels || location_.labels_file)
    return OpenArrayTable(rows_name, std::move(chosen), {std::string(kArrayRows)});
  ArrayReader& labels = arrays[*roles->labels];
  if (labels.shape().empty() || labels.rows() != rows.rows()) {
    throw Error(fmt::format("{} has {} labels than {} has rows.", labels.name(),
                            labels.rows() > rows.rows() ? "more" : "fewer", rows_name),
                "Give one label a row, in the same order.");
  }
  chosen.push_back(std::move(labels));
  return OpenArrayTable(rows_name, std::move(chosen),
                        {std::string(kArrayRows), std::string(kArrayLabels)});
}

int64_t DataInput::Read(NamedColumns named, std::string_view activity, ThreadPool& pool,
                        const std::function<void(std::span<Chunk>)>& use) {
  const InputOptions& reading = location_.reading;
  if (reading.id) named.texts.push_back(*reading.id);
  if (reading.id) named.all.push_back(*reading.id);
  if (location_.label) named.all.push_back(*location_.label);
  ChunkMaker chunks(std::move(named));
  if (location_.labels_file) {
    const std::vector<std::string> paths = {*location_.labels_file};
    const auto open = [this](ByteSource bytes, const SourceOptions& options) {
      return OpenLabels(std::move(bytes), options, location_);
    };
    chunks.AddLabels(std::make_unique<TableFiles>(paths, SourceOptionsOf(reading, progress_),
                                                  Memory::kGrows, false, open),
                     NameOfInput(paths), reading, false);
  }
  const ColumnChoice choice = chunks.Choice();
  for (std::span<Table> tables; !(tables = rows_->Next(pool, choice)).empty();) {
    chunks.Add(tables, pool, use);
    progress_.Advance(activity, rows_->share());
  }
  return chunks.Finish(pool);
}

TruthColumns DataInput::FindLabels(std::span<const Chunk> chunks, bool must_guess) const {
  const bool apart = location_.labels_file.has_value();
  const Table& table = apart ? chunks.front().labels : chunks.front().table;
  InputOptions options{.label = location_.label, .labels_file = location_.labels_file};
  options.id = location_.reading.id;
  options.labels_id = location_.reading.labels_id;
  options.renames = location_.reading.renames;
  if (IsArray(table)) {
    if (table.columns.size() == 1) return {};
    options.label = kArrayLabels;
  }
  if (!options.label && !apart && !must_guess) return {};
  std::vector<std::string> names = table.Names();
  // Among features, "label" is the label even beside a column such as "actual_price".
  if (!options.label && std::ranges::count_if(names, IsUsualLabelName) == 1)
    options.label = *std::ranges::find_if(names, IsUsualLabelName);
  if (options.label && !table.columns.empty()) {
    const size_t index = RequireName(names, *options.label, table.source, "--label");
    const Column& column = table.columns[index];
    if (!column.has_lists() || column.Code(0) >= 0)
      return {.columns = {{column.name, index, apart}}, .renames = options.renames};
  }
  if (table.rows() == 0) return {};
  const Sample sample(chunks, options);
  Clues clues(sample, options);
  for (const std::string& name : location_.ignore) {
    clues.Take(clues.Free([&](const ColumnFacts& column) {
      return NameKey(column.name()) == NameKey(name) && !column.repeated;
    }));
  }
  return FindTruth(clues).value.Refs();
}

void DataInput::NoteRowsLeftOut(int64_t rows) const {
  if (rows > 0) progress_.Note(fmt::format("{}: rows left out: {}.", name_, WithCommas(rows)));
}

bool IsFolderOfImages(const DataLocation& location) {
  std::error_code absent;
  return location.paths.size() == 1 &&
         std::filesystem::is_directory(location.paths.front(), absent) &&
         !IsFolderOfTables(location.paths.front());
}

void RefuseColumnFlags(const DataLocation& location, bool others) {
  if (others || location.label || location.labels_file || !location.ignore.empty() ||
      location.reading.id || !location.reading.ignore_labels.empty() ||
      !location.reading.renames.empty()) {
    throw Error(
        NameOfInput(location.paths) + ": a folder of images has its own labels, and no columns.",
        "Leave out the flags that name labels or columns, such as --label and --ignore.", "label");
  }
}

std::string PlaceOfValue(const Table& table, const Column& column, size_t row) {
  return IsArray(table) ? table.Place(row) : table.Place(row) + ", column " + Quoted(column.name);
}

Error FaultAt(const std::string& place, const Error& fault) {
  return Error(fmt::format("{}: {}", place, fault.cause()), std::string(fault.remedy()),
               fault.option());
}

}  // namespace neural::io
