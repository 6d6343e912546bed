#include "model/input/training/training_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/text.h"
#include "model/columns/number.h"
#include "model/columns/origin.h"
#include "model/input/training/training_cells.h"
#include "model/input/training/training_labels.h"
#include "neural/core/error.h"
#include "neural/io/idx.h"

namespace neural::io {
namespace {

// `values` has as many for each row, and `labels` is -1 for the rows to drop.
template <typename Value>
void DropUnlabelledRows(std::span<const int32_t> labels, std::vector<Value>& values) {
  const size_t width = values.size() / labels.size();
  size_t kept = 0;
  for (size_t row = 0; row < labels.size(); ++row) {
    if (labels[row] < 0) continue;
    if (kept < row) std::copy_n(values.data() + row * width, width, values.data() + kept * width);
    ++kept;
  }
  values.resize(kept * width);
}

// Gathers the rows of an array. Whole numbers in 0..255, in two dimensions a row, are grey images.
class TrainingArray {
 public:
  TrainingArray(const Column& first, bool may_have_origins, bool skip_invalid)
      : shape_(first.shape), sides_(first.shape), skip_invalid_(skip_invalid) {
    std::erase(sides_, 1);
    is_grey_ = sides_.size() == 2;
    if (may_have_origins && sides_.size() < 2) origins_.resize(sides_.empty() ? 1 : sides_.front());
  }

  void Add(const Table& table) {
    if (!IsArray(table) || table.columns.front().shape != shape_) {
      throw Error(table.source + ": its rows have another shape than those before.",
                  "Files that are read together need the same columns.");
    }
    const Column& rows = table.columns.front();
    for (size_t row = 0; row < table.rows(); ++row) {
      const std::span<const double> numbers = ArrayRow(rows, row);
      width_ = numbers.size();
      for (size_t i = 0; i < origins_.size(); ++i) origins_[i].Add(numbers[i]);
      if (is_grey_ && (!rows.holds_integers ||
                       std::ranges::any_of(numbers, [](double x) { return x < 0 || x > 255; }))) {
        is_grey_ = false;
        values_.assign(pixels_.begin(), pixels_.end());
      }
      if (is_grey_) pixels_.insert(pixels_.end(), numbers.begin(), numbers.end());
      for (size_t i = 0; i < numbers.size() && !is_grey_; ++i) {
        const bool fits = std::abs(numbers[i]) <= data::kLargestRawValue;
        values_.push_back(fits ? static_cast<float>(numbers[i]) : data::kMissingValue);
        if (fits || std::isnan(numbers[i])) continue;
        if (!skip_invalid_) {
          throw FaultAt(fmt::format("{}, column {}", table.Place(row), i + 1),
                        data::TooLarge(numbers[i]));
        }
        bad_rows_.push_back((values_.size() - 1) / width_);
      }
    }
  }

  const std::vector<size_t>& bad_rows() const { return bad_rows_; }

  // `labels` is -1 for the rows to leave out. The table has the others' already.
  void Finish(std::span<const int32_t> labels, data::RawTable& table) && {
    if (is_grey_) {
      DropUnlabelledRows(labels, pixels_);
      table.rows.images = data::Dataset(std::move(pixels_), {sides_[0], sides_[1]},
                                        table.rows.labels, table.classes.size());
      return;
    }
    table.rows.owned = std::move(values_);
    table.columns.resize(width_);
    table.columns_are_alike = sides_.size() > 1;
    table.sides = sides_;
    for (size_t i = 0; i < origins_.size(); ++i) {
      table.columns[i].origin =
          origins_[i].Finish({table.rows.owned.data() + i, labels.size(), 1, width_});
    }
  }

 private:
  std::vector<size_t> shape_;
  std::vector<size_t> sides_;  // Those longer than 1.
  size_t width_ = 0;
  bool skip_invalid_;
  bool is_grey_;
  std::vector<size_t> bad_rows_;
  std::vector<uint8_t> pixels_;
  std::vector<float> values_;
  std::vector<data::OriginFinder> origins_;  // None for pictures.
};

// Where each row stands, for messages about it.
class RowPlaces {
 public:
  void Add(const Table& table) {
    if (files_.empty() || files_.back().source != table.source)
      files_.push_back({table.source, table.unit});
    lines_.insert(lines_.end(), table.lines.begin(), table.lines.end());
    file_of_row_.resize(lines_.size(), static_cast<uint32_t>(files_.size() - 1));
  }

