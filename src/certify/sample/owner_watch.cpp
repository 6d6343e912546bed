#include "certify/sample/owner_watch.h"

#include <algorithm>

#include "certify/sample/row_keys.h"
#include "core/owners.h"
#include "core/text.h"
#include "kernels/sort.h"

namespace neural::metrics {
namespace {

constexpr size_t kHashesKeptOfColumn = 4'096;

void KeepLeastHashes(std::vector<uint64_t>& hashes) {
  kernels::SortKeys(hashes);
  size_t kept = 0;
  for (size_t i = 0; i < hashes.size() && kept < kHashesKeptOfColumn; ++i) {
    if (kept < 2 || hashes[i] != hashes[kept - 2]) hashes[kept++] = hashes[i];
  }
  hashes.resize(kept);
}

// As a column "author" does where the task is to tell the author.
bool SpellsClasses(const TextColumn& cells, std::span<const int32_t> classes,
                   const PredictionSchema& schema) {
  for (size_t row = 0; row < classes.size(); ++row) {
    const auto index = static_cast<size_t>(classes[row]);
    if (index >= schema.classes.size() ||
        GroupOfCell(cells[row]) != GroupOfCell(schema.classes[index])) {
      return false;
    }
  }
  return !classes.empty();
}

}  // namespace

void OwnerWatch::Add(const PredictionBatch& batch, std::span<const std::string> by) {
  for (const TextColumn& cells : batch.kept) {
    const std::string& name = cells.name();
    const auto is_it = [&name](const std::string& other) { return IsColumnOfGroup(name, other); };
    const bool is_owner =
        MayHoldOwners(name, cells.rows(), [&cells](size_t row) { return cells[row]; }) &&
        std::ranges::none_of(by, is_it) && !SpellsClasses(cells, batch.labels, *batch.schema) &&
        !SpellsClasses(cells, batch.predictions, *batch.schema);
    if (!is_owner && !name.starts_with(kGroupMark) && name != kSeenColumn) continue;
    std::vector<uint64_t>& hashes = hashes_[name];
    const uint64_t highest = hashes.size() == kHashesKeptOfColumn ? hashes.back() : UINT64_MAX;
    for (size_t row = 0; row < cells.rows(); ++row) {
      if (name == kSeenColumn && WholeTextAsNumber(cells[row]) != 1.0) continue;
      const uint64_t group = GroupOfCell(cells[row]);
      if (group != kNoGroup && group <= highest) hashes.push_back(group);
    }
    KeepLeastHashes(hashes);
  }
}

void OwnerWatch::Merge(const Hashes& other) {
  for (const auto& [name, more] : Hashes(other)) {  // They may be its own.
    std::vector<uint64_t>& hashes = hashes_[name];
    hashes.insert(hashes.end(), more.begin(), more.end());
    KeepLeastHashes(hashes);
  }
}

bool OwnerWatch::FoundRelatedRows() const {
  return std::ranges::any_of(hashes_, [](const auto& column) {
    const auto& [name, hashes] = column;
    if (name == kSeenColumn) return !hashes.empty();
    size_t repeats = 0;
    for (size_t i = 1; i < hashes.size(); ++i) repeats += hashes[i] == hashes[i - 1] ? 1 : 0;
    return name.starts_with(kGroupMark) ? repeats > 0
                                        : HoldsOwners(hashes.size(), hashes.size() - repeats);
  });
}

}  // namespace neural::metrics
