#include "model/columns/fit/fit_numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

#include "core/text.h"
#include "data/row_ids.h"
#include "model/columns/distribution.h"
#include "model/columns/fit/column_moments.h"
#include "model/columns/fit/outlier_notes.h"
#include "model/columns/gate.h"
#include "model/columns/number.h"
#include "model/columns/time.h"

namespace neural::data {
namespace {

// Enough rows to place the middle of a column, and to place its knots.
constexpr size_t kRowsForAMiddle = 2'000;
constexpr size_t kRowsForKnots = 50'000;

// A column whose standard deviation is this many times its spread has a heavy tail: plain scaling
// would squeeze most values together.
constexpr double kHeavyTailSpreads = 10;  // Beyond this lies a long tail, whose rows a network is
                                          // too sure of unless they are drawn in.
constexpr double kLongTailDeviations = 5;
constexpr size_t kMostColumnsWithLongTails = 128;

constexpr size_t kRampsOfTamedColumn = 8;
constexpr size_t kMostRamps = 32;
constexpr size_t kRowsForARamp = 200;
constexpr size_t kFewestRowsInARamp = 10;
constexpr size_t kMostRampsOfRepeatedValues = 128;
constexpr size_t kRowsOfRepeatedValue = 100;
// Every ramp has weights to update in every step, so the columns of a wide table get fewer.
constexpr size_t kMostRampsOfTable = 2'048;

constexpr double kSecondsInHour = 3'600;
constexpr double kSecondsInDay = 24 * kSecondsInHour;
constexpr double kSecondsInYear = 365.2425 * kSecondsInDay;

// 0 for no spread: training says nothing about other values, so they must have no effect.
float ScaleForSpread(double spread) {
  return spread > std::numeric_limits<float>::min() ? static_cast<float>(1 / spread) : 0;
}

// A column while it is fitted.
struct NumberDraft : NumberFeatures {
  Interval range;  // Of the training values, without outliers.
};

void Standardise(const ColumnMoments& numbers, NumberDraft& column) {
  column.center = static_cast<float>(numbers.mean());
  column.scale = ScaleForSpread(numbers.deviation());
  if (numbers.count() > 0) column.range = {numbers.lowest(), numbers.highest()};
}

void WarnOfLostDigits(const ColumnMoments& numbers, const std::string& name,
                      const Progress& progress) {
  if (name.empty() || ScaleForSpread(numbers.deviation()) == 0) return;
  if (numbers.deviation() >= 1e-6 * std::abs(numbers.mean())) return;
  progress.Note(fmt::format(
      "Warning: column {} varies only past its sixth digit, where float32 loses detail.\n"
      "Subtract a constant from it.",
      Quoted(name)));
}

// For all pixels of a picture. Scaling each by its own spread would blow up those that are nearly
// always dark.
NumberDraft SharedScaling(MatrixView<const float> values, std::span<const size_t> training) {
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
  NumberDraft column;
  column.center = keep_zeros ? 0 : static_cast<float>(all.mean());
  column.scale = ScaleForSpread(keep_zeros ? largest : all.deviation());
  if (all.lowest() < all.highest()) column.usual = {Widened({all.lowest(), all.highest()})};
  return column;
}

void PlaceKnots(const Distribution& distribution, size_t ramps, NumberDraft& column) {
  column.knots = distribution.Quantiles(ramps);
  // One ramp would say no more than the number itself.
  if (column.knots.size() < 3) return column.knots.clear();
  const auto above = std::ranges::upper_bound(column.knots, distribution.median());
  column.zero_knot = above - column.knots.begin() - 1;
}

// Scale a column of two values so that, once squashed, the commoner is 0, which the kernels skip,
// and the other about 1.
void ScaleAsACategory(const Distribution& distribution, NumberDraft& column) {
  column.center = distribution.median();
  column.scale = ScaleForSpread(2 * (static_cast<double>(column.range.high) - column.range.low));
}

// A cycle such as the weekday is used only if the dates span it twice. Otherwise it would just be
// the date again.
void AddCycles(const RawColumn& raw, NumberDraft& column) {
  if (raw.times != Times::kDates || column.scale == 0) return;
  const double span = static_cast<double>(column.range.high) - column.range.low;
  // A date alone counts from noon, so that no rounding can move it to the day before.
  const double shift = raw.has_clock ? 0 : kSecondsInDay / 2;
  if (span >= 13 * kSecondsInDay) column.cycles.push_back({kSecondsInDay, 7, shift});
  if (raw.has_clock && span >= 2 * kSecondsInDay) column.cycles.push_back({kSecondsInHour, 24, 0});
  if (span >= 2 * kSecondsInYear) column.cycles.push_back({kSecondsInYear / 12, 12, shift});
}

// Numbers that are dates: Unix times, years, and such as 20240503.
bool CountsTime(const RawColumn& raw, Interval range) {
  const double first = raw.origin + range.low;
  const double last = raw.origin + range.high;
  const bool is_year = Lowercase(raw.name).find("year") != std::string::npos;
  return (LooksLikeUnixTime(first) && LooksLikeUnixTime(last)) ||
         (first > 1970'00'00 && last < 2100'00'00) || (is_year && first >= 1900 && last <= 2100);
}

// New rows are later than all of training's, and that must not make them unusual.
void AllowLaterDates(const RawColumn& raw, NumberDraft& column) {
  float& high = column.usual.front().high;
  if (raw.times == Times::kDates) {
    high = kLargestRawValue;
  } else if (CountsTime(raw, column.range)) {
    // Twice the latest still tells milliseconds from seconds.
    high = std::max(high, static_cast<float>(raw.origin + 2.0 * column.range.high));
  }
}

class NumberFitter {
 public:
  explicit NumberFitter(const Fitting& fitting)
      : table_(fitting.table),
        training_(fitting.training),
        options_(fitting.options),
        notes_(fitting.table, fitting.progress),
        all_rows_(table_.rows.rows()) {
    std::iota(all_rows_.begin(), all_rows_.end(), 0);
    of_all_rows_ = MomentsOfColumns(table_.rows.values(), all_rows_);
    // A 0/1 column gets no ramps, and takes none from the others.
    const auto graded = std::ranges::count_if(of_all_rows_, [](const ColumnMoments& numbers) {
      return numbers.lowest() != 0 || numbers.highest() != 1;
    });
    most_ramps_ = kMostRampsOfTable / std::max<size_t>(graded, 1);
  }

