#include "predictions/guess/sample.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "predictions/labels/class_matcher.h"
#include "predictions/labels/label_cache.h"
#include "read/bytes/input_limits.h"

namespace neural::io {
namespace {

void CountValue(double value, ColumnFacts& facts) {
  if (std::isnan(value)) return;
  facts.has_fractions = facts.has_fractions || std::isinf(value) || value != std::trunc(value);
  facts.lowest = std::min(facts.lowest, value);
  facts.highest = std::max(facts.highest, value);
  facts.sum += value;
}

void CountCells(const Column& column, ColumnFacts& facts) {
  facts.type = std::max(facts.type, column.type);
  std::vector<bool> is_text;
  for (const std::string& word : column.words()) is_text.push_back(!IsMissing(word));
  for (size_t row = 0; row < column.rows(); ++row) {
    if (!std::isnan(column.numbers()[row])) {
      ++facts.numbers;
      CountValue(column.numbers()[row], facts);
    } else if (const std::span<const double> items = column.Items(row); !items.empty()) {
      ++facts.lists;
      facts.longest_list = std::max(facts.longest_list, items.size());
      facts.keyed = facts.keyed || !column.Keys(row).empty();
      for (const double item : items) CountValue(item, facts);
    } else if (column.Code(row) >= 0 && is_text[column.Code(row)]) {
      ++facts.texts;
    }
  }
}

}  // namespace

std::vector<std::string> NamesOf(const Columns& columns) {
  std::vector<std::string> names;
  for (const ColumnFacts* column : columns) {
    names.push_back(column->name().empty() ? std::to_string(column->ref.position() + 1)
                                           : column->name());
  }
  return names;
}

std::vector<ColumnRef> RefsOf(const Columns& columns) {
  std::vector<ColumnRef> refs;
  refs.reserve(columns.size());
  for (const ColumnFacts* column : columns) refs.push_back(column->ref);
  return refs;
}

Sample::Sample(std::span<const Chunk> chunks, const InputOptions& options)
    : chunks_(chunks), renames_(options.renames), logprobs_(options.logprobs) {
  Dictionary seen;
  for (const Chunk& chunk : chunks) {
    rows_ += chunk.rows();
    Count(chunk.table, false, seen);
    Count(chunk.labels, true, seen);
  }
}

void Sample::Count(const Table& table, bool is_label_file, Dictionary& seen) {
  // The same name in another letter case is the same column, but only in another file.
  const size_t known = seen.size();
  std::vector<bool> counted(known);
  for (size_t position = 0; position < table.columns.size(); ++position) {
    const Column& column = table.columns[position];
    // Columns with no name are told apart by their position.
    const std::string key = (is_label_file ? "L" : "P") +
                            (column.name.empty() ? fmt::format("\n{}", position) : column.name);
    int32_t index = seen.Find(key);
    if (index < 0 && table.source != first().table.source) {
      const auto other_case = std::ranges::find_if(
          seen.words(), [&key](const std::string& word) { return NameKey(word) == NameKey(key); });
      if (other_case < seen.words().begin() + static_cast<ptrdiff_t>(known)) {
        index = static_cast<int32_t>(other_case - seen.words().begin());
      }
    }
    if (index < 0) {
      if (seen.size() == 2 * kMostColumns) FailTooManyClasses(table.Place(0));
      index = seen.Intern(key);
      columns_.push_back({{column.name, position, is_label_file}, NameHints::Of(column.name)});
      counted.push_back(false);
    }
    if (counted[index]) {
      columns_[index].repeated = true;
    } else {
      CountCells(column, columns_[index]);
    }
    counted[index] = true;
  }
}

std::string Sample::Place(const ColumnFacts& column, size_t row) const {
  auto chunk = chunks_.begin();
  for (; row >= chunk->rows(); ++chunk) row -= chunk->rows();
  return column.ref.TableIn(*chunk).Place(row);
}

std::vector<double> Sample::Numbers(const ColumnFacts& column) const {
  std::vector<double> numbers;
  numbers.reserve(rows_);
  for (const Chunk& chunk : chunks_) {
    if (const Column* cells = column.ref.FindIn(chunk)) {
      numbers.insert(numbers.end(), cells->numbers().begin(), cells->numbers().end());
    } else {
      numbers.resize(numbers.size() + chunk.rows(), kNoNumber);
    }
  }
  return numbers;
}

LabelColumn Sample::Labels(const ColumnFacts& column, const std::vector<bool>& left_out) const {
  LabelColumn labels;
  std::vector<std::string> canonical;
  labels.rows.reserve(rows_);
  for (const Chunk& chunk : chunks_) {
    const Column* cells = column.ref.FindIn(chunk);
    if (cells == nullptr) {
      labels.rows.resize(labels.rows.size() + chunk.rows(), -1);
      continue;
    }
    Column scratch;
    cells = &Renamed(*cells, renames_, scratch);
    LabelCache cache(*cells);
    for (size_t row = 0; row < chunk.rows(); ++row) {
      const bool is_left_out = !left_out.empty() && left_out[labels.rows.size()];
      labels.rows.push_back(is_left_out ? -1 : cache.At(row, [&] {
        const std::string label = LabelAt(*cells, row, true);
        const int32_t index = label.empty() ? -1 : labels.classes.Add(label);
        if (canonical.size() < labels.classes.size()) canonical.push_back(cells->Label(row));
        if (labels.classes.size() > kMostClasses) {
          FailTooManyClasses(column.ref.TableIn(chunk).Place(row));
        }
        return index;
      }));
    }
  }
  NamedClasses named = NameClasses(labels.classes.names(), canonical);
  for (int32_t& label : labels.rows) label = label < 0 ? -1 : named.of_spelling[label];
  labels.classes = std::move(named.classes);
  labels.has_words = named.has_words;
  labels.has_merged_spellings = named.has_merged_spellings;
  return labels;
}

std::string Sample::DescribeFraction(const ColumnFacts& column) const {
  const std::vector<double> numbers = Numbers(column);
  const auto found = std::ranges::find_if(
      numbers, [](double number) { return std::isinf(number) || number > std::floor(number); });
  return fmt::format("{}, column {}: {}", Place(column, found - numbers.begin()),
                     Printable(column.name()), *found);
}

size_t Sample::CountLabels(const ColumnFacts& column, size_t rows, size_t most) const {
  Dictionary labels;
  for (const Chunk& chunk : chunks_) {
    const Column* cells = column.ref.FindIn(chunk);
    if (cells == nullptr) continue;
    LabelCache cache(*cells);
    for (size_t row = 0; row < chunk.rows(); ++row) {
      cache.At(row, [&] { return labels.Intern(cells->Label(row)); });
      if (labels.size() > most || --rows == 0) return labels.size();
    }
  }
  return labels.size();
}

bool Sample::HasFewLabels(const ColumnFacts& column, size_t most) const {
  return CountLabels(column, rows_, most) <= most;
}

bool Sample::HasDistinctWords(const ColumnFacts& column) const {
  const size_t rows = std::min(rows_, kMostClasses);
  return rows > 2 && CountLabels(column, rows, rows) == rows;
}

std::vector<std::string> Sample::Keys(const ColumnFacts& list) const {
  Dictionary keys;
  for (const Chunk& chunk : chunks_) {
    const Column* cells = list.ref.FindIn(chunk);
    if (cells == nullptr) continue;
    std::vector<bool> met(cells->words().size());
    for (size_t row = 0; row < chunk.rows(); ++row) {
      for (const int32_t key : cells->Keys(row)) {
        if (!met[key]) keys.Intern(cells->words()[key]);
        met[key] = true;
      }
      if (keys.size() > kMostClasses) FailTooManyClasses(chunk.table.Place(row));
    }
  }
  return keys.words();
}

// Calls visit(scores) for every `stride`th row of each chunk. A column that a chunk lacks gives
// NaN.
template <typename Visit>
void Sample::ForEachRow(const Columns& scores, size_t stride, const Visit& visit) const {
  std::vector<const Column*> cells(scores.size());
  std::vector<double> values(scores.size());
  for (const Chunk& chunk : chunks_) {
    for (size_t i = 0; i < scores.size(); ++i) cells[i] = scores[i]->ref.FindIn(chunk);
    for (size_t row = 0; row < chunk.rows(); row += stride) {
      for (size_t i = 0; i < scores.size(); ++i) {
        values[i] = cells[i] == nullptr ? kNoNumber : cells[i]->numbers()[row];
      }
      if (!scores[0]->is_list()) {
        visit(values);
      } else {
        visit(cells[0] == nullptr ? std::span<const double>() : cells[0]->Items(row));
      }
    }
  }
}

size_t Sample::UsualListLength(const ColumnFacts& list) const {
  std::vector<size_t> rows_of_length(list.longest_list + 1);
  ForEachRow({&list}, 1, [&](std::span<const double> row) { ++rows_of_length[row.size()]; });
  return std::max_element(rows_of_length.begin() + 1, rows_of_length.end()) -
         rows_of_length.begin();
}

bool Sample::SumsToOne(const Columns& scores) const {
  size_t near = 0;
  size_t far = 0;
  ForEachRow(scores, rows_ / 2000 + 1, [&](std::span<const double> row) {
    // Allows for probabilities rounded to two digits.
    const double slack = std::min(0.011 + 0.005 * static_cast<double>(row.size()), 0.1);
    double sum = 0;
    for (const double score : row) sum += logprobs_ ? std::exp(score) : score;
    if (!row.empty() && !std::isnan(sum)) ++(std::abs(sum - 1) <= slack ? near : far);
  });
  return near > 0 && far <= near / 20;
}

std::vector<int32_t> Sample::Winners(const Columns& scores) const {
  std::vector<int32_t> winners;
  winners.reserve(rows_);
  ForEachRow(scores, 1, [&winners](std::span<const double> row) {
    const bool missing =
        row.empty() || std::ranges::any_of(row, [](double x) { return std::isnan(x); });
    winners.push_back(missing ? -1
                              : static_cast<int32_t>(std::ranges::max_element(row) - row.begin()));
  });
  return winners;
}

}  // namespace neural::io
