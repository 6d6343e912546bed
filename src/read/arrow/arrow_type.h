#pragma once

#include <cstdint>
#include <string_view>

namespace neural::io {

// What an Arrow format string, such as "+w:10" or "tsu:UTC", says.
struct ArrowType {
  enum class Kind {
    kNull,
    kBoolean,
    kSigned,
    kUnsigned,
    kFloat,
    kDecimal,
    kDuration,
    kTimestamp,  // Dates too.
    kTimeOfDay,
    kText,
    kBinary,
    kList,
    kMap,
    kStruct,
    kOther,  // Unions, intervals and whatever Arrow adds.
  };
  // How text and lists say where each value lies.
  enum class Extent { kOffsets, kViews, kFixed };

  Kind kind = Kind::kOther;
  int64_t width = 0;  // The bytes of a value or an offset; under kFixed, the length of each.
  Extent extent = Extent::kOffsets;
  int64_t per_second = 0;  // Of times; 0 where they count days.
  int scale = 0;           // Of decimals.
  bool is_zoned = false;   // Of timestamps, which then count in UTC.

  static ArrowType Of(std::string_view format);
};

}  // namespace neural::io