  // `numbers` are the column's moments in the training rows.
  NumberDraft Fit(size_t index, const ColumnMoments& numbers) {
    NumberDraft column;
    Standardise(numbers, column);
    const Distribution distribution(ValuesOf(index), training_,
                                    is_ramped() ? kRowsForKnots : kRowsForAMiddle);
    std::vector<size_t> outliers;
    if (table_.rules.tames_outliers) {
      const ColumnMoments& all = of_all_rows_[index];
      if (all.highest() - all.lowest() > kOutlierSpreads * distribution.spread()) {
        outliers = FindOutliers(ValuesOf(index), all_rows_, distribution);
      }
      Tame(index, numbers, distribution, outliers, column);
    }
    AddCycles(table_.columns[index], column);
    if (column.scale != 0) AddGate(index, numbers, distribution, outliers, column);
    return column;
  }

  void Finish() const { notes_.Finish(); }

 private:
  bool is_ramped() const { return options_.encoding == Encoding::kRamped; }
  bool IsTraining(size_t row) const { return std::ranges::binary_search(training_, row); }
  MatrixView<const float> ValuesOf(size_t index) const {
    return table_.rows.values().Columns(index, index + 1);
  }

  // Pixels and embeddings have too many columns to give each of them ramps.
  bool HasLongTail(const ColumnMoments& numbers) const {
    const double farthest =
        std::max(numbers.highest() - numbers.mean(), numbers.mean() - numbers.lowest());
    return table_.rules.tames_long_tails && table_.columns.size() <= kMostColumnsWithLongTails &&
           farthest > kLongTailDeviations * numbers.deviation();
  }