  void DropUnlabelled(std::span<const int32_t> labels) {
    DropUnlabelledRows(labels, lines_);
    DropUnlabelledRows(labels, file_of_row_);
  }

  std::string operator()(size_t row) const {
    const File& file = files_[file_of_row_[row]];
    return fmt::format("{}, {} {}", file.source, file.unit, lines_[row]);
  }

 private:
  struct File {
    std::string source;
    std::string_view unit;
  };

  std::vector<File> files_;
  std::vector<uint32_t> file_of_row_;
  std::vector<int64_t> lines_;
};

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

TrainingData ReadTrainingData(const DataLocation& location, const ColumnFlags& flags,
                              ThreadPool& pool, const Progress& progress) {
  if (!IsFolderOfImages(location)) {
    DataInput input(location, DataPart::kTraining, progress);
    return {ReadTrainingRows(input, flags, pool), input.has_test_part()};
  }
  RefuseColumnFlags(location, flags.names_a_column());
  TrainingData read = ReadTrainingFolder(location.paths.front());
  read.table.rules = flags.rules;
  return read;
}

data::RawTable ReadTrainingRows(DataInput& input, const ColumnFlags& flags, ThreadPool& pool) {
  data::RawTable table{.rules = flags.rules};
  std::optional<TrainingLabels> labels;
  std::optional<TrainingArray> array;
  std::optional<TrainingCells> cells;
  RowPlaces places;
  CarriedColumns carried;
  const auto begin = [&](std::span<const Chunk> chunks) {
    const Table& first = chunks.front().table;
    labels.emplace(input, input.FindLabels(chunks, true));
    const std::vector<ColumnRef>& truth = labels->columns().columns;
    if (!IsArray(first)) {
      cells.emplace(input, flags, labels->columns());
      carried = CarriedColumns(flags.carry.FindIn(first));
      if (truth.size() == 1 && !truth.front().in_label_file())
        table.label_column = truth.front().name();
      table.table_width = first.columns.size();
    } else if (truth.empty()) {
      throw Error(first.source + ": the array comes without labels.",
                  "Give them with --labels FILE, or save both in one NPZ file as x and y.",
                  "labels");
    } else if (flags.names_a_column()) {
      throw Error(
          first.source + ": an array has no column names for --categorical, --text or --weight.",
          {}, "categorical");
    } else {
      array.emplace(first.columns.front(), flags.rules.reads_times,
                    input.location().reading.skip_invalid);
    }
  };
  NamedColumns named{.texts = flags.categorical};
  named.texts.insert(named.texts.end(), flags.text.begin(), flags.text.end());
  flags.carry.AddTo(named);
  int64_t left_out = input.Read(std::move(named), "Reading", pool, [&](std::span<Chunk> chunks) {
    if (chunks.front().rows() == 0) return;
    if (!labels) begin(chunks);
    for (const Chunk& chunk : chunks) {
      labels->Add(chunk);
      places.Add(chunk.table);
      if (array) array->Add(chunk.table);
    }
    carried.Add(chunks, pool);
    if (cells) cells->Add(chunks, pool);
  });
  if (!labels) throw Error(input.name() + ": there are no rows.");

  TrainingLabels::Classes classes = std::move(*labels).Finish();
  table.classes = std::move(classes.names);
  std::vector<int32_t>& of_rows = classes.of_rows;
  // Takes out the rows that have no label, and these.
  const auto keep_labels = [&](std::span<const size_t> bad_rows) {
    for (const size_t row : bad_rows) of_rows[row] = -1;
    table.rows.labels = of_rows;
    left_out += static_cast<int64_t>(std::erase(table.rows.labels, -1));
    if (table.rows.labels.empty()) throw Error(input.name() + ": every row has a bad cell.");
    places.DropUnlabelled(of_rows);
    carried.DropUnlabelled(of_rows);
    table.place = places;
  };
  keep_labels(array ? array->bad_rows() : cells->Finish(table));
  if (array) std::move(*array).Finish(of_rows, table);
  DropUnlabelledRows(of_rows, table.rows.owned);
  if (const std::vector<size_t> slips = cells ? cells->Interpret(table) : std::vector<size_t>();
      !slips.empty()) {
    of_rows = table.rows.labels;
    keep_labels(slips);
    DropUnlabelledRows(of_rows, table.rows.owned);
    DropUnlabelledRows(of_rows, table.rows.weights);
  }
  table.rows.carried = std::move(carried).Finish();
  input.NoteRowsLeftOut(left_out);
  return table;
}

}  // namespace neural::io
