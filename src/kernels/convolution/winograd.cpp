#include <algorithm>
#include <array>
#include <span>

#include "kernels/convolution/convolution.h"
#include "kernels/convolution/winograd_layout.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/convolution/winograd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/convolution/point_products-inl.h"
#include "kernels/convolution/winograd_tiles-inl.h"
#include "kernels/multiply_blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {
namespace {

// `taps` has the first of a filter's nine vectors.
HWY_NOINLINE void MapFilter(const float* taps, size_t tap_stride, float* points,
                            size_t point_stride) {
  MapSquare<FilterMap, 3, 6>(
      [&](size_t y, size_t x) HWY_ATTR { return LoadFloats(taps + (y * 3 + x) * tap_stride); },
      [&](size_t y, size_t x, Vector value)
          HWY_ATTR { StoreFloats(value, points + (y * 6 + x) * point_stride); });
}

// [inputs][outputs] at each point.
void PrepareForward(const Convolution& shape, PanelView<const float> weights, float* filters) {
  for (size_t output = 0; output < WholeLines(shape.outputs); output += kLineFloats) {
    const size_t within = output % kPanelChannels;
    const auto panel = FilterPanel(filters, shape.inputs, shape.outputs, output - within);
    const MatrixView<const float> taps = weights.PanelFrom(output);
    for (size_t input = 0; input < shape.inputs; ++input) {
      for (size_t lane = 0; lane < kLineFloats; lane += kLanes) {
        MapFilter(&taps(input, lane), shape.inputs * taps.stride(), panel.At(input, within + lane),
                  panel.point_stride);
      }
    }
  }
}

// [outputs][inputs] at each point.
void PrepareBackward(const Convolution& shape, PanelView<const float> weights, float* filters) {
  constexpr size_t kBlock = kLineFloats * kLineFloats;
  HWY_ALIGN_MAX std::array<float, 9 * kBlock> turned;  // [taps][outputs][inputs]
  for (size_t input = 0; input < shape.inputs; input += kLineFloats) {
    const size_t within = input % kPanelChannels;
    const auto panel = FilterPanel(filters, shape.outputs, shape.inputs, input - within);
    for (size_t output = 0; output < shape.outputs; output += kLineFloats) {
      const size_t outputs = std::min(kLineFloats, shape.outputs - output);
      const MatrixView<const float> taps = weights.PanelFrom(output).Columns(0, outputs);
      for (size_t tap = 0; tap < 9; ++tap) {
        const size_t end = (tap + 1) * shape.inputs;
        PackTransposed(taps.Rows(tap * shape.inputs + input, end), kLineFloats,
                       &turned[tap * kBlock]);
      }
      for (size_t i = 0; i < outputs * kLineFloats; i += kLanes) {
        MapFilter(&turned[i], kBlock, panel.At(output + i / kLineFloats, within + i % kLineFloats),
                  panel.point_stride);
      }
    }
  }
}

// out = values x filters, for the panel of filters that begins at `first_column`.
void MultiplyByFilters(PointMatrices<float> values, size_t tiles, const float* filters,
                       size_t terms, size_t columns, size_t first_column,
                       PointMatrices<float> out) {
  MultiplyPoints({.left = values.values,
                  .left_point_stride = values.point_stride,
                  .left_row_stride = values.row_stride,
                  .left_term_stride = 1,
                  .right = FilterPanel(filters, terms, columns, first_column),
                  .out = out,
                  .rows = tiles,
                  .terms = terms,
                  .columns = std::min(kPanelChannels, columns - first_column)});
}

HWY_NOINLINE void AddFilterGradient(const float* points, size_t point_stride, float* taps,
                                    size_t tap_stride) {
  MapSquare<FilterMapBack, 6, 3>(
      [&](size_t y, size_t x) HWY_ATTR { return LoadFloats(points + (y * 6 + x) * point_stride); },
      [&](size_t y, size_t x, Vector value) HWY_ATTR {
        float* tap = taps + (y * 3 + x) * tap_stride;
        StoreFloats(LoadFloats(tap) + value, tap);
      });
}

// Sums inputs x slopes over the tiles, a block at a time, and maps each block back to the taps.
void AddWeightGradient(const Convolution& shape, PointMatrices<float> inputs,
                       PointMatrices<float> slopes, size_t tiles, MatrixView<float> gradient,
                       float* scratch) {
  for (size_t output = 0; output < shape.outputs; output += kPanelChannels) {
    const size_t columns = std::min(kPanelChannels, shape.outputs - output);
    const PointMatrices<float> block(scratch, kGradientRowsAtOnce, columns);
    PointMatrices<const float> right(slopes.At(0, output), 0, shape.outputs);
    right.point_stride = slopes.point_stride;
    for (size_t input = 0; input < shape.inputs; input += kGradientRowsAtOnce) {
      const size_t rows = std::min(kGradientRowsAtOnce, shape.inputs - input);
      MultiplyPoints({.left = inputs.At(0, input),
                      .left_point_stride = inputs.point_stride,
                      .left_row_stride = 1,
                      .left_term_stride = inputs.row_stride,
                      .right = right,
                      .out = block,
                      .rows = rows,
                      .terms = tiles,
                      .columns = columns});
      for (size_t row = 0; row < rows; ++row) {
        for (size_t column = 0; column < columns; column += kLanes) {
          AddFilterGradient(block.At(row, column), block.point_stride,
                            &gradient(input + row, output + column),
                            shape.inputs * gradient.stride());
        }
      }
    }
  }
}

}  // namespace

