#include "neural/data/times.h"

#include <array>
#include <cstddef>

#include "core/enum_names.h"

namespace neural::data {
namespace {

constexpr std::array<std::string_view, 3> kDateOrderNames = {"dmy", "mdy", "ymd"};

}  // namespace

std::string_view Name(DateOrder order) {
  return order == DateOrder::kUnknown ? "" : kDateOrderNames.at(static_cast<size_t>(order) - 1);
}

DateOrder ParseDateOrder(std::string_view name) {
  return static_cast<DateOrder>(1 + ParseEnum<int>(name, kDateOrderNames, "date order"));
}

}  // namespace neural::data