  void Tame(size_t index, const ColumnMoments& numbers, const Distribution& distribution,
            const std::vector<size_t>& outliers, NumberDraft& column) {
    // An outlier in a validation row counts too: its loss alone would decide the best epoch and
    // the temperature.
    const bool fits_outlier = std::ranges::any_of(outliers, [this](size_t row) {
      return IsTraining(row) || std::ranges::binary_search(options_.validation, row);
    });
    if (fits_outlier) Standardise(MomentsWithout(ValuesOf(index), outliers), column);
    const double spread = distribution.spread();
    const bool heavy = spread > 0 && numbers.deviation() > kHeavyTailSpreads * spread;
    if (heavy && column.scale * spread * kHeavyTailSpreads < 1) {
      column.center = distribution.middle();
      column.scale = ScaleForSpread(spread);
    }
    column.squashes = is_ramped() || fits_outlier || heavy || (spread > 0 && HasLongTail(numbers));
    if (column.squashes) {
      PlaceKnots(distribution, is_ramped() ? RampsFor(distribution) : kRampsOfTamedColumn, column);
    }
    if (is_ramped() && distribution.different_values() == 2 && outliers.empty()) {
      ScaleAsACategory(distribution, column);
    }
    if (!outliers.empty()) {
      notes_.AddOutliers(index, outliers, distribution, column.squashes);
    } else if (heavy && !is_ramped()) {
      notes_.AddHeavyTail(index);
    }
  }

  void AddGate(size_t index, const ColumnMoments& numbers, const Distribution& distribution,
               const std::vector<size_t>& outliers, NumberDraft& column) const {
    std::vector<float> seen;
    for (const size_t row : outliers) {
      if (IsTraining(row)) seen.push_back(ValuesOf(index)(row, 0));
    }
    column.usual = IntervalsOfCodes(seen, distribution.middle(), training_.size());
    column.usual.insert(column.usual.begin(), UsualInterval({distribution, column.range,
                                                             static_cast<size_t>(numbers.count()),
                                                             table_.columns.size()}));
    AllowLaterDates(table_.columns[index], column);
  }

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
                               const std::vector<size_t>& outliers) const {
    ColumnMoments moments;
    for (const size_t row : training_) {
      if (!std::ranges::binary_search(outliers, row)) moments.Add(values(row, 0));
    }
    return moments;
  }

  const RawTable& table_;
  std::span<const size_t> training_;
  const EncodingOptions& options_;
  OutlierNotes notes_;
  std::vector<size_t> all_rows_;
  std::vector<ColumnMoments> of_all_rows_;
  size_t most_ramps_ = 0;
};

ColumnKindPtr KindOfNumbers(const RawColumn& raw, NumberDraft draft, bool has_gaps) {
  draft.marks_missing = has_gaps;
  draft.origin = raw.origin;
  const bool is_flag = raw.origin == 0 && draft.range == Interval{0, 1};
  NumberColumn numbers(draft, {raw.other_words, is_flag});
  if (raw.times == Times::kNone) return std::make_shared<NumberColumn>(std::move(numbers));
  return std::make_shared<TimeColumn>(std::move(numbers), raw.times, raw.date_order);
}

}  // namespace

void FitNumberColumns(Fitting& fitting) {
  const RawTable& table = fitting.table;
  if (table.rows.are_images()) return;
  const std::vector<ColumnMoments> moments =
      MomentsOfColumns(table.rows.values(), fitting.training);
  const auto take = [&](size_t i, const NumberDraft& draft) {
    const bool has_gaps = moments[i].count() < static_cast<double>(fitting.training.size());
    fitting.kinds[i] = KindOfNumbers(table.columns[i], draft, has_gaps);
  };
  if (table.columns_are_alike) {
    const NumberDraft shared = SharedScaling(table.rows.values(), fitting.training);
    for (size_t i = 0; i < moments.size(); ++i) take(i, shared);
    return;
  }
  NumberFitter fitter(fitting);
  for (size_t i = 0; i < moments.size(); ++i) {
    if (fitting.kinds[i] || table.columns[i].is_text) continue;
    WarnOfLostDigits(moments[i], table.columns[i].name, fitting.progress);
    take(i, fitter.Fit(i, moments[i]));
  }
  fitter.Finish();
}

}  // namespace neural::data
