#include "io/features/training_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <unordered_map>
#include <utility>

#include "core/text.h"
#include "io/bytes/input_limits.h"
#include "io/features/column_reader.h"
#include "io/features/names.h"
#include "io/predictions/lookalikes.h"
#include "neural/core/error.h"
#include "neural/io/idx.h"

namespace neural::io {
namespace {

constexpr const char* kChooseFewerClasses =
    "Name the column of classes with --label, or group a measurement into ranges.";

// Steps through the rows, and numbers their labels as they come.
class TrainingLabels {
 public:
  TrainingLabels(RowSource& source, const Progress& progress)
      : source_(source), progress_(progress) {}

  size_t rows() const { return labels_.size(); }

  bool NextRow() {
    if (!source_.Next()) return false;
    if (rows() % 1024 == 0) progress_.Advance("Reading", source_.share());
    const std::string& label = source_.label();
    const auto [entry, is_new] = indices_.try_emplace(LabelKey(label), classes_.size());
    if (is_new) AddClass(label);
    labels_.push_back(entry->second);
    return true;
  }

  void MoveInto(data::RawTable& table) {
    CheckClasses();
    table.classes = classes_;
    std::ranges::sort(table.classes, NaturalLess);
    std::vector<int32_t> sorted_index(classes_.size());
    for (size_t i = 0; i < classes_.size(); ++i) {
      sorted_index[indices_.at(LabelKey(table.classes[i]))] = static_cast<int32_t>(i);
    }
    for (int32_t& label : labels_) label = sorted_index[label];
    table.rows.labels = std::move(labels_);
  }

 private:
  static Error MissingLabel(const std::string& place) {
    return Error(place + ": the label is missing.", "Fill it in, or delete the row.");
  }

  void AddClass(const std::string& label) {
    if (label.empty()) throw MissingLabel(source_.Place());
    if (classes_.size() == kMostClasses) {
      throw Error(fmt::format("{}: over {} different classes, which is the limit.", source_.Place(),
                              WithCommas(kMostClasses)),
                  kChooseFewerClasses);
    }
    if (IsMissing(label)) {
      if (!doubtful_) doubtful_ = {source_.Place(), label};
    } else if (!ParseNumber(label) && !ParseBoolean(label)) {
      has_words_ = true;
    }
    classes_.push_back(label);
  }

  Error TooManyClasses() const {
    return Error(fmt::format("{}: {} rows have {} different labels, too many to be classes.",
                             source_.name(), WithCommas(rows()), WithCommas(classes_.size())),
                 kChooseFewerClasses);
  }

  void CheckClasses() const {
    if (labels_.empty()) throw Error(source_.name() + ": there are no rows.");
    if (classes_.size() > 20 && 2 * classes_.size() > rows()) throw TooManyClasses();
    if (const auto warning = LookalikeWarning(classes_)) progress_.Note(*warning);
    if (!doubtful_) return;
    // Among words, None or NA may well be a class; among numbers it is a gap.
    if (!has_words_) throw MissingLabel(doubtful_->first);
    progress_.Note(fmt::format("{}: the label {} is taken as a class, not as missing.",
                               doubtful_->first, Quoted(doubtful_->second)));
  }

