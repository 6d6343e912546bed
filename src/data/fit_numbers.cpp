#include "data/fit_numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <string>
#include <vector>

#include "core/text.h"
#include "data/column_moments.h"
#include "data/distribution.h"

namespace neural::data {
namespace {

// Enough rows to place the middle of a column, and to place its knots.
constexpr size_t kRowsForAMiddle = 2'000;
constexpr size_t kRowsForKnots = 50'000;

// A column whose standard deviation is this many times its spread has a heavy tail: plain scaling
// would squeeze most values together.
constexpr double kHeavyTailSpreads = 10;

constexpr size_t kRampsOfTamedColumn = 8;
constexpr size_t kMostRamps = 32;
constexpr size_t kRowsForARamp = 200;
constexpr size_t kFewestRowsInARamp = 10;
constexpr size_t kMostRampsOfRepeatedValues = 128;
constexpr size_t kRowsOfRepeatedValue = 100;
// Every ramp has weights to update in every step, so the columns of a wide table get fewer.
constexpr size_t kMostRampsOfTable = 2'048;

constexpr size_t kMostWildColumnsNamed = 5;

constexpr double kSecondsInHour = 3'600;
constexpr double kSecondsInDay = 24 * kSecondsInHour;
constexpr double kSecondsInYear = 365.2425 * kSecondsInDay;

// 0 for no spread: training says nothing about other values, so they must have no effect.
float ScaleForSpread(double spread) {
  return spread > std::numeric_limits<float>::min() ? static_cast<float>(1 / spread) : 0;
}

void Standardise(const ColumnMoments& numbers, InputColumn& column) {
  column.center = static_cast<float>(numbers.mean());
  column.scale = ScaleForSpread(numbers.deviation());
  if (numbers.count() == 0) return;
  column.lowest = numbers.lowest();
  column.highest = numbers.highest();
}

void WarnOfLostDigits(const ColumnMoments& numbers, const InputColumn& column,
                      const Progress& progress) {
  if (column.name.empty() || column.scale == 0) return;
  if (numbers.deviation() >= 1e-6 * std::abs(numbers.mean())) return;
  progress.Note(fmt::format(
      "Warning: column {} varies only past its sixth digit, where float32 loses detail.\n"
      "Subtract a constant from it.",
      Quoted(column.name)));
}

// Scaling each pixel by its own spread would blow up those that are nearly always dark.
void ShareOneScaling(MatrixView<const float> values, std::span<const size_t> training,
                     std::span<InputColumn> columns) {
  ColumnMoments all;
  double zeros = 0;
  for (const size_t row : training) {
    for (const float value : values.Row(row)) {
      all.Add(value);
      zeros += value == 0 ? 1 : 0;
    }
  }
  // Zeros are kept where they are many, because the kernels skip them.
  const bool keep_zeros = zeros > all.count() / 3;
  const float largest = std::max(-all.lowest(), all.highest());
  for (InputColumn& column : columns) {
    column.center = keep_zeros ? 0 : static_cast<float>(all.mean());
    column.scale = ScaleForSpread(keep_zeros ? largest : all.deviation());
  }
}

void PlaceKnots(const Distribution& distribution, size_t ramps, InputColumn& column) {
  column.knots = distribution.Quantiles(ramps);
  // One ramp would say no more than the number itself.
  if (column.knots.size() < 3) return column.knots.clear();
  const auto above = std::ranges::upper_bound(column.knots, distribution.median());
  column.zero_knot = above - column.knots.begin() - 1;
}

// Scale a column of two values so that, once squashed, the commoner is 0, which the kernels skip,
// and the other about 1.
void ScaleAsACategory(const Distribution& distribution, InputColumn& column) {
  column.center = distribution.median();
  column.scale = ScaleForSpread(2 * (static_cast<double>(column.highest) - column.lowest));
}

// A cycle such as the weekday is used only if the dates span it twice. Otherwise it would just be
// the date again.
void AddCycles(const RawColumn& raw, InputColumn& column) {
  if (raw.times != Times::kDates || column.scale == 0) return;
  const double span = static_cast<double>(column.highest) - column.lowest;
  // A date alone counts from noon, so that no rounding can move it to the day before.
  const double shift = raw.has_clock ? 0 : kSecondsInDay / 2;
  if (span >= 13 * kSecondsInDay) column.cycles.push_back({kSecondsInDay, 7, shift});
  if (raw.has_clock && span >= 2 * kSecondsInDay) column.cycles.push_back({kSecondsInHour, 24, 0});
  if (span >= 2 * kSecondsInYear) column.cycles.push_back({kSecondsInYear / 12, 12, shift});
}

class NumberFitter {
 public:
  NumberFitter(const RawTable& table, std::span<const size_t> training,
               const EncodingOptions& options, const Progress& progress)
      : table_(table),
        training_(training),
        options_(options),
        progress_(progress),
        all_rows_(table.rows.rows()) {
    std::iota(all_rows_.begin(), all_rows_.end(), 0);
    of_all_rows_ = MomentsOfColumns(table.rows.values(), all_rows_);
    // A 0/1 column gets no ramps, and takes none from the others.
    const auto graded = std::ranges::count_if(of_all_rows_, [](const ColumnMoments& numbers) {
      return numbers.lowest() != 0 || numbers.highest() != 1;
    });
    most_ramps_ = kMostRampsOfTable / std::max<size_t>(graded, 1);
  }

