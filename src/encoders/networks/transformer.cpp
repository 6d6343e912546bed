#include "encoders/networks/transformer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <new>
#include <numbers>
#include <utility>

#include "core/os/machine.h"
#include "encoders/networks/parallel.h"
#include "neural/core/tensor.h"

namespace neural::encoders {
namespace {

using kernels::Ending;
using kernels::kPanelColumns;

// More threads than this on one short text would only wait for each other.
constexpr size_t kMostThreadsInALayer = 8;

size_t WholePanels(size_t columns) {
  return (columns + kPanelColumns - 1) / kPanelColumns * kPanelColumns;
}

// A matrix with any content, in memory that is kept for the next call. A cache line between its
// rows keeps them from competing for the same places in the cache.
MatrixView<float> Scratch(Tensor& memory, size_t rows, size_t columns) {
  const size_t stride = WholePanels(columns) + kPanelColumns;
  if (memory.size() < rows * stride) memory = Tensor({rows, stride});
  return {memory.values().data(), rows, columns, stride};
}

// A linear layer as the file has it.
struct StoredDense {
  std::vector<float> weights;
  std::vector<float> bias;

  StoredDense(const WeightsFile& file, const std::string& name, size_t inputs, size_t outputs)
      : weights(file.Read(name + ".weight", {outputs, inputs})),
        bias(file.Read(name + ".bias", {outputs})) {}

  void ScaleOutputs(std::span<const float> scales) {
    const size_t inputs = weights.size() / bias.size();
    for (size_t output = 0; output < bias.size(); ++output) {
      const float scale = scales[output];
      bias[output] *= scale;
      for (float& weight : std::span(weights).subspan(output * inputs, inputs)) weight *= scale;
    }
  }

