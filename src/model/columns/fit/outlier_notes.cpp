#include "model/columns/fit/outlier_notes.h"

#include <fmt/format.h>

#include "core/text.h"

namespace neural::data {
namespace {

constexpr size_t kMostOutlierColumnsNamed = 5;

}  // namespace

void OutlierNotes::AddOutliers(size_t column, std::span<const size_t> rows,
                               const Distribution& distribution, bool tamed) {
  if (++columns_with_outliers_ > kMostOutlierColumnsNamed) return;
  const RawColumn& raw = table_.columns[column];
  const float value = table_.rows.values()(rows.front(), column);
  const std::string what =
      raw.times != Times::kNone
          ? "the time lies far from the others"
          : fmt::format("{:.{}g} lies far from the other values, which are about {:.{}g} ± {:.2g}",
                        raw.origin + value, raw.origin == 0 ? 7 : 15,
                        raw.origin + distribution.middle(), raw.origin == 0 ? 4 : 15,
                        distribution.spread());
  progress_.Note(fmt::format(
      "Warning: {}, column {}: {}{}.\n{} If it is a slip or stands for \"unknown\", empty the "
      "cell.",
      PlaceOfRow(table_, rows.front()), NameOfColumn(table_, column), what,
      rows.size() > 1 ? fmt::format(" (and so in {} more of the rows)", WithCommas(rows.size() - 1))
                      : "",
      tamed ? "It is drawn in, so that it cannot swamp them." : "It is in the holdout."));
}

void OutlierNotes::Finish() const {
  if (columns_with_outliers_ > kMostOutlierColumnsNamed) {
    progress_.Note(fmt::format("Warning: {} more of the columns have outliers.",
                               WithCommas(columns_with_outliers_ - kMostOutlierColumnsNamed)));
  }
  if (heavy_.empty()) return;
  progress_.Note(fmt::format(
      "Column {}{} a heavy tail, so values far out are drawn in.", heavy_.front(),
      heavy_.size() == 1 ? " has" : fmt::format(" and {} more have", heavy_.size() - 1)));
}

}  // namespace neural::data
