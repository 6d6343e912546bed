#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace neural::io {

// The replies of a batch job come in any order, so a list of them is no array of rows. Gives each
// row's place among the replies by their ids, or -1 where it has no reply. Unset if the replies
// are sorted and the rows have none of their ids: they then go by position. Else throws Error.
std::optional<std::vector<int64_t>> RepliesOfRows(std::span<const std::string> reply_ids,
                                                  std::span<const std::string> row_ids);

}  // namespace neural::io
