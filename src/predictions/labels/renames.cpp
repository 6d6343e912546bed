#include "predictions/labels/renames.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "predictions/labels/label_cache.h"

namespace neural::io {
namespace {

// An index into `renames`, or -1.
int32_t FindRename(std::string_view label, const Renames& renames) {
  // Codes such as 3.1 and 3.10 are two labels, so only whole numbers go by their value.
  const std::optional<double> number = WholeTextAsNumber(label);
  const bool is_whole = number && *number == std::floor(*number);
  const std::string key = LabelKey(label);
  const auto found = std::ranges::find_if(renames, [&](const auto& rename) {
    return LabelKey(rename.first) == key || (is_whole && rename.first == CanonicalLabel(label));
  });
  return found == renames.end() ? -1 : static_cast<int32_t>(found - renames.begin());
}

}  // namespace

std::string_view Renamed(std::string_view label, const Renames& renames) {
  const int32_t index = renames.empty() ? -1 : FindRename(label, renames);
  return index < 0 ? label : renames[index].second;
}

const Column& Renamed(const Column& labels, const Renames& renames, Column& scratch) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): the columns belong to a chunk.
  if (renames.empty()) return labels;
  Column renamed;
  renamed.name = labels.name;
  renamed.type = labels.type;
  renamed.decimal_mark = labels.decimal_mark;
  LabelCache cache(labels);
  for (size_t row = 0; row < labels.rows(); ++row) {
    const int32_t index =
        cache.At(row, [&] { return FindRename(LabelAt(labels, row, true), renames); });
    index < 0 ? renamed.AddCellOf(labels, row) : renamed.AddWord(renames[index].second);
  }
  return scratch = std::move(renamed);
}

}  // namespace neural::io