  // `column` is already standardised by `numbers`, its moments in the training rows.
  void Refine(size_t index, const ColumnMoments& numbers, InputColumn& column) {
    const auto values = table_.rows.values().Columns(index, index + 1);
    const bool ramped = options_.encoding == Encoding::kRamped;
    const Distribution distribution(values, training_, ramped ? kRowsForKnots : kRowsForAMiddle);
    const double spread = distribution.spread();
    const ColumnMoments& all = of_all_rows_[index];
    std::vector<size_t> wild;
    if (all.highest() - all.lowest() > kWildSpreads * spread) {
      wild = FindWildRows(values, all_rows_, distribution);
    }
    // A wild value in a validation row counts too: its loss alone would decide the best epoch and
    // the temperature.
    const bool fits_wild_row = std::ranges::any_of(wild, [this](size_t row) {
      return std::ranges::binary_search(training_, row) ||
             std::ranges::binary_search(options_.validation, row);
    });
    if (fits_wild_row) Standardise(MomentsWithout(values, wild), column);
    const bool heavy = spread > 0 && numbers.deviation() > kHeavyTailSpreads * spread;
    if (heavy && column.scale * spread * kHeavyTailSpreads < 1) {
      column.center = distribution.middle();
      column.scale = ScaleForSpread(spread);
    }
    column.squashes = ramped || fits_wild_row || heavy;
    if (column.squashes)
      PlaceKnots(distribution, ramped ? RampsFor(distribution) : kRampsOfTamedColumn, column);
    if (ramped && distribution.different_values() == 2 && wild.empty())
      ScaleAsACategory(distribution, column);
    AddCycles(table_.columns[index], column);
    if (!wild.empty()) {
      WarnOfWildRows(index, wild, distribution, column.squashes);
    } else if (heavy && !ramped) {
      heavy_.push_back(NameOfColumn(table_, index));
    }
  }

  void NoteTheRest() const {
    if (wild_columns_ > kMostWildColumnsNamed) {
      progress_.Note(fmt::format("Warning: {} more of the columns have wild values.",
                                 WithCommas(wild_columns_ - kMostWildColumnsNamed)));
    }
    if (heavy_.empty()) return;
    progress_.Note(fmt::format(
        "Column {}{} a heavy tail, so values far out are drawn in.", heavy_.front(),
        heavy_.size() == 1 ? " has" : fmt::format(" and {} more have", heavy_.size() - 1)));
  }

 private:
  size_t RampsFor(const Distribution& distribution) const {
    // Where a few values come again and again, as prices do, each may have a meaning of its own.
    const bool repeats =
        distribution.different_values() * kRowsOfRepeatedValue <= distribution.rows();
    const size_t wanted =
        repeats && distribution.different_values() <= 2 * kMostRampsOfRepeatedValues
            ? kMostRampsOfRepeatedValues
            : std::clamp(training_.size() / kRowsForARamp, kMostRamps / 2, kMostRamps);
    const size_t filled = distribution.rows_beside_commonest() / kFewestRowsInARamp;
    return std::min({wanted, most_ramps_, std::max<size_t>(filled, 4)});
  }

  ColumnMoments MomentsWithout(MatrixView<const float> values,
                               const std::vector<size_t>& wild) const {
    ColumnMoments moments;
    for (const size_t row : training_) {
      if (!std::ranges::binary_search(wild, row)) moments.Add(values(row, 0));
    }
    return moments;
  }

  void WarnOfWildRows(size_t index, const std::vector<size_t>& wild,
                      const Distribution& distribution, bool tamed) {
    if (++wild_columns_ > kMostWildColumnsNamed) return;
    const RawColumn& raw = table_.columns[index];
    const float value = table_.rows.values()(wild.front(), index);
    const std::string what =
        raw.times != Times::kNone
            ? "the time lies far from the others"
            : fmt::format(
                  "{:.{}g} lies far from the other values, which are about {:.{}g} ± {:.2g}",
                  raw.origin + value, raw.origin == 0 ? 7 : 15, raw.origin + distribution.middle(),
                  raw.origin == 0 ? 4 : 15, distribution.spread());
    progress_.Note(fmt::format(
        "Warning: {}, column {}: {}{}.\n{} If it is a slip or stands for \"unknown\", empty the "
        "cell.",
        PlaceOfRow(table_, wild.front()), NameOfColumn(table_, index), what,
        wild.size() > 1
            ? fmt::format(" (and so in {} more of the rows)", WithCommas(wild.size() - 1))
            : "",
        tamed ? "It is drawn in, so that it cannot swamp them." : "It is in the holdout."));
  }

  const RawTable& table_;
  std::span<const size_t> training_;
  const EncodingOptions& options_;
  const Progress& progress_;
  std::vector<size_t> all_rows_;
  std::vector<ColumnMoments> of_all_rows_;
  size_t most_ramps_ = 0;
  size_t wild_columns_ = 0;
  std::vector<std::string> heavy_;
};

}  // namespace

void FitNumberColumns(const RawTable& table, std::span<const size_t> training,
                      const EncodingOptions& options, std::span<InputColumn> columns,
                      const Progress& progress) {
  if (table.columns_are_alike) return ShareOneScaling(table.rows.values(), training, columns);
  const std::vector<ColumnMoments> moments = MomentsOfColumns(table.rows.values(), training);
  NumberFitter fitter(table, training, options, progress);
  for (size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].is_text) continue;
    Standardise(moments[i], columns[i]);
    WarnOfLostDigits(moments[i], columns[i], progress);
    if (options.encoding != Encoding::kFirstRelease) fitter.Refine(i, moments[i], columns[i]);
  }
  fitter.NoteTheRest();
}

}  // namespace neural::data
