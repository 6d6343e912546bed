#include "compare/same_rows.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/row_unit.h"
#include "core/text.h"
#include "neural/core/error.h"

namespace neural::metrics {
namespace {

// One of the two sets of predictions, for messages.
struct PairedSide {
  const PredictionBatch& batch;
  std::string name;

  int64_t Line(size_t row) const {
    return batch.lines.empty() ? static_cast<int64_t>(row) + 1 : batch.lines[row];
  }
  std::string Place(size_t row) const {
    return fmt::format("{}, {} {}", name, RowUnit(batch), Line(row));
  }
  const std::string& Label(size_t row) const { return batch.schema->classes[batch.labels[row]]; }
  double Weight(size_t row) const { return batch.weights.empty() ? 1 : batch.weights[row]; }
  std::string Rows() const { return WithCommas(static_cast<int64_t>(batch.rows())); }
};

bool LabelsAgree(const PairedSide& a, const PairedSide& b, size_t row) {
  if (!HasTrueClasses(a.batch) || !HasTrueClasses(b.batch) || a.batch.schema->multilabel)
    return true;
  const std::string* shared = OnlySharedClass(*a.batch.schema, *b.batch.schema);
  if (shared == nullptr) return a.Label(row) == b.Label(row);
  return (a.Label(row) == *shared) == (b.Label(row) == *shared);
}

// How a row differs between the two; empty if it does not.
std::string RowMismatch(const PairedSide& a, const PairedSide& b, size_t row) {
  const bool skipped = a.batch.skipped_rows + b.batch.skipped_rows > 0 && a.batch.ids == nullptr;
  if (skipped && a.Line(row) - a.Line(0) != b.Line(row) - b.Line(0)) {
    return fmt::format("{} would be paired with {}: different rows were skipped.", a.Place(row),
                       b.Place(row));
  }
  if (!LabelsAgree(a, b, row)) {
    return fmt::format("The labels differ: {} has {}, but {} has {}.", a.Place(row),
                       Quoted(a.Label(row)), b.Place(row), Quoted(b.Label(row)));
  }
  if (a.Weight(row) != b.Weight(row)) {
    return fmt::format("The weights differ: {} has {}, but {} has {}.", a.Place(row), a.Weight(row),
                       b.Place(row), b.Weight(row));
  }
  return "";
}

}  // namespace

const std::string* OnlySharedClass(const PredictionSchema& a, const PredictionSchema& b) {
  const auto pools = [](const PredictionSchema& schema) {
    return schema.layout == Layout::kOneScore && schema.pools_other_classes;
  };
  if (pools(a) == pools(b)) return nullptr;
  const PredictionSchema& pooled = pools(a) ? a : b;
  return &pooled.classes[pooled.scored_class];
}

void CheckSameRows(const PredictionBatch& a, const PredictionBatch& b) {
  const PairedSide first{a, a.source.empty() ? "A" : a.source};
  const PairedSide second{b, b.source.empty() ? "B" : b.source};
  const size_t shared = std::min(a.rows(), b.rows());
  std::string cause;
  for (size_t row = 0; row < shared && cause.empty(); ++row) {
    cause = RowMismatch(first, second, row);
  }
  if (a.rows() != b.rows()) {
    if (cause.empty()) {
      cause = (a.rows() > shared ? first : second).Place(shared) + " is the first with no partner.";
    }
    cause = fmt::format("{} has {} rows, but {} has {}. {}", first.name, first.Rows(), second.name,
                        second.Rows(), cause);
  }
  if (!cause.empty()) {
    throw Error(cause, "Give both models' predictions for the same rows, in the same order.");
  }
}

}  // namespace neural::metrics
