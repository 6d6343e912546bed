#include "io/table/column.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace neural::io {

std::span<const double> Column::Items(size_t row) const {
  if (row >= item_ends_.size()) return {};
  return std::span(items_).first(item_ends_[row]).subspan(ItemsBefore(row));
}

std::span<const int32_t> Column::Keys(size_t row) const {
  if (Items(row).empty() || item_ends_[row] > keys_.size() || keys_[ItemsBefore(row)] < 0)
    return {};
  return std::span(keys_).first(item_ends_[row]).subspan(ItemsBefore(row));
}

std::string Column::Label(size_t row) const {
  if (Code(row) >= 0) return CanonicalLabel(words()[Code(row)], decimal_mark);
  return std::isnan(numbers_[row]) ? "" : CanonicalLabel(numbers_[row]);
}

std::string Column::Text(size_t row) const {
  if (Code(row) >= 0) return words()[Code(row)];
  return Items(row).empty() ? Label(row) : fmt::format("[{}]", fmt::join(Items(row), ", "));
}

size_t Column::bytes() const {
  constexpr size_t kBytesAroundWord = 100;
  size_t bytes = (numbers_.size() + items_.size()) * sizeof(double);
  for (const std::string& word : words()) bytes += 2 * word.size() + kBytesAroundWord;
  return bytes;
}

void Column::AddRows(std::span<const double> values, size_t width) {
  if (width == 1) {
    numbers_.insert(numbers_.end(), values.begin(), values.end());
    return;
  }
  item_ends_.resize(rows(), items_.size());
  for (size_t end = width; end <= values.size(); end += width)
    item_ends_.push_back(items_.size() + end);
  items_.insert(items_.end(), values.begin(), values.end());
  numbers_.resize(item_ends_.size(), kNoNumber);
}

int32_t Column::Intern(std::string_view word) {
  const int32_t code = dictionary_.Intern(word);
  if (word_numbers_.size() < dictionary_.size()) {
    word_numbers_.push_back(ParseNumber(word, decimal_mark).value_or(kNoNumber));
  }
  return code;
}

void Column::AddWord(std::string_view word) {
  if (word.empty()) {
    AddNumber(kNoNumber);
    return;
  }
  codes_.resize(rows(), -1);
  codes_.push_back(Intern(word));
  numbers_.push_back(word_numbers_[codes_.back()]);
}

void Column::AddList(std::span<const double> items, std::span<const int32_t> keys,
                     std::string_view word) {
  const size_t row = rows();
  AddWord(word);
  if (items.size() == 1 && keys.empty()) {
    numbers_.back() = items.front();
    return;
  }
  item_ends_.resize(row, items_.size());
  if (!keys.empty()) {
    keys_.resize(items_.size(), -1);
    keys_.insert(keys_.end(), keys.begin(), keys.end());
  }
  items_.insert(items_.end(), items.begin(), items.end());
  item_ends_.push_back(items_.size());
}

void Column::AddCellOf(const Column& other, size_t row) {
  const int32_t code = other.Code(row);
  const std::string_view word = code < 0 ? std::string_view() : other.words()[code];
  if (other.Items(row).empty()) {
    AddWord(word);
    numbers_.back() = other.numbers_[row];
    return;
  }
  std::vector<int32_t> keys;
  for (const int32_t key : other.Keys(row)) keys.push_back(Intern(other.words()[key]));
  AddList(other.Items(row), keys, word);
}

void Column::Resize(size_t rows) {
  numbers_.resize(rows, kNoNumber);
  codes_.resize(std::min(codes_.size(), rows));
  item_ends_.resize(std::min(item_ends_.size(), rows));
  items_.resize(ItemsBefore(item_ends_.size()));
  keys_.resize(std::min(keys_.size(), items_.size()));
}

void Column::Clear() {
  Resize(0);
  dictionary_.Clear();
  word_numbers_.clear();
}

}  // namespace neural::io