  void Append(const StoredDense& more) {
    weights.insert(weights.end(), more.weights.begin(), more.weights.end());
    bias.insert(bias.end(), more.bias.begin(), more.bias.end());
  }
};

// One head over one sequence.
void Attend(MatrixView<const float> queries, MatrixView<const float> keys,
            MatrixView<const float> values, MatrixView<float> out) {
  thread_local Tensor key_memory;
  thread_local Tensor score_memory;
  const size_t tokens = keys.rows();
  const size_t size = keys.columns();
  const size_t padded = WholePanels(tokens);

  float* const panels = Scratch(key_memory, 1, (size + 1) * padded).data();
  kernels::PackPanels(keys, panels);
  float* const rules_out_padding = panels + size * padded;
  std::fill(std::fill_n(rules_out_padding, tokens, 0), rules_out_padding + padded, -1e30F);

  const MatrixView<float> scores = Scratch(score_memory, tokens, padded);
  kernels::Project(queries, {panels, kPanelColumns, size * kPanelColumns}, rules_out_padding,
                   Ending::kStore, scores);
  kernels::SoftmaxRowsBase2(scores);
  kernels::Project(scores.Columns(0, tokens), {values.data(), values.stride(), kPanelColumns},
                   nullptr, Ending::kStore, out);
}

// `joined` has the queries, the keys and the values side by side.
void AttendEach(MatrixView<const float> joined, std::span<const size_t> ends, size_t heads,
                MatrixView<float> out, ThreadPool* pool) {
  const size_t width = out.columns();
  const size_t size = width / heads;
  ForEachTask(pool, ends.size() * heads, [&](size_t task) {
    const size_t sequence = task / heads;
    const size_t begin = sequence == 0 ? 0 : ends[sequence - 1];
    const auto head_of = [&](auto matrix, size_t part) {
      const size_t first = part * width + task % heads * size;
      return matrix.Rows(begin, ends[sequence]).Columns(first, first + size);
    };
    Attend(head_of(joined, 0), head_of(joined, 1), head_of(joined, 2), head_of(out, 0));
  });
}

}  // namespace

WeightMemory::WeightMemory(size_t values) {
  // With a page to spare, since the kernel fetches a little past the end.
  const size_t bytes = (values * sizeof(float) / kHugePageBytes + 2) * kHugePageBytes;
  block_.reset(static_cast<float*>(std::aligned_alloc(kHugePageBytes, bytes)), std::free);
  if (!block_) throw std::bad_alloc();
  PreferHugePages(block_.get(), bytes);
}

std::shared_ptr<float> WeightMemory::Take(size_t values) {
  return {block_, block_.get() + std::exchange(taken_, taken_ + values)};
}

DenseLayer::DenseLayer(std::span<const float> weights, std::vector<float> bias,
                       WeightMemory& memory)
    : panels_(memory.Take(weights.size())), bias_(std::move(bias)) {
  const size_t inputs = weights.size() / bias_.size();
  kernels::PackPanels({weights.data(), bias_.size(), inputs}, panels_.get());
}

void DenseLayer::Apply(MatrixView<const float> in, Ending ending, MatrixView<float> out,
                       ThreadPool* pool) const {
  const size_t panels = bias_.size() / kPanelColumns;
  const size_t panel_values = kPanelColumns * in.columns();
  const size_t parts = std::min({ThreadsOf(pool), kMostThreadsInALayer, panels});
  ForEachTask(pool, parts, [&](size_t part) {
    const size_t first = panels * part / parts;
    const size_t end = panels * (part + 1) / parts;
    kernels::Project(in, {panels_.get() + first * panel_values, kPanelColumns, panel_values, true},
                     &bias_[first * kPanelColumns], ending,
                     out.Columns(first * kPanelColumns, end * kPanelColumns));
  });
}

Transformer::Transformer(const WeightsFile& file, const TransformerShape& shape,
                         const LayerPlan& plan)
    : shape_(shape), normalizes_first_(plan.normalizes_first) {
  const size_t width = shape.width;
  // The queries take on the scale of the scores, and the change of base for their softmax.
  const double head_size = static_cast<double>(width) / static_cast<double>(shape.heads);
  const std::vector query_scale(width,
                                static_cast<float>(std::numbers::log2e / std::sqrt(head_size)));
  // Whatever the shape claims, the file holds no more than a value for each two bytes.
  WeightMemory memory(
      std::min(shape.layers * width * (4 * width + 2 * shape.hidden), file.bytes() / 2));
  for (size_t index = 0; index < shape.layers; ++index) {
    const std::string stem = fmt::format("encoder.layer.{}.", index);
    const auto dense = [&](const std::string& name, size_t inputs, size_t outputs,
                           const std::string& scale) {
      StoredDense stored(file, stem + name, inputs, outputs);
      if (!scale.empty()) stored.ScaleOutputs(file.Read(stem + scale, {outputs}));
      return DenseLayer(stored.weights, std::move(stored.bias), memory);
    };
    const std::string attention = stem + plan.attention;
    StoredDense joined(file, attention + "query", width, width);
    joined.ScaleOutputs(query_scale);
    joined.Append({file, attention + "key", width, width});
    joined.Append({file, attention + "value", width, width});
    layers_.push_back({
        .query_key_value = {joined.weights, joined.bias, memory},
        .mix = dense("attention.output.dense", width, width, plan.attention_scale),
        .attention_norm = {file, stem + plan.attention_norm, width, shape.epsilon},
        .widen = dense(plan.widen, width, shape.hidden, ""),
        .narrow = dense(plan.narrow, shape.hidden, width, plan.feed_forward_scale),
        .feed_forward_norm = {file, stem + plan.feed_forward_norm, width, shape.epsilon},
    });
  }
}

void Transformer::Run(MatrixView<float> tokens, std::span<const size_t> ends,
                      ThreadPool* pool) const {
  thread_local Tensor narrow_memory;
  thread_local Tensor wide_memory;
  const size_t width = shape_.width;
  const MatrixView<float> narrow = Scratch(narrow_memory, tokens.rows(), width);
  const MatrixView<float> wide =
      Scratch(wide_memory, tokens.rows(), std::max(3 * width, shape_.hidden));
  const MatrixView<float> joined = wide.Columns(0, 3 * width);
  const MatrixView<float> hidden = wide.Columns(0, shape_.hidden);
  const MatrixView<float> input = normalizes_first_ ? narrow : tokens;
  for (const Layer& layer : layers_) {
    if (normalizes_first_) layer.attention_norm.Apply(tokens, input);
    layer.query_key_value.Apply(input, Ending::kStore, joined, pool);
    AttendEach(joined, ends, shape_.heads, narrow, pool);
    layer.mix.Apply(narrow, Ending::kAdd, tokens, pool);
    (normalizes_first_ ? layer.feed_forward_norm : layer.attention_norm).Apply(tokens, input);
    layer.widen.Apply(input, Ending::kGelu, hidden, pool);
    layer.narrow.Apply(hidden, Ending::kAdd, tokens, pool);
    if (!normalizes_first_) layer.feed_forward_norm.Apply(tokens, tokens);
  }
}

}  // namespace neural::encoders
