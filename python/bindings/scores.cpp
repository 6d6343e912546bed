// What neural.metrics is made of: the engine's curves, areas and counts, and the passes over
// labels and scores that would take longer in NumPy than the engine's sort does.

#include <algorithm>
#include <atomic>
#include <cstring>

#include "neural/metrics/evaluator.h"
#include "support.h"

namespace neural::python {
namespace {

using Weights = std::optional<Column<double>>;
using Packed = nb::ndarray<nb::ro, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
template <typename T>
using Writable = nb::ndarray<T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

// Calls visit(begin, end) for runs that cover [0, count), on all cores.
template <typename Visit>
void ForEachRun(size_t count, const Visit& visit) {
  constexpr size_t kRun = 1 << 16;
  // These passes take a nanosecond a value, a tenth of what PoolFor expects.
  PoolFor(count / 10).ParallelFor((count + kRun - 1) / kRun, [&](size_t run) {
    visit(run * kRun, std::min(count, (run + 1) * kRun));
  });
}

template <typename Bits>
Bits BitsAt(const void* values, size_t index) {
  Bits bits;
  std::memcpy(&bits, static_cast<const Bits*>(values) + index, sizeof bits);
  return bits;
}

// Calls visit with a zero of the unsigned type that is as wide as the array's values.
template <typename Visit>
auto WithBitsType(const Packed& array, const Visit& visit) {
  if (array.itemsize() == 1) return visit(uint8_t{});
  if (array.itemsize() == 2) return visit(uint16_t{});
  if (array.itemsize() == 4) return visit(uint32_t{});
  return visit(uint64_t{});
}

// Folded to 32 bits, the widest that SSE2 compares, so that a loop over it is vectorised.
template <typename Bits>
bool Differ(Bits left, Bits right) {
  const uint64_t bits = left ^ right;
  return static_cast<uint32_t>(bits | bits >> 32U) != 0;
}

// False when a label is neither `first` nor `second`.
template <typename Bits>
bool MarkRun(const void* labels, Bits first, Bits second, std::span<uint8_t> differs) {
  uint8_t third = 0;
  for (size_t row = 0; row < differs.size(); ++row) {
    const auto label = BitsAt<Bits>(labels, row);
    differs[row] = Differ(label, first);
    third |= Differ(label, first) & Differ(label, second);
  }
  return third == 0;
}

std::optional<size_t> MarkSecondLabel(const Packed& labels, const Writable<uint8_t>& differs) {
  const size_t rows = labels.size();
  if (rows == 0 || differs.size() != rows) throw nb::value_error("There must be one flag a label.");
  return WithBitsType(labels, [&]<typename Bits>(Bits) -> std::optional<size_t> {
    const auto first = BitsAt<Bits>(labels.data(), 0);
    size_t other = 0;
    while (other + 1 < rows && BitsAt<Bits>(labels.data(), other) == first) ++other;
    const auto second = BitsAt<Bits>(labels.data(), other);
    std::atomic<bool> two = true;
    ForEachRun(rows, [&](size_t begin, size_t end) {
      const Bits* run = static_cast<const Bits*>(labels.data()) + begin;
      if (two && !MarkRun(run, first, second, {differs.data() + begin, end - begin})) two = false;
    });
    return two ? std::optional(other) : std::nullopt;
  });
}

bool AllFinite(const Packed& floats) {
  return WithBitsType(floats, [&]<typename Bits>(Bits) {
    constexpr int kFractionBits = sizeof(Bits) == 8 ? 52 : sizeof(Bits) == 4 ? 23 : 10;
    constexpr auto kSign = static_cast<Bits>(Bits{1} << (8 * sizeof(Bits) - 1));
    constexpr auto kStep = static_cast<Bits>(uint64_t{1} << kFractionBits);
    std::atomic<bool> finite = true;
    ForEachRun(floats.size(), [&finite, values = floats.data()](size_t begin, size_t end) {
      // Only an exponent of all ones carries into the sign.
      Bits carried = 0;
      for (size_t i = begin; i < end; ++i) carried |= (BitsAt<Bits>(values, i) & ~kSign) + kStep;
      if ((carried & kSign) != 0) finite = false;
    });
    return finite.load();
  });
}

std::tuple<double, double> AreasOfScores(const AnyArray& scores, const Column<uint8_t>& positive,
                                         const Weights& weights) {
  ThreadPool pool = PoolFor(scores.size());
  const metrics::Areas areas =
      metrics::ComputeAreas({ScoresOf(scores), SpanOf(positive), SpanOf(weights)}, pool);
  return {areas.average_precision, areas.roc_auc};
}

auto CurveOfScores(const AnyArray& scores, const Column<uint8_t>& positive,
                   const Weights& weights) {
  metrics::Curve curve = RunWithoutGil([&] {
    ThreadPool pool = PoolFor(scores.size());
    return metrics::ComputeCurve({ScoresOf(scores), SpanOf(positive), SpanOf(weights)}, pool);
  });
  curve.true_positives.push_back(0);
  curve.false_positives.push_back(0);
  return ToArrays(std::move(curve));
}

void ToRecallAndPrecision(const Writable<double>& true_positives,
                          const Writable<double>& false_positives) {
  if (true_positives.size() < 2 || false_positives.size() != true_positives.size()) {
    throw nb::value_error("The counts must be those of one curve.");
  }
  const size_t points = true_positives.size() - 1;
  double* const recall = true_positives.data();
  double* const precision = false_positives.data();
  const double positives = recall[points - 1];
  const auto rates = [=](size_t point) {
    const double accepted = recall[point] + precision[point];
    return std::pair(positives == 0 ? 1 : recall[point] / positives,
                     accepted == 0 ? 0 : recall[point] / accepted);
  };
  ForEachRun((points + 1) / 2, [=](size_t begin, size_t end) {
    for (size_t low = begin, high = points - 1 - begin; low < end; ++low, --high) {
      const auto of_low = rates(low);
      std::tie(recall[low], precision[low]) = rates(high);
      std::tie(recall[high], precision[high]) = of_low;
    }
  });
  recall[points] = 0;
  precision[points] = 1;
}

auto CountConfusion(const Column<int32_t>& labels, const Column<int32_t>& predicted,
                    const Weights& weights, size_t classes) {
  const metrics::Evaluation evaluation = RunWithoutGil([&] {
    PredictionSchema schema = {.layout = Layout::kNoScores};
    for (size_t i = 0; i < classes; ++i) schema.classes.push_back(std::to_string(i));
    ThreadPool pool = PoolFor(labels.size());
    return metrics::Evaluate({&schema, SpanOf(labels), {}, SpanOf(predicted), SpanOf(weights)}, {},
                             pool);
  });
  std::vector<int32_t> cell_labels;
  std::vector<int32_t> cell_predictions;
  std::vector<double> cell_rows;
  for (const metrics::ConfusionCell& cell : evaluation.confusion) {
    cell_labels.push_back(cell.label);
    cell_predictions.push_back(cell.prediction);
    cell_rows.push_back(cell.rows);
  }
  return std::tuple(ToArray(std::move(cell_labels)), ToArray(std::move(cell_predictions)),
                    ToArray(std::move(cell_rows)));
}

}  // namespace

void BindScores(nb::module_& module) {
  const auto scores = nb::arg("scores").noconvert();
  const auto weights = nb::arg("weights").none();
  module.def("mark_second_label", MarkSecondLabel, nb::arg("labels"),
             nb::arg("differs").noconvert(), WithoutGil());
  module.def("all_finite", AllFinite, WithoutGil());
  module.def("areas", AreasOfScores, scores, nb::arg("positive"), weights, WithoutGil());
  module.def("curve", CurveOfScores, scores, nb::arg("positive"), weights);
  module.def("to_recall_and_precision", ToRecallAndPrecision, nb::arg("true_positives").noconvert(),
             nb::arg("false_positives").noconvert(), WithoutGil());
  module.def("confusion", CountConfusion, nb::arg("labels"), nb::arg("predicted"), weights,
             nb::arg("classes"));
}

}  // namespace neural::python
