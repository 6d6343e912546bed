#include "read/arrow/arrow_type.h"

#include <array>
#include <charconv>
#include <cstddef>
#include <utility>

namespace neural::io {
namespace {

using ArrowKind = ArrowType::Kind;
using ArrowExtent = ArrowType::Extent;

constexpr auto kPlainArrowTypes = std::to_array<std::pair<std::string_view, ArrowType>>({
    {"g", {ArrowKind::kFloat, 8}},
    {"f", {ArrowKind::kFloat, 4}},
    {"e", {ArrowKind::kFloat, 2}},
    {"l", {ArrowKind::kSigned, 8}},
    {"i", {ArrowKind::kSigned, 4}},
    {"s", {ArrowKind::kSigned, 2}},
    {"c", {ArrowKind::kSigned, 1}},
    {"L", {ArrowKind::kUnsigned, 8}},
    {"I", {ArrowKind::kUnsigned, 4}},
    {"S", {ArrowKind::kUnsigned, 2}},
    {"C", {ArrowKind::kUnsigned, 1}},
    {"n", {ArrowKind::kNull}},
    {"b", {ArrowKind::kBoolean}},
    {"u", {ArrowKind::kText, 4}},
    {"U", {ArrowKind::kText, 8}},
    {"vu", {ArrowKind::kText, 4, ArrowExtent::kViews}},
    {"z", {ArrowKind::kBinary, 4}},
    {"Z", {ArrowKind::kBinary, 8}},
    {"vz", {ArrowKind::kBinary, 4, ArrowExtent::kViews}},
    {"+l", {ArrowKind::kList, 4}},
    {"+L", {ArrowKind::kList, 8}},
    {"+vl", {ArrowKind::kList, 4, ArrowExtent::kViews}},
    {"+vL", {ArrowKind::kList, 8, ArrowExtent::kViews}},
    {"+m", {ArrowKind::kMap, 4}},
    {"+s", {ArrowKind::kStruct}},
    {"tdD", {ArrowKind::kTimestamp, 4}},
    {"tdm", {.kind = ArrowKind::kTimestamp, .width = 8, .per_second = 1000}},
});

// The numbers after the colon, as in "d:38,2,128". Those that are absent keep their values.
template <size_t kCount>
std::array<int, kCount> FormatArguments(std::string_view format, std::array<int, kCount> numbers) {
  const char* end = format.data() + format.size();
  const char* mark = format.data() + format.find(':');
  for (int& number : numbers) {
    if (mark != end) mark = std::from_chars(mark + 1, end, number).ptr;
  }
  return numbers;
}

// As in "tts", "tsu:UTC" and "tDn": the third letter is the unit.
ArrowType TimeType(std::string_view format) {
  constexpr std::array<int64_t, 4> kPerSecond = {1, 1'000, 1'000'000, 1'000'000'000};
  const size_t unit = std::string_view("smun").find(format[2]);
  if (unit == std::string_view::npos) return {};
  ArrowType type{.width = 8, .per_second = kPerSecond[unit]};
  if (format[1] == 's') type.kind = ArrowKind::kTimestamp;
  type.is_zoned = format[1] == 's' && format.size() > 4;
  if (format[1] == 'D') type.kind = ArrowKind::kDuration;
  if (format[1] == 't') type.kind = ArrowKind::kTimeOfDay;
  if (format[1] == 't' && unit < 2) type.width = 4;
  return type;
}

}  // namespace

ArrowType ArrowType::Of(std::string_view format) {
  for (const auto& [spelling, type] : kPlainArrowTypes) {
    if (format == spelling) return type;
  }
  if (format.starts_with("w:") || format.starts_with("+w:")) {
    return {format.front() == '+' ? Kind::kList : Kind::kBinary, FormatArguments<1>(format, {})[0],
            Extent::kFixed};
  }
  if (format.starts_with("d:")) {
    const auto [precision, scale, bits] = FormatArguments<3>(format, {0, 0, 128});
    return {.kind = Kind::kDecimal, .width = bits / 8, .scale = scale};
  }
  return format.size() >= 3 && format.front() == 't' ? TimeType(format) : ArrowType();
}

}  // namespace neural::io
