#include "read/table/column.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/score_type.h"
#include "core/text.h"
#include "read/table/unreadable.h"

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

bool Column::IsBlank(size_t row) const {
  return Code(row) < 0 && std::isnan(numbers()[row]) && Items(row).empty();
}

std::optional<size_t> Column::FirstUnreadableRow() const {
  const auto is_unreadable = [this](int32_t code) {
    return code >= 0 && IsUnreadable(words()[code]);
  };
  for (size_t row = 0; has_unreadable_word_ && row < rows_; ++row) {
    if (is_unreadable(Code(row)) || std::ranges::any_of(Keys(row), is_unreadable)) return row;
  }
  return std::nullopt;
}

std::string Column::Text(size_t row) const {
  if (Code(row) >= 0) return words()[Code(row)];
  if (!Items(row).empty()) return fmt::format("[{}]", fmt::join(Items(row), ", "));
  const double number = numbers()[row];
  if (std::isnan(number)) return {};
  if (decimals_[row] == 0 || decimals_[row] == kOtherSpelling) {
    return CanonicalLabel(number == std::trunc(number) ? number : FewestDigits(type, number));
  }
  std::string text = fmt::format("{:.{}f}", number, decimals_[row]);
  if (decimal_mark == DecimalMark::kComma) std::ranges::replace(text, '.', ',');
  return text;
}

void Column::AddTextTo(size_t row, TextColumn& texts) const {
  if (Code(row) >= 0) return texts.Add(words()[Code(row)]);
  // Ids are often whole numbers, and those need no string of their own.
  const double number = numbers()[row];
  const auto whole = static_cast<int64_t>(std::abs(number) < 0x1p53 ? number : 0);
  if (decimals_[row] != 0 || static_cast<double>(whole) != number) return texts.Add(Text(row));
  const fmt::format_int digits(whole);
  texts.Add({digits.data(), digits.size()});
}

std::string Column::Label(size_t row) const {
  if (Code(row) >= 0) return Normalised(CanonicalLabel(words()[Code(row)], decimal_mark));
  return std::isnan(numbers()[row]) ? "" : CanonicalLabel(numbers()[row]);
}

size_t Column::bytes() const {
  constexpr size_t kBytesAroundWord = 100;
  size_t bytes = (rows_ + items_.size()) * sizeof(double);
  for (const std::string& word : words()) bytes += 2 * word.size() + kBytesAroundWord;
  return bytes;
}

void Column::MakeRoom(size_t rows) {
  if (shared_) numbers_.assign(shared_.get(), shared_.get() + rows_);
  shared_.reset();
  if (rows <= numbers_.size()) return;
  const size_t room = std::max(rows, 2 * numbers_.size());
  numbers_.resize(room);
  decimals_.resize(room);
}

void Column::AddRows(std::span<const double> values, size_t width) {
  const size_t first = rows_;
  if (width > 1) {
    item_ends_.resize(first, items_.size());
    for (size_t end = width; end <= values.size(); end += width) {
      item_ends_.push_back(items_.size() + end);
    }
    items_.insert(items_.end(), values.begin(), values.end());
    return Resize(first + values.size() / width);
  }
  MakeRoom(first + values.size());
  std::ranges::copy(values, numbers_.data() + first);
  std::fill_n(decimals_.data() + first, values.size(), 0);
  rows_ += values.size();
}

void Column::Share(std::shared_ptr<const double> numbers, size_t rows) {
  Clear();
  numbers_.clear();
  decimals_.assign(rows, 0);
  shared_ = std::move(numbers);
  rows_ = rows;
}

