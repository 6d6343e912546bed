#include "model/encoders/embedding.h"

#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

namespace neural::data {

Embedding::Embedding(std::shared_ptr<const encoders::Pretrained> pretrained,
                     Tensor center_and_scale)
    : pretrained_(std::move(pretrained)), center_and_scale_(std::move(center_and_scale)) {}

// A text's features keep their sizes against each other. A picture's are evened out, but not so far
// that one which hardly varies is blown up.
Embedding Embedding::Fit(std::shared_ptr<const encoders::Pretrained> pretrained,
                         MatrixView<const float> plain, std::span<const size_t> training) {
  const size_t width = plain.columns();
  const auto count = static_cast<double>(training.size());
  std::vector<double> means(width);
  std::vector<double> variances(width);
  for (const size_t row : training) {
    for (size_t i = 0; i < width; ++i) means[i] += plain(row, i) / count;
  }
  for (const size_t row : training) {
    for (size_t i = 0; i < width; ++i)
      variances[i] += std::pow(plain(row, i) - means[i], 2) / count;
  }
  const double usual =
      std::accumulate(variances.begin(), variances.end(), 0.0) / static_cast<double>(width);
  const bool are_pictures = pretrained->identity().picture_side > 0;
  Tensor center_and_scale({2, width});
  for (size_t i = 0; i < width; ++i) {
    const double variance = are_pictures ? variances[i] + usual / 10 : usual;
    center_and_scale(0, i) = static_cast<float>(means[i]);
    center_and_scale(1, i) = usual > 1e-12 ? static_cast<float>(1 / std::sqrt(variance)) : 0;
  }
  return {std::move(pretrained), std::move(center_and_scale)};
}

void Embedding::Standardise(MatrixView<float> plain) const {
  for (size_t row = 0; row < plain.rows(); ++row) {
    for (size_t i = 0; i < width(); ++i) {
      plain(row, i) = (plain(row, i) - center_and_scale_(0, i)) * center_and_scale_(1, i);
    }
  }
}

void Embedding::Restore(std::span<const float> standard, std::span<float> plain) const {
  for (size_t i = 0; i < width(); ++i) {
    const float scale = center_and_scale_(1, i);
    plain[i] = center_and_scale_(0, i) + (scale > 0 ? standard[i] / scale : 0);
  }
}

}  // namespace neural::data
