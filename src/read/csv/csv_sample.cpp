#include "read/csv/csv_sample.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <span>
#include <tuple>

#include "read/bytes/input_limits.h"
#include "read/csv/csv_tokenizer.h"
#include "read/table/cell.h"
#include "read/table/column_names.h"

namespace neural::io {
namespace {

constexpr size_t kSampledRecords = 200;
constexpr size_t kSampledCells = 400'000;
constexpr size_t kMostTitleRecords = 50;

size_t CountHintedCells(const SampleRecord& record) {
  // "true" is as often a value as a name.
  return std::ranges::count_if(record.cells, [](const std::string& cell) {
    return !ParseBoolean(cell) && NameHints::Of(cell).any();
  });
}

// As a row of units does, with its "-" and "cm".
bool RepeatsACell(const SampleRecord& record) {
  std::set<std::string_view> seen;
  return std::ranges::any_of(record.cells, [&seen](const std::string& cell) {
    return !cell.empty() && !seen.insert(cell).second;
  });
}

size_t CountFilledCells(const SampleRecord& record) {
  return record.cells.size() - std::ranges::count(record.cells, std::string_view());
}

// What the lower half of a sample, which is surely data, holds in each column.
class TableBody {
 public:
  explicit TableBody(const CsvSample& sample) : sample_(sample), width_(UsualWidth(sample)) {
    std::vector<int> votes(width_);
    never_integer_.assign(width_, true);
    for (const SampleRecord& record : std::span(sample).subspan(sample.size() / 2)) {
      for (size_t i = 0; i < std::min(width_, record.cells.size()); ++i) {
        if (IsMissing(record.cells[i])) continue;
        votes[i] += IsNumericCell(record.cells[i]) ? 1 : -1;
        if (AllDigits(record.cells[i])) never_integer_[i] = false;
      }
    }
    for (const int vote : votes) numeric_.push_back(vote > 0);
  }

  bool has_numbers() const { return std::ranges::find(numeric_, true) != numeric_.end(); }

  // Whether the record is about as wide as the table, and mostly filled, as no title is.
  bool Spans(const SampleRecord& record) const {
    const size_t cells = record.cells.size();
    const bool index_only = width_ == 2 && cells == 2 && !record.cells[1].empty();
    const size_t filled = CountFilledCells(record);
    return cells + 1 >= width_ && filled <= width_ &&
           (filled >= std::min<size_t>(width_, 2) || index_only);
  }

  bool IsData(size_t index) const {
    const SampleRecord& record = sample_[index];
    if (record.cells.size() < width_ && record.cells.size() != sample_.back().cells.size()) {
      return false;
    }
    size_t numbers = 0;
    for (size_t i = 0; i < std::min(width_, record.cells.size()); ++i) {
      if (!numeric_[i] || IsMissing(record.cells[i])) continue;
      if (!IsNumericCell(record.cells[i])) return false;
      ++numbers;
    }
    return numbers > 0 && !IsHeaderOfNumbers(index);
  }

  // Whether a cell of the record comes again lower in its column, as a name would not.
  bool Recurs(size_t index) const {
    const std::vector<std::string>& cells = sample_[index].cells;
    return std::ranges::any_of(std::span(sample_).subspan(index + 1), [&](const SampleRecord& low) {
      for (size_t i = 0; i < std::min(cells.size(), low.cells.size()); ++i) {
        if (!cells[i].empty() && !IsNumericCell(cells[i]) && cells[i] == low.cells[i]) return true;
      }
      return false;
    });
  }

  // The columns of numbers in which the record has a word, as a header has in all of them.
  size_t CountWordsOverNumbers(size_t index) const {
    const std::vector<std::string>& cells = sample_[index].cells;
    size_t words = 0;
    for (size_t i = 0; i < std::min(width_, cells.size()); ++i) {
      words += numeric_[i] && !IsMissing(cells[i]) && !IsNumericCell(cells[i]) ? 1 : 0;
    }
    return words;
  }

 private:
  // As in "label,0,1" above "cat,0.2,0.8".
  bool IsHeaderOfNumbers(size_t index) const {
    const std::vector<std::string>& cells = sample_[index].cells;
    std::set<std::string_view> names;
    size_t above_fractions = 0;
    for (size_t i = 0; i < std::min(width_, cells.size()); ++i) {
      if (!numeric_[i] || cells[i].empty()) continue;
      if (!AllDigits(cells[i]) || !names.insert(cells[i]).second) return false;
      above_fractions += never_integer_[i] ? 1 : 0;
    }
    return above_fractions >= std::min<size_t>(2, width_ - (cells[0].empty() ? 1 : 0)) &&
           above_fractions > 0 && !Recurs(index);
  }

