#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "model/columns/category.h"
#include "model/columns/number.h"
#include "neural/data/encoder.h"

namespace neural::testing {

inline data::InputColumn NumberInput(std::string name, data::NumberFeatures features = {}) {
  return {std::move(name), std::make_shared<data::NumberColumn>(std::move(features))};
}

inline data::InputColumn CategoryInput(std::string name, data::Categories categories) {
  return {std::move(name), std::make_shared<data::CategoryColumn>(std::move(categories))};
}

inline std::vector<float> DenseFeatures(const data::Encoder& encoder, std::span<const float> row) {
  std::vector<float> features(encoder.features(), -7);
  encoder.EncodeDense(MatrixView<const float>(row.data(), 1, row.size()),
                      {features.data(), 1, features.size()});
  return features;
}

}  // namespace neural::testing
