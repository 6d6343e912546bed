#pragma once

#include <string>

#include "neural/nn/classifier.h"

namespace neural::formats {

// The bytes of an ONNX model that takes raw rows and gives the classifier's answers: the encoding,
// the temperature and the threshold are all in the graph. docs/shipping.md lists its inputs and
// outputs.
std::string ToOnnx(const nn::Classifier& classifier);

}  // namespace neural::formats
