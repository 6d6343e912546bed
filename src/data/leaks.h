#pragma once

#include <cstddef>
#include <vector>

#include "data/raw_rows.h"

// Signs that held-out figures will be better than those on new rows.
namespace neural::data {

// The columns whose value, or the lack of one, all but settles the label by itself.
std::vector<size_t> FindGiveaways(const RawTable& table);

// A column such as the reason for a complaint, which is known only after the fact. It has more than
// two values, and is filled in (or not zero) for nine tenths of one class and hardly any other row.
struct Hindsight {
  size_t column = 0;
  size_t label = 0;
};
std::vector<Hindsight> FindHindsight(const RawTable& table);

}  // namespace neural::data