void PrepareWinograd(const Convolution& shape, PanelView<const float> weights, Direction direction,
                     float* filters) {
  (direction == Direction::kForward ? PrepareForward : PrepareBackward)(shape, weights, filters);
}

void WinogradForward(const Convolution& shape, const float* filters,
                     const ForwardPictures& pictures, float* scratch) {
  const TileRuns runs(shape, pictures.input.rows());
  const PointMatrices<float> inputs(scratch, runs.longest(), shape.inputs);
  const PointMatrices<float> products(inputs.end(), runs.longest(),
                                      std::min(shape.outputs, kPanelChannels));
  runs.ForEach([&](std::span<const TilePlace> tiles) HWY_ATTR {
    MapInputs(shape, pictures.input, tiles, inputs);
    for (size_t output = 0; output < shape.outputs; output += kPanelChannels) {
      MultiplyByFilters(inputs, tiles.size(), filters, shape.inputs, shape.outputs, output,
                        products);
      StoreOutputs(shape, products, tiles, output, pictures);
    }
  });
}

void WinogradBackward(const Convolution& shape, const float* filters,
                      const BackwardPictures& pictures, float* scratch) {
  const TileRuns runs(shape, pictures.input.rows());
  const PointMatrices<float> slopes(scratch, runs.longest(), shape.outputs);
  const PointMatrices<float> inputs(slopes.end(), runs.longest(), shape.inputs);
  // The inputs' gradient takes their place once the weights' gradient is done with them.
  const PointMatrices<float> products(inputs.values, runs.longest(),
                                      std::min(shape.inputs, kPanelChannels));
  const bool goes_back = pictures.input_gradient.data() != nullptr;
  size_t cleared = 0;
  runs.ForEach([&](std::span<const TilePlace> tiles) HWY_ATTR {
    MapOutputGradient(shape, pictures, tiles, slopes);
    MapInputs(shape, pictures.input, tiles, inputs);
    AddWeightGradient(shape, inputs, slopes, tiles.size(), pictures.weight_gradient, inputs.end());
    if (!goes_back) return;
    for (; cleared <= tiles.back().picture; ++cleared) {
      std::ranges::fill(pictures.input_gradient.Row(cleared), 0.0F);
    }
    for (size_t input = 0; input < shape.inputs; input += kPanelChannels) {
      MultiplyByFilters(slopes, tiles.size(), filters, shape.outputs, shape.inputs, input,
                        products);
      AddInputGradient(shape, products, tiles, input, pictures.input_gradient);
    }
  });
}

}  // namespace neural::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neural::kernels {

HWY_EXPORT(PrepareWinograd);
HWY_EXPORT(WinogradForward);
HWY_EXPORT(WinogradBackward);

const ConvolutionMethod kWinogradConvolution = {
    .filter_floats =
        [](const Convolution& shape) {
          return std::max(FilterFloats(shape.inputs, shape.outputs),
                          FilterFloats(shape.outputs, shape.inputs));
        },
    .scratch_floats =
        [](const Convolution& shape, size_t pictures, Direction direction) {
          const size_t tiles = TileRuns(shape, pictures).longest();
          const size_t panel = std::min(shape.outputs, kPanelChannels);
          return PointFloats(tiles, shape.inputs) +
                 (direction == Direction::kForward ? PointFloats(tiles, panel)
                                                   : PointFloats(tiles, shape.outputs) +
                                                         PointFloats(kGradientRowsAtOnce, panel));
        },
    .prepare = [](const auto& shape,
                  auto... rest) { HWY_DYNAMIC_DISPATCH(PrepareWinograd)(shape, rest...); },
    .forward =
        [](const auto& shape, auto filters, const auto& pictures, auto scratch) {
          HWY_DYNAMIC_DISPATCH(WinogradForward)(shape, filters, pictures, scratch);
        },
    .backward =
        [](const auto& shape, auto filters, const auto& pictures, auto scratch) {
          HWY_DYNAMIC_DISPATCH(WinogradBackward)(shape, filters, pictures, scratch);
        }};

}  // namespace neural::kernels
#endif
