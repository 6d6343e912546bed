#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

// Columns that say which rows belong together. Rows of one customer, patient or document tend to be
// right or wrong together, so they are split, certified and compared as one draw.
namespace neural {

// Whether a column is named like a person, an account or a document, or like a way to reach one:
// "customer_id", "PatientNo", "email".
bool NamesAnOwner(std::string_view column);

// Whether its first cells fit that name too. A column "email" may count a word, and one named
// "from" may hold airports.
bool MayHoldOwners(std::string_view column, size_t rows,
                   const std::function<std::string_view(size_t)>& cell_at);

// Whether such a column, with these counts of filled cells and of different values, is an owner.
// With a handful of values it is a category, as when "speaker" is the agent or the caller.
inline bool HoldsOwners(size_t filled, size_t distinct) {
  return distinct >= 10 && distinct < filled;
}

// How the predictions of a training run mark what the run knew of its rows. A column "group:store"
// holds groups, however few, and "time:day" says when each row happened.
inline constexpr std::string_view kGroupMark = "group:";
inline constexpr std::string_view kTimeMark = "time:";
// Rows that are copies or near copies of each other share a value here. No input has this column.
inline constexpr std::string_view kDuplicatesColumn = "group:duplicates";
// Is 1 in a test row that has a duplicate or an owner among the rows of training.
inline constexpr std::string_view kSeenColumn = "seen_in_training";
// Is 1 in a row of `train --other`. Beside it, a label with no score is a wrong answer.
inline constexpr std::string_view kOtherColumn = "fits_no_class";

}  // namespace neural
