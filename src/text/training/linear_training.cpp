#include "text/training/linear_training.h"

#include <algorithm>
#include <span>
#include <vector>

#include "neural/nn/padded_matrix.h"

namespace neural::text {
namespace {

constexpr float kLinearRate = 0.3F;

// The bias learns as would a feature that is in every row, with the square root of this value.
constexpr float kSquareOfBiasFeature = 0.02F;

}  // namespace

void TrainLinearPanel(const Lesson& lesson, size_t first_class, LinearModel& model) {
  const MatrixView<float> weights = model.weights.view().PanelFrom(first_class);
  const std::span<float> bias = model.bias.view().PanelFrom(first_class).Row(0);
  nn::PaddedMatrix padded(1, bias.size());
  const std::span<float> scores = padded.view().Row(0);
  const ShuffledRows rows(lesson.features, lesson.order);
  std::vector<Term> terms;
  for (size_t place = 0; place < lesson.order.size(); ++place) {
    const size_t row = lesson.order[place];
    const size_t ngrams = rows.Unpack(place, terms);
    kernels::GatherRows(terms, weights, bias.data(), scores.data());

    // The implicit step never overshoots, however heavy the row or large its other features.
    float square = 1;
    for (const Term term : std::span(terms).subspan(ngrams)) square += term.value * term.value;
    const float rate = kLinearRate * lesson.RateLeftAt(place) * lesson.weights[row];
    const float step = rate / (1 + rate * square);

    // The label's score should be 1 or more, and the others 0 or less.
    const size_t label = lesson.labels[row] - first_class;  // Far too large if in another panel.
    const float of_label = label < scores.size() ? scores[label] : 0;
    for (float& score : scores) score = -step * std::max(score, 0.0F);
    if (label < scores.size()) scores[label] = step * std::max(1 - of_label, 0.0F);
    kernels::ScatterRow(terms, scores.data(), weights);
    for (size_t i = 0; i < bias.size(); ++i) bias[i] += kSquareOfBiasFeature * scores[i];
  }
}

}  // namespace neural::text
