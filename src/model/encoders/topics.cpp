#include "model/encoders/topics.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

namespace neural::data {
namespace {

constexpr size_t kFewestTextsOfTopics = 20;
constexpr size_t kMostMeasuredTexts = 1000;

// The limit lies under the cosine that 49 of 50 texts reach, by a share of its way to the median.
constexpr size_t kTextsForEachFarther = 50;
constexpr double kMarginOfCosine = 0.25;
// Texts of one pattern lie so close together that any other wording would seem far.
constexpr double kHighestLeastCosine = 0.9;

double DotProduct(std::span<const float> left, std::span<const float> right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

void ScaleToLengthOne(std::span<float> values) {
  const auto length = static_cast<float>(std::sqrt(DotProduct(values, values)));
  for (float& value : values) value = length > 0 ? value / length : 0;
}

double HighestCosine(const Tensor& directions, std::span<const float> embedding) {
  std::vector<float> unit(embedding.begin(), embedding.end());
  ScaleToLengthOne(unit);
  double highest = -1;
  for (size_t i = 0; i < directions.rows(); ++i) {
    highest = std::max(highest, DotProduct(directions.view().Row(i), unit));
  }
  return highest;
}

}  // namespace

bool Topics::IsFar(std::span<const float> embedding) const {
  return HighestCosine(directions, embedding) < least_cosine;
}

Topics FitTopics(MatrixView<const float> embeddings, std::span<const int32_t> labels,
                 std::span<const size_t> chosen, size_t classes) {
  Tensor sums({classes, embeddings.columns()});
  for (const size_t row : chosen) {
    const std::span<float> sum = sums.view().Row(labels[row]);
    std::ranges::transform(sum, embeddings.Row(row), sum.begin(), std::plus());
  }
  Topics topics{sums};
  for (size_t i = 0; i < classes; ++i) ScaleToLengthOne(topics.directions.view().Row(i));
  if (chosen.size() < kFewestTextsOfTopics) return topics;

  // Each text is measured as if it were new: against its own class without it.
  Tensor others = topics.directions;
  std::vector<double> cosines;
  for (size_t i = 0; i < chosen.size(); i += chosen.size() / kMostMeasuredTexts + 1) {
    const std::span<const float> embedding = embeddings.Row(chosen[i]);
    const int32_t label = labels[chosen[i]];
    const std::span<float> own = others.view().Row(label);
    std::ranges::transform(sums.view().Row(label), embedding, own.begin(), std::minus());
    ScaleToLengthOne(own);
    cosines.push_back(HighestCosine(others, embedding));
    std::ranges::copy(topics.directions.view().Row(label), own.begin());
  }
  std::ranges::sort(cosines);
  const double low = cosines[cosines.size() / kTextsForEachFarther];
  const double median = cosines[cosines.size() / 2];
  topics.least_cosine = std::min(low - kMarginOfCosine * (median - low), kHighestLeastCosine);
  return topics;
}

}  // namespace neural::data
