#include <fmt/format.h>

#include <algorithm>

#include "core/hash.h"
#include "core/text.h"
#include "neural/core/error.h"
#include "workflows/labelling/label_pool.h"

namespace neural::workflows {

IdIndex::IdIndex(TextColumn ids, uint64_t seed, std::string_view source)
    : ids_(std::move(ids)), seed_(HashPair(seed, 0x6c6162656c)) {
  order_.reserve(ids_.rows());
  for (uint32_t row = 0; row < ids_.rows(); ++row) {
    if (Trimmed(ids_[row]).empty()) {
      throw Error(fmt::format("{}: row {} has no id.", source, WithCommas(row + 1)),
                  "Fill it in, or name another column with --id.", "id");
    }
    order_.emplace_back(HashOf(row), row);
  }
  std::ranges::sort(order_);
  for (size_t i = 1; i < order_.size(); ++i) {
    const uint32_t first = order_[i - 1].second;
    const uint32_t second = order_[i].second;
    if (order_[i - 1].first != order_[i].first || Trimmed(ids_[first]) != Trimmed(ids_[second])) {
      continue;
    }
    throw Error(fmt::format("{}: rows {} and {} both have the id {}.", source,
                            WithCommas(first + 1), WithCommas(second + 1), Quoted(ids_[first])),
                "An id names one row. Remove the duplicate, or name another column with --id.",
                "id");
  }
}

uint64_t IdIndex::HashOf(uint32_t row) const { return HashBytes(Trimmed(ids_[row]), seed_); }

std::optional<uint32_t> IdIndex::Find(std::string_view id) const {
  id = Trimmed(id);
  const uint64_t hash = HashBytes(id, seed_);
  auto entry = std::ranges::lower_bound(order_, std::pair<uint64_t, uint32_t>(hash, 0));
  for (; entry != order_.end() && entry->first == hash; ++entry) {
    if (Trimmed(ids_[entry->second]) == id) return entry->second;
  }
  // pandas writes 12 as 12.0 in a column that has a gap.
  return id.ends_with(".0") ? Find(id.substr(0, id.size() - 2)) : std::nullopt;
}

}  // namespace neural::workflows
