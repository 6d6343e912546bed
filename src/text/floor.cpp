#include "text/floor.h"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <vector>

#include "nn/temperature.h"

namespace neural::text {

double LeadOf(std::span<const float> logits) {
  constexpr size_t kRivals = 10;
  std::array<float, 1 + kRivals> highest{};
  const auto end = std::ranges::partial_sort_copy(logits, highest, std::greater()).out;
  const auto rivals = static_cast<double>(end - highest.begin() - 1);
  return highest.front() - std::accumulate(highest.begin() + 1, end, 0.0) / rivals;
}

bool Floor::IsAbove(std::span<const float> logits, std::span<const double> probabilities) const {
  return std::ranges::max(probabilities) < confidence && LeadOf(logits) < lead;
}

Floor FitFloor(MatrixView<const float> logits) {
  constexpr size_t kOneIn = 50;
  // A new row falls under the k-th lowest of n with the chance k / (n + 1).
  const size_t rank = (logits.rows() + 1) / kOneIn;
  if (rank == 0) return {};
  // A row is not strange for being less certain than others while it is still all but certain.
  Floor floor{.confidence = 0.9};
  std::vector<double> probabilities(logits.columns());
  std::vector<double> leads;
  for (size_t row = 0; row < logits.rows(); ++row) {
    nn::TemperedSoftmax(logits.Row(row), 1, probabilities);
    if (floor.IsAbove(logits.Row(row), probabilities)) leads.push_back(LeadOf(logits.Row(row)));
  }
  std::ranges::sort(leads);
  if (leads.size() >= rank) floor.lead = leads[rank - 1];
  return floor;
}

}  // namespace neural::text
