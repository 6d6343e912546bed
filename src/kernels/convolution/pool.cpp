#include "kernels/convolution/pool.h"

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/convolution/pool.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/convolution/pixels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neural::kernels::HWY_NAMESPACE {
namespace {

struct Window {
  size_t corner;  // Its first pixel in the input.
  size_t pixel;   // Its place in the output.
  Channels channels;
};

template <typename Visit>
HWY_INLINE void ForEachWindow(const Pooling& how, const Visit& visit) {
  size_t pixel = 0;
  for (size_t y = 0; y + how.window_height <= how.height; y += how.window_height) {
    for (size_t x = 0; x + how.window_width <= how.width; x += how.window_width, ++pixel) {
      for (size_t first = 0; first < how.channels; first += kLanes) {
        visit(Window{y * how.width + x, pixel, {first, how.channels}});
      }
    }
  }
}

template <typename Visit>
HWY_INLINE void ForEachPixel(const Pooling& how, const Window& window, const Visit& visit) {
  for (size_t y = 0; y < how.window_height; ++y) {
    for (size_t x = 0; x < how.window_width; ++x) visit(window.corner + y * how.width + x);
  }
}

HWY_INLINE Vector ShareOfPixel(const Pooling& how) {
  return All(1.0F / static_cast<float>(how.window_height * how.window_width));
}

HWY_INLINE Vector Highest(const Pooling& how, const Window& window, const float* picture) {
  Vector highest = window.channels.Load(picture, window.corner);
  ForEachPixel(how, window, [&](size_t pixel) HWY_ATTR {
    highest = hn::Max(highest, window.channels.Load(picture, pixel));
  });
  return highest;
}

HWY_INLINE Vector Average(const Pooling& how, const Window& window, const float* picture) {
  Vector sum = All(0);
  ForEachPixel(how, window,
               [&](size_t pixel) HWY_ATTR { sum = sum + window.channels.Load(picture, pixel); });
  return sum * ShareOfPixel(how);
}

}  // namespace

void Pool(const Pooling how, MatrixView<const float> input, MatrixView<float> output) {
  for (size_t picture = 0; picture < input.rows(); ++picture) {
    const float* from = &input(picture, 0);
    ForEachWindow(how, [&](const Window& window) HWY_ATTR {
      const Vector pooled = how.averages ? Average(how, window, from) : Highest(how, window, from);
      window.channels.Store(pooled, &output(picture, 0), window.pixel);
    });
  }
}

void PoolBackward(const Pooling how, MatrixView<const float> input,
                  MatrixView<const float> output_gradient, MatrixView<float> input_gradient) {
  for (size_t picture = 0; picture < input.rows(); ++picture) {
    const float* values = &input(picture, 0);
    float* to = &input_gradient(picture, 0);
    std::ranges::fill(input_gradient.Row(picture), 0.0F);
    ForEachWindow(how, [&](const Window& window) HWY_ATTR {
      const Channels& channels = window.channels;
      Vector left = channels.Load(&output_gradient(picture, 0), window.pixel);
      if (how.averages) {
        const Vector share = left * ShareOfPixel(how);
        ForEachPixel(how, window, [&](size_t pixel) HWY_ATTR { channels.Store(share, to, pixel); });
        return;
      }
      const Vector highest = Highest(how, window, values);
      ForEachPixel(how, window, [&](size_t pixel) HWY_ATTR {
        const auto wins = channels.Load(values, pixel) == highest;
        channels.Store(hn::IfThenElseZero(wins, left), to, pixel);
        left = hn::IfThenZeroElse(wins, left);
      });
    });
  }
}

}  // namespace neural::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neural::kernels {

HWY_EXPORT(Pool);
HWY_EXPORT(PoolBackward);

void Pool(const Pooling& how, MatrixView<const float> input, MatrixView<float> output) {
  HWY_DYNAMIC_DISPATCH(Pool)(how, input, output);
}

void PoolBackward(const Pooling& how, MatrixView<const float> input,
                  MatrixView<const float> output_gradient, MatrixView<float> input_gradient) {
  HWY_DYNAMIC_DISPATCH(PoolBackward)(how, input, output_gradient, input_gradient);
}

}  // namespace neural::kernels
#endif
