#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "neural/core/error.h"
#include "neural/core/text_column.h"

namespace neural::io {

// Ids are the same when their keys are. Spaces around an id and Unicode's normal forms do not
// count, and 7.0 is 7, since pandas saves a column with a gap so.
std::string IdKey(std::string_view id);

// Its place is that of the second row with that id.
Error RepeatedId(const std::string& place, std::string_view id, const std::string& first_place);

// Finds rows by their ids.
class IdIndex {
 public:
  IdIndex() = default;
  // The seed decides order(). Throws Error for an id that is missing or occurs twice in `source`.
  IdIndex(TextColumn ids, uint64_t seed, std::string_view source);

  const TextColumn& ids() const { return ids_; }
  std::optional<uint32_t> Find(std::string_view id) const;
  uint64_t HashOf(uint32_t row) const;

  // Each row with the hash of its id, in the order of the hashes: a random one.
  const std::vector<std::pair<uint64_t, uint32_t>>& order() const { return order_; }

 private:
  TextColumn ids_;
  uint64_t seed_ = 0;
  std::vector<std::pair<uint64_t, uint32_t>> order_;
};

}  // namespace neural::io
