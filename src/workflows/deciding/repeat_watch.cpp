#include "workflows/deciding/repeat_watch.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/hash.h"
#include "core/missing.h"
#include "core/text.h"
#include "kernels/sort.h"

namespace neural::workflows {

void RepeatWatch::Seen::Look() {
  kernels::SortKeys(hashes);
  repeats = repeats || std::ranges::adjacent_find(hashes) != hashes.end();
}

void RepeatWatch::Add(const TextColumn& column) {
  constexpr size_t kMostKept = size_t{1} << 20U;
  Seen& seen = columns_[column.name()];
  for (size_t row = 0; row < column.rows() && !seen.repeats; ++row) {
    const std::string_view value = Trimmed(column[row]);
    const uint64_t hash = HashBytes(value);
    if (hash > seen.highest || IsMissing(value)) continue;
    seen.hashes.push_back(hash);
    if (seen.hashes.size() < kMostKept) continue;
    seen.Look();
    seen.hashes.resize(kMostKept / 2);
    seen.highest = seen.hashes.back();
  }
}

std::optional<std::string> RepeatWatch::Warning() {
  for (auto& [name, seen] : columns_) {
    seen.Look();
    if (!seen.repeats) continue;
    return fmt::format(
        "Warning: values of the column {} repeat, and the guarantee takes rows to be independent.\n"
        "If rows that share one tend to be right or wrong together, add --group {}.",
        Quoted(name), Printable(name));
  }
  return std::nullopt;
}

}  // namespace neural::workflows