int32_t Column::Intern(std::string_view word) {
  const int32_t code = dictionary_.Intern(word);
  if (word_numbers_.size() < dictionary_.size()) {
    word_numbers_.push_back(ParseNumber(word, decimal_mark).value_or(kNoNumber));
    has_unreadable_word_ = has_unreadable_word_ || IsUnreadable(word);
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
  AddNumber(word_numbers_[codes_.back()]);
}

void Column::AddList(std::span<const double> items, std::span<const int32_t> keys,
                     std::string_view word) {
  const size_t row = rows();
  AddWord(word);
  if (items.size() == 1 && keys.empty()) {
    numbers_[row] = items.front();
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
    numbers_[rows_ - 1] = other.numbers()[row];
    decimals_[rows_ - 1] = other.decimals_[row];
    return;
  }
  std::vector<int32_t> keys;
  for (const int32_t key : other.Keys(row)) keys.push_back(Intern(other.words()[key]));
  AddList(other.Items(row), keys, word);
}

bool Column::FitsEitherMark(size_t row) const {
  return decimals_[row] == 3 && std::abs(numbers()[row]) >= 1 && std::abs(numbers()[row]) < 1000;
}

Column::Marks Column::FindMarks() const {
  Marks marks;
  bool& proves_own = decimal_mark == DecimalMark::kComma ? marks.proves_comma : marks.proves_point;
  // Binary formats have no decimals at all, and this look takes a vector at a time.
  uint8_t any_decimals = 0;
  for (const uint8_t decimals : std::span(decimals_).first(rows_)) any_decimals |= decimals;
  for (size_t row = 0; any_decimals != 0 && row < rows_ && !(proves_own && marks.open_row); ++row) {
    if (FitsEitherMark(row)) {
      if (!marks.open_row) marks.open_row = row;
    } else if (decimals_[row] != 0 && decimals_[row] != kOtherSpelling) {
      proves_own = true;
      // From here on only a number with three decimals can add anything.
      const std::string_view all(reinterpret_cast<const char*>(decimals_.data()), rows_);
      row = std::min(all.find(char{3}, row + 1), rows_) - 1;
    }
  }
  for (size_t code = 0; code < words().size(); ++code) {
    const std::string& word = words()[code];
    if (word.find_first_of(".,") == std::string::npos) continue;
    const std::optional<double> with_point = ParseAmount(word, DecimalMark::kPoint);
    if (!with_point) continue;
    if (with_point == ParseAmount(word, DecimalMark::kComma)) {
      marks.proves_point |= DecimalMarkOf(word) == DecimalMark::kPoint;
      marks.proves_comma |= DecimalMarkOf(word) == DecimalMark::kComma;
    } else if (!marks.open_row) {
      const auto row = std::ranges::find(codes_, static_cast<int32_t>(code));
      if (row != codes_.end()) marks.open_row = row - codes_.begin();
    }
  }
  return marks;
}

void Column::ReadAmounts(DecimalMark mark) {
  for (size_t row = 0; row < rows_ && mark != decimal_mark; ++row) {
    if (!FitsEitherMark(row)) continue;
    numbers_[row] = std::round(numbers_[row] * 1000);
    decimals_[row] = 0;
  }
  decimal_mark = mark;
  for (size_t code = 0; code < words().size(); ++code) {
    word_numbers_[code] = ParseAmount(words()[code], mark).value_or(kNoNumber);
  }
  for (size_t row = 0; row < codes_.size(); ++row) {
    // A cell such as tensor(0.5) has its number already.
    if (codes_[row] >= 0 && !std::isnan(word_numbers_[codes_[row]])) {
      numbers_[row] = word_numbers_[codes_[row]];
    }
  }
}

void Column::Resize(size_t rows) {
  if (rows > rows_) MakeRoom(rows);
  for (size_t row = rows_; row < rows; ++row) {
    numbers_[row] = kNoNumber;
    decimals_[row] = 0;
  }
  rows_ = rows;
  codes_.resize(std::min(codes_.size(), rows));
  item_ends_.resize(std::min(item_ends_.size(), rows));
  items_.resize(ItemsBefore(item_ends_.size()));
  keys_.resize(std::min(keys_.size(), items_.size()));
}

void Column::Clear() {
  Resize(0);
  dictionary_.Clear();
  word_numbers_.clear();
  shared_.reset();
  has_unreadable_word_ = false;
}

}  // namespace neural::io
