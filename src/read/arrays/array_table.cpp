#include "read/arrays/array_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "core/text.h"
#include "neural/core/error.h"
#include "read/bytes/input_limits.h"
#include "read/table/column_names.h"

namespace neural::io {
namespace {

// A number a row or a list of numbers a row, or a word a row.
bool CanBeColumn(const ArrayReader& array) {
  const std::vector<size_t>& shape = array.shape();
  if (shape.empty()) return false;
  const size_t widest = shape.size() == 1 ? 1 : *std::max_element(shape.begin() + 1, shape.end());
  return array.columns() == widest && widest <= (array.is_text() ? 1 : kMostClasses);
}

// Whether leaving out an array that cannot be read could change a result: its name gives it a role
// for which there is no other.
bool IsMissed(const ArrayReader& unreadable, std::span<const ArrayReader> all) {
  const auto any_readable = [all](const auto& test) {
    return std::ranges::any_of(
        all, [&](const ArrayReader& array) { return !array.refusal() && test(array); });
  };
  const auto lacks = [&](bool NameHints::* role) {
    return !any_readable([role](const auto& array) { return NameHints::Of(array.key()).*role; });
  };
  if (!any_readable([](const auto&) { return true; })) return true;
  if (unreadable.shape().empty()) return false;  // Such as a dict of settings.
  if (NamesClassList(unreadable.key())) return any_readable(std::mem_fn(&ArrayReader::is_text));
  const NameHints hints = NameHints::Of(unreadable.key());
  if (hints.other) return false;
  if (hints.score) return lacks(&NameHints::score);
  if (hints.prediction) return lacks(&NameHints::prediction);
  return (hints.truth || hints.maybe_truth || unreadable.key().starts_with("arr_")) &&
         lacks(&NameHints::truth) && lacks(&NameHints::maybe_truth);
}

class ArrayTable final : public TableSource {
 public:
  explicit ArrayTable(ByteSource source) : name_(source.name()) {
    std::vector<ArrayReader> all = OpenArrays(std::move(source));
    for (const ArrayReader& array : all) {
      if (array.refusal() && IsMissed(array, all)) throw Error(*array.refusal());
    }
    std::erase_if(all, [](const ArrayReader& array) { return array.refusal().has_value(); });
    std::vector<NamedArray> lengths;
    for (const ArrayReader& array : all) {
      if (CanBeColumn(array)) {
        lengths.push_back({array.key(), array.rows()});
      } else if (all.size() == 1 || (!array.shape().empty() && NameHints::Of(array.key()).score)) {
        throw Error(fmt::format("{} has the shape ({}), which is not one of predictions.",
                                array.name(), fmt::join(array.shape(), ", ")),
                    fmt::format("Save (rows,) or (rows, classes), with at most {} classes.",
                                WithCommas(kMostClasses)));
      }
    }
    rows_ = ColumnLength(lengths, name_);
    for (ArrayReader& array : all) {
      if (!CanBeColumn(array)) continue;
      if (NamesClassList(array.key()) && array.rows() != rows_ && array.rows() <= kMostClasses) {
        if (array.columns() == 1) array.ReadLabels(array.rows(), classes_);
      } else if (array.rows() == rows_) {
        names_.push_back(array.key().empty() ? "1" : array.key());
        Add(std::move(array));
      }
    }
  }

  ArrayTable(std::string name, std::vector<ArrayReader> arrays, std::vector<std::string> names)
      : name_(std::move(name)), names_(std::move(names)), rows_(arrays.front().rows()) {
    for (ArrayReader& array : arrays) Add(std::move(array));
  }

  std::span<Table> Next(ThreadPool& /*pool*/, const ColumnChoice& choice) override {
    if (done_ == rows_) return {};
    const size_t count = std::clamp<size_t>(4 * kMebibyte / row_bytes_, 1, rows_ - done_);
    Table& table = table_;
    table.source = name_;
    table.unit = "row";
    table.listed_classes = classes_;
    table.has_names = std::ranges::any_of(arrays_, [](const ArrayReader& array) {
      return !array.key().empty() && !array.key().starts_with("arr_");
    });
    table.columns.resize(arrays_.size());
    for (size_t i = 0; i < arrays_.size(); ++i) {
      Column& column = table.columns[i];
      column.name = names_[i];
      column.shape.assign(arrays_[i].shape().begin() + 1, arrays_[i].shape().end());
      column.holds_integers = !arrays_[i].is_text() && arrays_[i].kind() != NpyHeader::Kind::kFloat;
      column.type = arrays_[i].score_type();
      column.Clear();
      if (choice(column.name, i) != ColumnUse::kNone && arrays_[i].rows_read() == done_)
        ReadRows(arrays_[i], count, column);
    }
    table.lines.resize(count);
    std::iota(table.lines.begin(), table.lines.end(), done_ + 1);
    done_ += count;
    return {&table_, 1};
  }

  double share() const override {
    return rows_ == 0 ? 1 : static_cast<double>(done_) / static_cast<double>(rows_);
  }

 private:
  void Add(ArrayReader array) {
    row_bytes_ += array.row_bytes() + array.columns() * sizeof(double);
    arrays_.push_back(std::move(array));
  }

  void ReadRows(ArrayReader& array, size_t count, Column& column) {
    const size_t width = array.columns();
    if (array.is_text() || (array.kind() == NpyHeader::Kind::kBool && width == 1)) {
      array.ReadLabels(count, words_);
      for (const std::string& word : words_) column.AddWord(word);
      return;
    }
    array.ReadNumbers(count, numbers_);
    column.AddRows(numbers_, width);
  }

  std::string name_;
  std::vector<ArrayReader> arrays_;
  std::vector<std::string> names_;  // Of their columns.
  std::vector<std::string> classes_;
  size_t rows_ = 0;
  size_t row_bytes_ = sizeof(int64_t);  // As read and as widened, with the row's number.
  size_t done_ = 0;
  Table table_;
  std::vector<double> numbers_;
  std::vector<std::string> words_;
};

}  // namespace

std::unique_ptr<TableSource> OpenArrayTable(ByteSource arrays) {
  return std::make_unique<ArrayTable>(std::move(arrays));
}

std::unique_ptr<TableSource> OpenArrayTable(std::string name, std::vector<ArrayReader> arrays,
                                            std::vector<std::string> column_names) {
  return std::make_unique<ArrayTable>(std::move(name), std::move(arrays), std::move(column_names));
}

}  // namespace neural::io
