#include "read/arrow/nested_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <span>
#include <string_view>
#include <utility>

#include "read/table/column.h"
#include "read/table/unreadable.h"

namespace neural::io {
namespace {

// The fields of Spark's vector. A dense one has only the last.
enum SparkField : uint8_t { kSparkType, kSparkSize, kSparkIndices, kSparkValues };
constexpr double kLongestSparseVector = 4096;

bool IsPlainNumberList(const ArrowValues& values) {
  if (values.kind() != ArrowType::Kind::kList) return false;
  const ArrowValues& items = values.children().front();
  return items.holds_numbers() || items.kind() == ArrowType::Kind::kBoolean;
}

bool IsSparkVector(const ArrowValues& values) {
  constexpr std::array<std::string_view, 4> kNames = {"type", "size", "indices", "values"};
  const std::span<const ArrowValues> fields = values.children();
  // Where all rows are dense, some writers give the unused fields the type null.
  const auto is_unused = [&](SparkField i) { return fields[i].kind() == ArrowType::Kind::kNull; };
  return std::ranges::equal(fields, kNames, {}, &ArrowValues::name) &&
         (fields[kSparkSize].holds_numbers() || is_unused(kSparkSize)) &&
         (IsPlainNumberList(fields[kSparkIndices]) || is_unused(kSparkIndices)) &&
         IsPlainNumberList(fields[kSparkValues]);
}

void ReadPlainNumberList(const ArrowValues& lists, int64_t row, std::vector<double>& numbers) {
  numbers.clear();
  if (lists.IsNull(row)) return;
  const ArrowValues& items = lists.children().front();
  for (auto [item, end] = lists.ItemRows(row); item < end; ++item) {
    numbers.push_back(items.IsNull(item) ? kNoNumber : items.Number(item));
  }
}

void AppendJsonString(std::string_view text, std::string& json) {
  json += '"';
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') json += '\\';
    if (static_cast<unsigned char>(letter) < ' ') {
      json += fmt::format("\\u{:04x}", static_cast<int>(letter));
    } else {
      json += letter;
    }
  }
  json += '"';
}

void AppendJsonNumber(double number, std::string& json) {
  if (std::isnan(number)) {
    json += "null";
  } else if (std::isinf(number)) {
    json += number > 0 ? R"("inf")" : R"("-inf")";
  } else {
    fmt::format_to(std::back_inserter(json), "{}", number);
  }
}

void AppendJsonMember(std::string_view key, const ArrowValues& values, int64_t row,
                      std::string& json) {
  if (json.back() != '{') json += ',';
  AppendJsonString(key, json);
  json += ':';
  AppendAsJson(values, row, json);
}

void AppendJsonObject(const ArrowValues& values, int64_t row, std::string& json) {
  json += '{';
  std::string scratch;
  if (std::vector<double> dense; IsSparkVector(values) && ReadNumberList(values, row, dense)) {
    json += R"("values":[)";
    for (const double number : dense) {
      if (json.back() != '[') json += ',';
      AppendJsonNumber(number, json);
    }
    json += ']';
  } else if (values.kind() == ArrowType::Kind::kStruct) {
    for (const ArrowValues& field : values.children()) {
      AppendJsonMember(field.name(), field, values.FieldRow(row), json);
    }
  } else {
    const ArrowValues& entries = values.children().front();
    const ArrowValues& keys = entries.children().front();
    for (auto [entry, end] = values.ItemRows(row); entry < end; ++entry) {
      const int64_t at = entries.FieldRow(entry);
      const bool has_text = !keys.is_nested() && !keys.IsNull(at);
      if (!has_text) scratch = UnreadableWord("a map whose keys are not text");
      AppendJsonMember(has_text ? keys.Text(at, scratch) : std::string_view(scratch),
                       entries.children().back(), at, json);
    }
  }
  json += '}';
}

}  // namespace

void AppendAsJson(const ArrowValues& values, int64_t row, std::string& json) {
  std::string scratch;
  if (values.IsNull(row)) {
    json += "null";
  } else if (values.kind() == ArrowType::Kind::kList) {
    json += '[';
    for (auto [item, end] = values.ItemRows(row); item < end; ++item) {
      if (json.back() != '[') json += ',';
      AppendAsJson(values.children().front(), item, json);
    }
    json += ']';
  } else if (values.is_nested()) {
    AppendJsonObject(values, row, json);
  } else if (values.kind() == ArrowType::Kind::kFloat) {
    AppendJsonNumber(values.Number(row), json);
  } else if (values.holds_numbers() || values.kind() == ArrowType::Kind::kBoolean) {
    json += values.Text(row, scratch);
  } else {
    AppendJsonString(values.Text(row, scratch), json);
  }
}

bool HoldsNumberLists(const ArrowValues& values) {
  return IsPlainNumberList(values) || IsSparkVector(values);
}

bool ReadNumberList(const ArrowValues& values, int64_t row, std::vector<double>& numbers) {
  if (values.kind() == ArrowType::Kind::kList) {
    ReadPlainNumberList(values, row, numbers);
    return true;
  }
  const std::span<const ArrowValues> fields = values.children();
  const int64_t at = values.FieldRow(row);
  ReadPlainNumberList(fields[kSparkValues], at, numbers);
  if (fields[kSparkSize].IsNull(at)) return true;
  const double size = fields[kSparkSize].Number(at);
  if (!(size >= 0 && size <= kLongestSparseVector)) return false;
  std::vector<double> indices;
  ReadPlainNumberList(fields[kSparkIndices], at, indices);
  if (indices.size() != numbers.size()) return indices.empty();  // Dense, with its size.
  std::vector<double> dense(static_cast<size_t>(size));
  for (size_t i = 0; i < indices.size(); ++i) {
    if (!(indices[i] >= 0 && indices[i] <= size - 1)) return false;
    dense[static_cast<size_t>(indices[i])] = numbers[i];
  }
  numbers = std::move(dense);
  return true;
}

size_t CountValues(const ArrowValues& values) {
  size_t count = values.is_nested() ? 0 : values.length();
  for (const ArrowValues& child : values.children()) count += CountValues(child);
  if (!IsSparkVector(values)) return count;
  const ArrowValues& sizes = values.children()[kSparkSize];
  for (int64_t row = 0; row < sizes.length(); ++row) {
    const double size = sizes.IsNull(row) ? 0 : sizes.Number(row);
    if (size > 0 && size <= kLongestSparseVector) count += static_cast<size_t>(size);
  }
  return count;
}

}  // namespace neural::io
