#include "read/files/ids.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/hash.h"
#include "core/text.h"

namespace neural::io {

std::string IdKey(std::string_view id) {
  id = Trimmed(id);
  const size_t digits = id.find_first_not_of("-0123456789");
  const bool has_zero_decimals = digits > 0 && digits != std::string_view::npos &&
                                 id[digits] == '.' &&
                                 id.find_first_not_of('0', digits + 1) == std::string_view::npos;
  return Normalised(has_zero_decimals ? id.substr(0, digits) : id);
}

Error RepeatedId(const std::string& place, std::string_view id, const std::string& first_place) {
  return Error(fmt::format("{}: the id {} comes twice{}.", place, Quoted(id),
                           first_place.empty() ? "" : ", first in " + first_place),
               "Delete one of the rows, or give --id a column that tells all rows apart.", "id");
}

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
    if (order_[i - 1].first != order_[i].first || IdKey(ids_[first]) != IdKey(ids_[second])) {
      continue;
    }
    throw Error(fmt::format("{}: rows {} and {} both have the id {}.", source,
                            WithCommas(first + 1), WithCommas(second + 1), Quoted(ids_[first])),
                "An id names one row. Remove the duplicate, or name another column with --id.",
                "id");
  }
}

uint64_t IdIndex::HashOf(uint32_t row) const { return HashBytes(IdKey(ids_[row]), seed_); }

std::optional<uint32_t> IdIndex::Find(std::string_view id) const {
  const std::string key = IdKey(id);
  const uint64_t hash = HashBytes(key, seed_);
  auto entry = std::ranges::lower_bound(order_, std::pair<uint64_t, uint32_t>(hash, 0));
  for (; entry != order_.end() && entry->first == hash; ++entry) {
    if (IdKey(ids_[entry->second]) == key) return entry->second;
  }
  return std::nullopt;
}

}  // namespace neural::io
