#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <memory>
#include <span>
#include <utility>

#include "neural/core/matrix_view.h"
#include "neural/core/predictions.h"
#include "neural/core/progress.h"
#include "neural/core/thread_pool.h"
#include "neural/metrics/curve.h"
#include "options/jobs.h"

// The extension neural._core, which python/neural/_core.pyi describes. It is private: the Python
// sources put users' values into these forms.
namespace neural::python {

namespace nb = nanobind;

// Views of a caller's array: of any type and strides, and of one type with no gaps.
using AnyArray = nb::ndarray<nb::ro, nb::device::cpu>;
template <typename T>
using Column = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <typename T>
using NewArray = nb::ndarray<nb::numpy, T>;
using FloatRows = nb::ndarray<const float, nb::ndim<2>, nb::c_contig, nb::device::cpu>;
using Words = std::vector<std::string>;
using options::Given;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

template <typename T>
std::span<const T> SpanOf(const Column<T>& column) {
  return {column.data(), column.size()};
}

template <typename T>
std::span<const T> SpanOf(const std::optional<Column<T>>& column) {
  return column ? SpanOf(*column) : std::span<const T>();
}

inline MatrixView<const float> ViewOfRows(const FloatRows& rows) {
  return {rows.data(), rows.shape(0), rows.shape(1)};
}

// Views floats in one or two dimensions.
ScoreMatrix ScoresOf(const AnyArray& array);

// Hands the vector's memory over to a NumPy array.
template <typename T>
NewArray<T> ToArray(std::vector<T> values) {
  auto held = std::make_unique<std::vector<T>>(std::move(values));
  const nb::capsule owner(
      held.get(), [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  std::vector<T>* owned = held.release();
  return {owned->data(), {owned->size()}, owner};
}

// The thresholds, the true positives and the false positives.
std::tuple<NewArray<double>, NewArray<double>, NewArray<double>> ToArrays(metrics::Curve curve);

nb::bytes BytesOf(const std::string& bytes);

template <typename Job>
auto RunWithoutGil(const Job& job) {
  const nb::gil_scoped_release released;
  return job();
}

// A pool for one call, so that no thread of ours is alive when the program forks. A job of few
// `values` is done before a thread could start, and gets none. 0 `threads` means all cores.
ThreadPool PoolFor(size_t values, size_t threads = 0);

// Stops a job that runs without the GIL when a signal handler raises, as Ctrl-C's does. Notes are
// appended to `notes`.
Progress InterruptibleProgress(std::vector<std::string>& notes);

// With `by_class`, split by class too where memory allows: for the report and by_predicted_class.
metrics::EvaluationOptions EvaluationOptionsWith(const Given& given, bool by_class = false);

void BindCertifying(nb::module_& module);
void BindClassifier(nb::module_& module);
void BindCommand(nb::module_& module);
void BindComparison(nb::module_& module);
void BindEmbedder(nb::module_& module);
void BindEvaluation(nb::module_& module);
void BindEvaluator(nb::module_& module);
void BindHoldout(nb::module_& module);
void BindLabelling(nb::module_& module);
void BindOptions(nb::module_& module);
void BindPolicy(nb::module_& module);
void BindRows(nb::module_& module);
void BindTables(nb::module_& module);
void BindScores(nb::module_& module);
void BindTraining(nb::module_& module);

}  // namespace neural::python
