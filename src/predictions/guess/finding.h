#pragma once

#include <utility>

namespace neural::io {

// What the rows so far show.
template <typename Value>
struct Finding {
  Value value;
  // False where further rows might lead to another finding, rather than just to an error.
  bool is_settled = true;
};

// Returns the value for use in another finding, which is then settled only if this one is.
template <typename Value>
Value Adopt(Finding<Value> finding, bool& is_settled) {
  is_settled = is_settled && finding.is_settled;
  return std::move(finding.value);
}

}  // namespace neural::io