  const CsvSample& sample_;
  size_t width_;
  std::vector<bool> numeric_;
  std::vector<bool> never_integer_;
};

// Whether each cell of the record comes again in its column. A copy of the whole record does not
// count where it has telling names, since files may have been joined with their headers.
bool CouldBeRow(const CsvSample& sample, size_t index) {
  const SampleRecord& record = sample[index];
  const auto recurs = [&](size_t column) {
    return std::ranges::any_of(std::span(sample).subspan(index + 1), [&](const SampleRecord& low) {
      return column < low.cells.size() && low.cells[column] == record.cells[column];
    });
  };
  const auto copies = std::ranges::count(sample, record.cells, &SampleRecord::cells);
  const bool is_named = CountHintedCells(record) > 0 && record.cells != sample.back().cells &&
                        std::ranges::none_of(record.cells, [](const std::string& cell) {
                          return !cell.empty() && IsDigit(cell.back());  // As LABEL_1 does.
                        });
  if (copies > 1 && is_named) return false;
  for (size_t column = 0; column < record.cells.size(); ++column) {
    if (!recurs(column)) return false;
  }
  return true;
}

// Where no column holds numbers, only the words can tell a header from a row.
TableStart FindStartOfWords(const CsvSample& sample, const TableBody& body) {
  std::optional<size_t> first;
  for (size_t i = 0; i < std::min(sample.size(), kMostTitleRecords); ++i) {
    if (!body.Spans(sample[i])) continue;
    if (!first) first = i;
    const size_t hinted = CountHintedCells(sample[i]);
    const bool numbered = std::ranges::any_of(sample[i].cells, [](const std::string& cell) {
      return !cell.empty() && IsDigit(cell.back());
    });
    const bool same_as_last = sample[i].cells == sample.back().cells && i + 1 < sample.size();
    if (body.Recurs(i) && (hinted == 0 || numbered || same_as_last)) break;
    if (hinted > (i == *first ? 0 : 1) && hinted >= std::min<size_t>(2, sample[i].cells.size())) {
      return {i, true};
    }
  }
  const size_t start = first.value_or(0);
  // A lone column is often a bare list of labels.
  const bool could_be_row = CouldBeRow(sample, start);
  return {start, !could_be_row || sample[start].cells.size() > 1, could_be_row};
}

}  // namespace

CsvSample SampleRecords(std::string_view text, char separator) {
  CsvSample sample;
  CsvTokenizer tokenizer(text, separator);
  size_t cells = 0;
  while (tokenizer.position() != tokenizer.end() && sample.size() < kSampledRecords &&
         cells < kSampledCells) {
    if (tokenizer.SkipRecordWithoutData({})) continue;
    SampleRecord& record = sample.emplace_back();
    record.begin = tokenizer.position() - text.data();
    record.lines_before = tokenizer.lines();
    do {
      record.cells.emplace_back(tokenizer.NextCell());
    } while (tokenizer.stop() == CsvTokenizer::Stop::kSeparator &&
             record.cells.size() <= kMostColumns);
    record.end = tokenizer.position() - text.data();
    record.lines_after = tokenizer.lines();
    cells += record.cells.size();
    if (tokenizer.stop() == CsvTokenizer::Stop::kRecordEnd) continue;
    // Reading the rows will name the fault. A record that is too wide stays, to be refused.
    if (record.cells.size() <= kMostColumns) sample.pop_back();
    break;
  }
  return sample;
}

CsvSample WithoutComments(CsvSample sample, std::string_view text, char separator) {
  const auto is_marked = [text](const SampleRecord& record) { return text[record.begin] == '#'; };
  CsvSample unmarked;
  std::ranges::remove_copy_if(sample, std::back_inserter(unmarked), is_marked);
  const size_t width = UsualWidth(unmarked);
  const auto comments = std::ranges::remove_if(
      std::ranges::find_if_not(sample, is_marked), sample.end(), [&](const SampleRecord& record) {
        return is_marked(record) &&
               CsvTokenizer(text.substr(record.begin), separator).SkipComment(width, {});
      });
  sample.erase(comments.begin(), comments.end());
  return sample;
}

size_t UsualWidth(const CsvSample& sample) {
  std::map<size_t, size_t> records_of_width;
  for (const SampleRecord& record : sample) ++records_of_width[record.cells.size()];
  std::pair<size_t, size_t> best = {0, 0};
  for (const auto& [width, records] : records_of_width) best = std::max(best, {records, width});
  return best.second;
}

bool IsNumericCell(std::string_view cell) {
  const bool list = (cell.starts_with('[') && cell.ends_with(']')) ||
                    (cell.starts_with('{') && cell.ends_with('}'));
  if (list) return std::ranges::any_of(cell, IsDigit);
  return ParseAmount(cell, DecimalMark::kPoint) || ParseAmount(cell, DecimalMark::kComma);
}

TableStart FindTableStart(const CsvSample& sample) {
  const TableBody body(sample);
  if (!body.has_numbers()) return FindStartOfWords(sample, body);

  // The header is the likeliest of the records above the data. Metadata such as "Rows,500" can pass
  // for data, so a record below it that names two columns is a candidate too.
  const size_t last = std::min(sample.size(), kMostTitleRecords);
  size_t data = 0;
  while (data < last && !body.IsData(data)) ++data;
  std::tuple<bool, size_t, bool, size_t, size_t> best = {false, 0, false, 0, 0};
  bool found = false;
  for (size_t i = 0; i < last; ++i) {
    if (i >= data && (body.IsData(i) || std::ranges::any_of(sample[i].cells, IsNumericCell))) {
      continue;
    }
    const size_t hinted = CountHintedCells(sample[i]);
    const bool spans = body.Spans(sample[i]);
    if (i >= data && (hinted < 2 || hinted <= std::get<1>(best))) continue;
    if (!spans && CountFilledCells(sample[i]) < 2) continue;
    const bool is_all_words = spans && body.CountWordsOverNumbers(i) > 0 &&
                              std::ranges::none_of(sample[i].cells, IsNumericCell);
    if (hinted == 0 && body.Recurs(i) && (found || !is_all_words)) continue;
    best =
        std::max(best, {spans, hinted, !RepeatsACell(sample[i]), body.CountWordsOverNumbers(i), i});
    found = true;
  }
  if (found) return {std::get<4>(best), true};
  // A faulty first row must not be skipped as a title.
  size_t start = 0;
  while (start < data && start + 1 < sample.size() && CountFilledCells(sample[start]) == 1 &&
         !IsNumericCell(sample[start].cells[0]) && !body.Recurs(start)) {
    ++start;
  }
  return {start, false};
}

}  // namespace neural::io
