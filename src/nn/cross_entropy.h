#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace neural::nn {

// A row's loss is -weight[label] * log(softmax(logits)[label]).
class SoftmaxCrossEntropy {
 public:
  // One weight a class, or none for all 1. Throws Error for one that is negative or not finite.
  explicit SoftmaxCrossEntropy(std::vector<float> class_weights = {});

  // Returns one row's loss, and writes its probabilities and `scale` times the gradient of the
  // loss by the logits. Sizes and the label are not checked.
  float Evaluate(std::span<const float> logits, int32_t label, float scale,
                 std::span<float> probabilities, std::span<float> gradient) const;

 private:
  std::vector<float> class_weights_;
};

}  // namespace neural::nn
