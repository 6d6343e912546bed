#include "read/arrow/arrow_values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <ranges>
#include <utility>

#include "core/iso_time.h"
#include "core/score_type.h"
#include "core/text.h"
#include "neural/core/error.h"
#include "read/bytes/encoding.h"
#include "read/bytes/input_limits.h"
#include "read/table/cell.h"
#include "read/table/unreadable.h"

namespace neural::io {
namespace {

const char* ArrowBuffer(const ArrowArray& array, size_t buffer) {
  return static_cast<const char*>(array.buffers[buffer]);
}

// Buffers need not be aligned.
template <typename T>
T ArrowItem(const char* buffer, int64_t place) {
  T item;
  std::memcpy(&item, buffer + place * static_cast<int64_t>(sizeof(T)), sizeof(T));
  return item;
}

bool ArrowBit(const char* buffer, int64_t place) {
  return (ArrowItem<uint8_t>(buffer, place / 8) >> (place % 8) & 1) != 0;
}

bool IsMarkedNull(const ArrowArray& array, int64_t place) {
  return array.null_count != 0 && array.buffers[0] != nullptr &&
         !ArrowBit(ArrowBuffer(array, 0), place);
}

// An unsigned one of 64 bits comes back as the same bits.
int64_t ArrowInteger(const ArrowType& type, const char* buffer, int64_t place) {
  if (type.width == 8) return ArrowItem<int64_t>(buffer, place);
  if (type.kind == ArrowType::Kind::kUnsigned) {
    if (type.width == 4) return ArrowItem<uint32_t>(buffer, place);
    return type.width == 2 ? ArrowItem<uint16_t>(buffer, place) : ArrowItem<uint8_t>(buffer, place);
  }
  if (type.width == 4) return ArrowItem<int32_t>(buffer, place);
  return type.width == 2 ? ArrowItem<int16_t>(buffer, place) : ArrowItem<int8_t>(buffer, place);
}

// Divides a number of several words, the lowest first, and returns the remainder.
uint32_t DivideByTen(std::span<uint32_t> words) {
  uint64_t rest = 0;
  for (uint32_t& word : std::views::reverse(words)) {
    rest = rest << 32U | word;
    word = static_cast<uint32_t>(rest / 10);
    rest %= 10;
  }
  return static_cast<uint32_t>(rest);
}

// The name of the type that a library has built on the column's own, or nothing.
std::string_view ExtensionName(const ArrowSchema& schema) {
  const char* next = schema.metadata;
  if (next == nullptr) return {};
  const auto take_count = [&next] { return ArrowItem<int32_t>(std::exchange(next, next + 4), 0); };
  const auto take_text = [&] {
    const int32_t length = take_count();
    return std::string_view(std::exchange(next, next + length), length);
  };
  for (int32_t pairs = take_count(); pairs > 0; --pairs) {
    const std::string_view key = take_text();
    const std::string_view value = take_text();
    if (key == "ARROW:extension:name") return value;
  }
  return {};
}

// Older writers of Parquet store text as bytes.
bool BytesAreText(std::string_view bytes) {
  const auto is_control = [](unsigned char byte) {
    return byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r';
  };
  return std::ranges::none_of(bytes, is_control) && IsUtf8(bytes);
}

// A hash or a key in hexadecimal. One of 16 bytes is how Parquet and Arrow store a UUID.
std::string KeyAsText(std::string_view bytes) {
  const std::span values(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  std::string text = fmt::format("{:02x}", fmt::join(values, ""));
  if (bytes.size() != 16) return text;
  for (const size_t place : {8, 13, 18, 23}) text.insert(place, "-");
  return text;
}

}  // namespace

ArrowValues::ArrowValues(const ArrowSchema& schema, const ArrowArray& array, size_t depth)
    : name_(schema.name == nullptr ? "" : schema.name), array_(&array) {
  if (depth > kDeepestNesting) {
    throw Error(fmt::format("a column nests deeper than {}, which is the limit.", kDeepestNesting));
  }
  const ArrowSchema* stored = &schema;
  if (std::string_view(schema.format) == "+r") {
    run_end_type_ = ArrowType::Of(schema.children[0]->format);
    runs_ = std::exchange(array_, array.children[1]);
    stored = schema.children[1];
  }
  if (stored->dictionary != nullptr) {
    index_type_ = ArrowType::Of(stored->format);
    indices_ = std::exchange(array_, array_->dictionary);
    stored = stored->dictionary;
  }
  const ArrowSchema& values = *stored;
  const std::string_view extension = ExtensionName(values);
  type_name_ = extension.empty() ? values.format : extension;
  // What is stored of these says nothing without the library that wrote it.
  const bool is_opaque = extension == "pandas.period" || extension == "arrow.opaque";
  if (values.dictionary == nullptr && !is_opaque) type_ = ArrowType::Of(values.format);
  if (!is_nested()) return;
  children_.reserve(values.n_children);
  for (int64_t i = 0; i < values.n_children; ++i) {
    children_.emplace_back(*values.children[i], *array_->children[i], depth + 1);
  }
}

std::optional<ScoreType> ArrowValues::float_type() const {
  if (kind() == Kind::kFloat && type_.width == 2) return ScoreType::kFloat16;
  if (kind() == Kind::kFloat && type_.width == 4) return ScoreType::kFloat32;
  if (kind() == Kind::kFloat || kind() == Kind::kDecimal) return ScoreType::kFloat64;
  std::optional<ScoreType> widest;
  for (const ArrowValues& child : children_) widest = std::max(widest, child.float_type());
  return widest;
}

bool ArrowValues::is_plain() const {
  return indices_ == nullptr && runs_ == nullptr &&
         (array_->null_count == 0 || array_->buffers[0] == nullptr);
}

bool ArrowValues::WidenPlainNumbers(int64_t row, std::span<double> numbers) const {
  const bool is_whole = kind() == Kind::kSigned || kind() == Kind::kUnsigned;
  if ((!is_whole && kind() != Kind::kFloat) || type_.width < 4 || !is_plain()) return false;
  const char* values = ArrowBuffer(*array_, 1) + (array_->offset + row) * type_.width;
  const auto widen = [values, numbers]<typename T>(T /*type*/) {
    for (size_t i = 0; i < numbers.size(); ++i)
      numbers[i] = static_cast<double>(ArrowItem<T>(values, i));
  };
  if (!is_whole) {
    type_.width == 4 ? widen(float{}) : widen(double{});
  } else if (type_.width == 4) {
    kind() == Kind::kSigned ? widen(int32_t{}) : widen(uint32_t{});
  } else {
    kind() == Kind::kSigned ? widen(int64_t{}) : widen(uint64_t{});
    return std::ranges::all_of(numbers, [](double number) { return std::abs(number) < 0x1p53; });
  }
  return true;
}

const double* ArrowValues::PlainDoubles() const {
  if (kind() != Kind::kFloat || type_.width != sizeof(double) || !is_plain() ||
      reinterpret_cast<uintptr_t>(array_->buffers[1]) % alignof(double) != 0) {
    return nullptr;
  }
  return static_cast<const double*>(array_->buffers[1]) + array_->offset;
}

int64_t ArrowValues::RunOf(int64_t row) const {
  const ArrowArray& ends = *runs_->children[0];
  int64_t low = 0;
  for (int64_t high = ends.length - 1; low < high;) {
    const int64_t middle = (low + high) / 2;
    if (ArrowInteger(run_end_type_, ArrowBuffer(ends, 1), ends.offset + middle) >
        runs_->offset + row) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

int64_t ArrowValues::Place(int64_t row) const {
  if (runs_ != nullptr) row = RunOf(row);
  if (indices_ == nullptr) return array_->offset + row;
  if (IsMarkedNull(*indices_, indices_->offset + row)) return -1;
  const int64_t index =
      ArrowInteger(index_type_, ArrowBuffer(*indices_, 1), indices_->offset + row);
  // pandas marks a missing category with -1.
  return index < 0 || index >= array_->length ? -1 : array_->offset + index;
}

bool ArrowValues::IsNull(int64_t row) const {
  if (kind() == Kind::kNull || kind() == Kind::kOther) return kind() == Kind::kNull;
  const int64_t place = Place(row);
  if (place < 0 || IsMarkedNull(*array_, place)) return true;
  // NumPy marks a missing time with the lowest number.
  return type_.per_second != 0 && IntegerAt(1, place) == std::numeric_limits<int64_t>::min();
}

int64_t ArrowValues::IntegerAt(size_t buffer, int64_t place) const {
  return ArrowInteger(type_, ArrowBuffer(*array_, buffer), place);
}

double ArrowValues::Number(int64_t row) const {
  const int64_t place = Place(row);
  const char* values = ArrowBuffer(*array_, 1);
  switch (kind()) {
    case Kind::kFloat:
      if (type_.width == 8) return ArrowItem<double>(values, place);
      if (type_.width == 4) return ArrowItem<float>(values, place);
      return WidenFloat16(ArrowItem<uint16_t>(values, place));
    case Kind::kBoolean:
      return ArrowBit(values, place) ? 1 : 0;
    case Kind::kUnsigned:
      return static_cast<double>(static_cast<uint64_t>(IntegerAt(1, place)));
    case Kind::kDecimal:
      return WholeTextAsNumber(DecimalAt(place)).value_or(std::numeric_limits<double>::quiet_NaN());
    case Kind::kDuration:
      return static_cast<double>(IntegerAt(1, place)) / static_cast<double>(type_.per_second);
    default:
      return static_cast<double>(IntegerAt(1, place));
  }
}

std::string_view ArrowValues::Text(int64_t row, std::string& scratch) const {
  if (kind() == Kind::kOther) {
    return scratch = UnreadableWord(fmt::format("a value of the Arrow type {}", type_name_));
  }
  if (kind() == Kind::kBoolean) return Number(row) != 0 ? "true" : "false";
  if (kind() == Kind::kFloat || kind() == Kind::kDuration) {
    return scratch = CanonicalLabel(Number(row));
  }
  if (kind() != Kind::kText && kind() != Kind::kBinary) return scratch = ScalarAt(Place(row));
  const std::string_view bytes = BytesAt(Place(row));
  const bool is_key = type_.extent == ArrowType::Extent::kFixed;
  if (type_name_ != "arrow.uuid" &&
      (kind() == Kind::kText ? IsAscii(bytes) || IsUtf8(bytes) : BytesAreText(bytes))) {
    return bytes;
  }
  return scratch = is_key ? KeyAsText(bytes) : UnreadableWord("bytes that are not UTF-8 text");
}

std::string ArrowValues::ScalarAt(int64_t place) const {
  if (kind() == Kind::kDecimal) return DecimalAt(place);
  const int64_t value = IntegerAt(1, place);
  if (kind() == Kind::kUnsigned) return std::to_string(static_cast<uint64_t>(value));
  if (kind() == Kind::kSigned) return std::to_string(value);
  if (kind() == Kind::kTimeOfDay) return IsoTimeOfDay(value, type_.per_second);
  if (type_.per_second == 0) return IsoDate(value);
  std::string time = IsoTimestamp(value, type_.per_second);
  if (!type_.is_zoned || time.empty()) return time;
  return time + (time.find(' ') == std::string::npos ? " 00:00:00+00:00" : "+00:00");
}

std::string_view ArrowValues::BytesAt(int64_t place) const {
  const char* values = ArrowBuffer(*array_, 1);
  if (type_.extent == ArrowType::Extent::kFixed) {
    return {values + place * type_.width, static_cast<size_t>(type_.width)};
  }
  if (type_.extent == ArrowType::Extent::kOffsets) {
    const char* letters = ArrowBuffer(*array_, 2);
    return {letters + IntegerAt(1, place), letters + IntegerAt(1, place + 1)};
  }
  // A view is four numbers: the length, and then up to 12 bytes, or a prefix, buffer and offset.
  const char* view = values + place * 16;
  const auto length = ArrowItem<uint32_t>(view, 0);
  if (length <= 12) return {view + 4, length};
  return {ArrowBuffer(*array_, 2 + ArrowItem<uint32_t>(view, 2)) + ArrowItem<uint32_t>(view, 3),
          length};
}

// As in "-125e-2", which is exact.
std::string ArrowValues::DecimalAt(int64_t place) const {
  std::vector<uint32_t> words(type_.width / 4);
  std::memcpy(words.data(), ArrowBuffer(*array_, 1) + place * type_.width, type_.width);
  const bool is_negative = words.back() >> 31U != 0;
  if (is_negative) {
    bool carry = true;
    for (uint32_t& word : words) {
      word = ~word + (carry ? 1 : 0);
      carry = carry && word == 0;
    }
  }
  std::string text;
  do {
    text += static_cast<char>('0' + DivideByTen(words));
  } while (std::ranges::any_of(words, [](uint32_t word) { return word != 0; }));
  if (is_negative) text += '-';
  std::ranges::reverse(text);
  return type_.scale == 0 ? text : fmt::format("{}e{}", text, -int64_t{type_.scale});
}

std::pair<int64_t, int64_t> ArrowValues::ItemRows(int64_t row) const {
  const int64_t place = Place(row);
  if (type_.extent == ArrowType::Extent::kFixed) {
    return {place * type_.width, (place + 1) * type_.width};
  }
  const int64_t begin = IntegerAt(1, place);
  const bool has_sizes = type_.extent == ArrowType::Extent::kViews;
  return {begin, has_sizes ? begin + IntegerAt(2, place) : IntegerAt(1, place + 1)};
}

}  // namespace neural::io