  RowSource& source_;
  const Progress& progress_;
  std::unordered_map<std::string, int32_t> indices_;
  std::vector<std::string> classes_;
  std::vector<int32_t> labels_;
  bool has_words_ = false;
  std::optional<std::pair<std::string, std::string>> doubtful_;  // A place and its label.
};

std::vector<TrainingColumnReader> ChooseTrainingColumns(const RowSource& source,
                                                        const std::vector<std::string>& ignore,
                                                        const std::vector<std::string>& categorical,
                                                        const Progress& progress) {
  const std::vector<std::string>& names = source.table()->columns();
  std::set<std::string> ignored;
  for (const std::string& name : ignore) {
    const bool is_exact = std::ranges::find(names, name) != names.end();
    ignored.insert(is_exact ? name : names[RequireName(names, name, source.name(), "--ignore")]);
  }
  std::set<size_t> as_text;
  for (const std::string& name : categorical) {
    as_text.insert(RequireName(names, name, source.name(), "--categorical"));
  }
  std::vector<TrainingColumnReader> readers;
  std::set<std::string_view> seen;
  for (size_t i = 0; i < names.size(); ++i) {
    if (i == source.label_column() || ignored.contains(names[i])) continue;
    if (names[i].empty()) {
      progress.Note(fmt::format("Column {} has no name, as an index has, and is left out.", i + 1));
      continue;
    }
    if (!seen.insert(names[i]).second) {
      throw Error(fmt::format("{}: two columns are named {}.", source.name(), Quoted(names[i])),
                  "Rename one, or leave both out with --ignore.");
    }
    readers.emplace_back(i, as_text.contains(i));
  }
  if (readers.empty()) {
    throw Error(source.name() + ": there is no column to learn from beside the label.");
  }
  return readers;
}

void ReadTrainingCells(RowSource& source, std::vector<TrainingColumnReader> readers,
                       data::RawTable& table, const Progress& progress) {
  std::vector<float>& values = table.rows.owned;
  const size_t width = readers.size();
  const auto column = [&](size_t index, size_t rows) {
    return MatrixView<float>(values.data() + index, rows, 1, width);
  };
  TrainingLabels labels(source, progress);
  for (size_t row = 0; labels.NextRow(); ++row) {
    values.resize(values.size() + width);
    for (size_t i = 0; i < width; ++i) {
      values[row * width + i] = readers[i].Read(source, column(i, row));
    }
  }
  labels.MoveInto(table);
  for (size_t i = 0; i < width; ++i) {
    table.columns.push_back(readers[i].Finish(source, column(i, table.rows.rows()), progress));
  }
}

// An array of whole numbers in 0..255, in two dimensions a row, is kept as grey images.
void ReadTrainingNumbers(RowSource& source, data::RawTable& table, const Progress& progress) {
  std::vector<size_t> sides = source.row_shape();
  std::erase(sides, 1);
  bool is_grey = sides.size() == 2 && source.holds_integers();
  std::vector<uint8_t> pixels;
  std::vector<float>& values = table.rows.owned;
  TrainingLabels labels(source, progress);
  while (labels.NextRow()) {
    const std::span<const double> row = source.numbers();
    if (is_grey && std::ranges::any_of(row, [](double x) { return x < 0 || x > 255; })) {
      is_grey = false;
      values.assign(pixels.begin(), pixels.end());
    }
    if (is_grey) pixels.insert(pixels.end(), row.begin(), row.end());
    for (size_t i = 0; i < row.size() && !is_grey; ++i) values.push_back(*source.NumberAt(i));
  }
  labels.MoveInto(table);
  if (is_grey) {
    table.rows.images = data::Dataset(std::move(pixels), {sides[0], sides[1]}, table.rows.labels,
                                      table.classes.size());
  } else {
    table.columns.resize(source.width());
    table.columns_are_alike = sides.size() > 1;
  }
}

TrainingData ReadTrainingFolder(const std::string& folder) {
  const IdxFolder sets = ReadIdxFolder(folder);
  // Every number up to the highest label is a class, so one stray label could make thousands.
  if (sets.train.classes() > std::max<size_t>(256, sets.train.rows())) {
    throw Error(fmt::format("{}: the labels of {} images run up to {}, too many to be classes.",
                            Printable(folder), WithCommas(sets.train.rows()),
                            WithCommas(sets.train.classes() - 1)),
                "Number the classes 0, 1, 2 and so on.");
  }
  TrainingData read{.has_test_part = sets.test.has_value()};
  read.table.rows.images = sets.train;
  read.table.rows.labels.assign(sets.train.labels().begin(), sets.train.labels().end());
  for (size_t i = 0; i < sets.train.classes(); ++i) read.table.classes.push_back(std::to_string(i));
  return read;
}

}  // namespace

TrainingData ReadTrainingData(const DataLocation& location,
                              const std::vector<std::string>& categorical,
                              const Progress& progress) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(location.path, ignored)) {
    RowSource source = OpenRows(location, DataPart::kTraining);
    return {ReadTrainingRows(source, location.ignore, categorical, progress),
            source.has_test_part()};
  }
  if (location.label || location.labels_file || !location.ignore.empty() || !categorical.empty()) {
    throw Error(Printable(location.path) + ": an IDX folder has its own labels, and no columns.",
                "Leave out --label, --labels, --ignore and --categorical.");
  }
  return ReadTrainingFolder(location.path);
}

data::RawTable ReadTrainingRows(RowSource& source, const std::vector<std::string>& ignore,
                                const std::vector<std::string>& categorical,
                                const Progress& progress) {
  data::RawTable table;
  if (source.table() == nullptr) {
    if (!source.has_labels()) {
      throw Error(source.name() + ": the array comes without labels.",
                  "Give them with --labels FILE, or save both in one NPZ file as x and y.");
    }
    if (!categorical.empty()) {
      throw Error(source.name() + ": an array has no column names for --categorical.");
    }
    ReadTrainingNumbers(source, table, progress);
    return table;
  }
  const std::vector<std::string>& names = source.table()->columns();
  if (!source.has_labels()) source.set_label_column(GuessLabelColumn(names, source.name()));
  if (source.label_column()) table.label_column = names[*source.label_column()];
  table.table_width = names.size();
  ReadTrainingCells(source, ChooseTrainingColumns(source, ignore, categorical, progress), table,
                    progress);
  return table;
}

}  // namespace neural::io
