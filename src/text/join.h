#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "neural/core/matrix_view.h"

// A text model's logits are the sum of its members' logits, each times a weight. The weights also
// do the work of a temperature.
namespace neural::text {

struct JoinedMember {
  MatrixView<const float> logits;  // [rows][classes], of rows that it was not trained on.
  double usual_weight = 1;         // What it gets if there are no such rows.
  double spread = 1;               // How far from that its best weight may well lie.
};

// The weights, none below 0, that minimise the summed log loss plus, for each member,
// ((weight - usual_weight) / spread)^2 / 2. So a few rows move them a little, and many decide.
// `row_weights` has one for each row, or none for all alike.
std::vector<float> FitJoin(std::span<const JoinedMember> members, std::span<const int32_t> labels,
                           std::span<const float> row_weights = {});

// sum += weight * logits
void AddWeighted(float weight, MatrixView<const float> logits, MatrixView<float> sum);

}  // namespace neural::text
