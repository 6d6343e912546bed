#include "read/files/batch_order.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "neural/core/error.h"
#include "read/files/ids.h"
#include "read/table/dictionary.h"

namespace neural::io {
namespace {

// As the index of a data frame does unless it is given another.
bool CountFromZero(std::span<const std::string> ids) {
  for (size_t i = 0; i < ids.size(); ++i) {
    if (ids[i] != std::to_string(i)) return false;
  }
  return true;
}

}  // namespace

std::optional<std::vector<int64_t>> RepliesOfRows(std::span<const std::string> reply_ids,
                                                  std::span<const std::string> row_ids) {
  Dictionary replies;
  for (size_t i = 0; i < reply_ids.size(); ++i) {
    if (std::cmp_not_equal(replies.Intern(IdKey(reply_ids[i])), i))
      throw RepeatedId("The replies", reply_ids[i], {});
  }
  std::vector<int64_t> places;
  std::vector<bool> has_row(reply_ids.size());
  for (const std::string& id : row_ids) {
    const int64_t place = places.emplace_back(replies.Find(IdKey(id)));
    if (place >= 0) has_row[place] = true;
  }
  const auto lone = std::find(has_row.begin(), has_row.end(), false);
  if (lone == has_row.end()) return places;

  const bool shares_ids =
      std::find(has_row.begin(), has_row.end(), true) != has_row.end() && !CountFromZero(row_ids);
  const bool is_sorted =
      std::ranges::is_sorted(reply_ids) || std::ranges::is_sorted(reply_ids, NaturalLess);
  if (is_sorted && !shares_ids) return std::nullopt;
  throw Error(fmt::format("These are the replies of a batch job, which come in any order, and no "
                          "row has the id {}.",
                          Quoted(reply_ids[lone - has_row.begin()])),
              "Give each row's custom_id as id=, or as the index of a Series of labels. If the "
              "replies stand beside their labels in a frame, give the frame.");
}

}  // namespace neural::io
