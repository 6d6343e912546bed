#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "core/text.h"
#include "read/table/column.h"

namespace neural::io {

// Maps the cells of one column to indices, asking once for each distinct cell.
class LabelCache {
 public:
  explicit LabelCache(const Column& column)
      : column_(column), of_word_(column.words().size(), kUnasked) {}

  // resolve() returns any int32_t but the lowest.
  template <typename Resolve>
  int32_t& At(size_t row, const Resolve& resolve) {
    int32_t& slot = Slot(row);
    if (slot == kUnasked) slot = resolve();
    return slot;
  }

  // The same without asking: the lowest int32_t for a cell that is new.
  int32_t Known(size_t row) { return Slot(row); }

 private:
  static constexpr int32_t kUnasked = INT32_MIN;
  static constexpr double kSmallLabels = 4096;

  [[gnu::always_inline]] int32_t& Slot(size_t row) {
    if (column_.Code(row) >= 0) return of_word_[column_.Code(row)];
    const double number = column_.numbers()[row];
    const uint8_t decimals = column_.Decimals(row);
    // Nearly all labels that are numbers look like 3 or 3.0.
    if (number >= 0 && number < kSmallLabels && decimals < 2) {
      const auto small = static_cast<int32_t>(number);
      const size_t place = 2 * small + decimals;
      if (place >= of_small_.size()) [[unlikely]]
        MakeRoom(place);
      if (small == number) return of_small_[place];
    }
    return std::isnan(number) ? of_nothing_ : SlotOfNumber(number, decimals);
  }

  // These two are kept out of the loops over rows, which they would slow.
  [[gnu::noinline]] void MakeRoom(size_t place) { of_small_.resize(place + 1, kUnasked); }
  [[gnu::noinline]] int32_t& SlotOfNumber(double number, uint8_t decimals) {
    return of_number_.try_emplace({number, decimals}, kUnasked).first->second;
  }

  const Column& column_;
  std::vector<int32_t> of_word_;
  std::vector<int32_t> of_small_;
  std::map<std::pair<double, uint8_t>, int32_t> of_number_;
  int32_t of_nothing_ = kUnasked;
};

// The label in a cell. Among words a number keeps its spelling, so that the codes 250.0 and 250.00
// stay apart; where all labels are numbers, 1 and 1.0 are one.
inline std::string LabelAt(const Column& column, size_t row, bool among_words) {
  const bool is_bare_list = column.Code(row) < 0 && std::isnan(column.numbers()[row]);
  return among_words && !is_bare_list ? Normalised(column.Text(row)) : column.Label(row);
}

}  // namespace neural::io
