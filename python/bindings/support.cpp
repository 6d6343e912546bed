#include "support.h"

#include <chrono>

namespace neural::python {

ScoreMatrix ScoresOf(const AnyArray& array) {
  const bool is_float = array.dtype().code == static_cast<uint8_t>(nb::dlpack::dtype_code::Float);
  if (!is_float || array.itemsize() > sizeof(double) || array.ndim() < 1 || array.ndim() > 2) {
    throw nb::type_error("Scores must be float16, float32 or float64, in one or two dimensions.");
  }
  ScoreMatrix scores = {array.data(), ScoreType::kFloat64, array.shape(0), 1, array.stride(0)};
  if (array.itemsize() == 4) scores.type = ScoreType::kFloat32;
  if (array.itemsize() == 2) scores.type = ScoreType::kFloat16;
  if (array.ndim() == 2) {
    scores.columns = array.shape(1);
    scores.column_stride = array.stride(1);
  }
  return scores;
}

std::tuple<NewArray<double>, NewArray<double>, NewArray<double>> ToArrays(metrics::Curve curve) {
  return {ToArray(std::move(curve.thresholds)), ToArray(std::move(curve.true_positives)),
          ToArray(std::move(curve.false_positives))};
}

nb::bytes BytesOf(const std::string& bytes) { return nb::bytes(bytes.data(), bytes.size()); }

ThreadPool PoolFor(size_t values, size_t threads) {
  constexpr size_t kFewValues = 50'000;
  return ThreadPool(values < kFewValues ? 1 : threads);
}

Progress InterruptibleProgress(std::vector<std::string>& notes) {
  using Clock = std::chrono::steady_clock;
  // Taking the GIL from a busy thread costs 5 ms, far more than a training step.
  const auto check_signals = [due = Clock::now()](std::string_view, double) mutable {
    if (Clock::now() < due) return;
    const nb::gil_scoped_acquire acquired;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    due = Clock::now() + std::chrono::milliseconds(100);
  };
  return {check_signals, [&notes](std::string_view note) { notes.emplace_back(note); }};
}

}  // namespace neural::python
