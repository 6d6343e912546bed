// Times each training kernel on one core, beside the limit that bounds it: the rate of bare
// multiply-adds, or the rate of a memcpy of as many bytes. Prints a Markdown table.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>
#include <utility>
#include <vector>

#include "kernels/elementwise.h"
#include "kernels/image.h"
#include "kernels/multiply.h"
#include "kernels/targets.h"
#include "kernels/update.h"
#include "neural/core/random.h"
#include "neural/nn/panel_matrix.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "../bench/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace neural::HWY_NAMESPACE {

// Independent chains in registers, with no loads.
float MultiplyAdd(size_t count, float factor) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::ScalableTag<float> floats;
  std::array<hn::Vec<decltype(floats)>, 12> sums{};
  for (size_t i = 0; i < sums.size(); ++i) sums[i] = hn::Set(floats, i);
  const auto factors = hn::Set(floats, factor);
  for (size_t done = 0; done < count; done += sums.size() * hn::Lanes(floats)) {
    for (auto& sum : sums) sum = hn::MulAdd(sum, factors, factors);
  }
  for (size_t i = 1; i < sums.size(); ++i) sums[0] = hn::Add(sums[0], sums[i]);
  return hn::GetLane(sums[0]);
}

}  // namespace neural::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neural {
namespace {

HWY_EXPORT(MultiplyAdd);

// The fastest of many short runs, which leaves out what else the machine was doing.
template <typename Job>
double BestSeconds(const Job& job) {
  using Clock = std::chrono::steady_clock;
  std::chrono::duration<double> best = std::chrono::hours(1);
  for (const auto end = Clock::now() + std::chrono::milliseconds(100); Clock::now() < end;) {
    const auto start = Clock::now();
    job();
    best = std::min<std::chrono::duration<double>>(best, Clock::now() - start);
  }
  return best.count();
}

nn::PaddedMatrix RandomMatrix(size_t rows, size_t columns, double density = 1) {
  Random random(rows, columns);
  nn::PaddedMatrix matrix(rows, columns);
  for (size_t row = 0; row < rows; ++row) {
    for (float& value : matrix.view().Row(row)) {
      value = random.Uniform() < density ? static_cast<float>(0.5 + random.Uniform()) : 0;
    }
  }
  return matrix;
}

void PrintRow(const std::string& kernel, double seconds, const char* limit, double limit_seconds) {
  fmt::print("| {} | {:.1f} µs | {} | {:.0f}% |\n", kernel, seconds * 1e6, limit,
             100 * limit_seconds / seconds);
}

// The limit counts only the multiply-adds whose left value is not zero.
void TimeProduct(const char* name, size_t rows, size_t terms, size_t columns, double density,
                 bool left_transposed = false, bool right_transposed = false) {
  const auto left =
      left_transposed ? RandomMatrix(terms, rows, density) : RandomMatrix(rows, terms, density);
  const auto plain = right_transposed ? RandomMatrix(columns, terms) : RandomMatrix(terms, columns);
  nn::PanelMatrix weights(plain.view().rows(), plain.view().columns());
  weights.view().Assign(plain.view());
  const PanelView<const float> right =
      left_transposed ? plain.view() : std::as_const(weights).view();
  nn::PaddedMatrix out(rows, columns);
  const double seconds = BestSeconds([&] {
    kernels::Multiply({left.view(), left_transposed}, {right, right_transposed}, nullptr,
                      out.view());
  });
  const auto count = static_cast<size_t>(rows * terms * columns * density);
  volatile float sink = 0.5F;
  PrintRow(
      fmt::format("{}, {} x {} x {}, {:.0f}% non-zero", name, rows, terms, columns, 100 * density),
      seconds, "FMA",
      BestSeconds([&] { sink = HWY_DYNAMIC_DISPATCH(MultiplyAdd)(count, sink * 0 + 0.5F); }));
}

// `bytes` counts all that the job reads and writes.
template <typename Job>
void TimeStream(const char* name, size_t bytes, const Job& job) {
  std::vector<char> memory(bytes);
  PrintRow(name, BestSeconds(job), "memcpy", BestSeconds([&] {
             std::memcpy(memory.data(), memory.data() + bytes / 2, bytes / 2);
             asm volatile("" : : "r"(memory.data()) : "memory");
           }));
}

void TimeStreams() {
  const nn::PaddedMatrix in = RandomMatrix(784, 160);
  std::array<nn::PaddedMatrix, 3> out = {in, in, in};
  const size_t bytes = sizeof(float) * 784 * 160;
  TimeStream("SGD update, 784 x 160", 3 * bytes,
             [&] { kernels::UpdateSgd({1e-6F, 1}, in.view(), out[0].view()); });
  TimeStream("AdamW update, 784 x 160", 7 * bytes, [&] {
    kernels::UpdateAdam({1e-6F, 1}, {0.1F, 0.001F, 1e-8F}, in.view(), out[0].view(), out[1].view(),
                        out[2].view());
  });
  TimeStream("ReLU, 784 x 160", 2 * bytes,
             [&] { kernels::Activate({kernels::Nonlinearity::kRelu}, in.view(), out[0].view()); });
  TimeStream("GELU, 784 x 160", 2 * bytes,
             [&] { kernels::Activate({kernels::Nonlinearity::kGelu}, in.view(), out[0].view()); });

  const std::vector<uint8_t> pixels(784, 7);
  std::vector<int32_t> scratch(784);
  const auto each_image = [&](const auto& kernel) {
    return [&, kernel] {
      for (size_t row = 0; row < 100; ++row) {
        kernel(kernels::ByteImage{pixels.data(), 28, 28, 1, 0}, {&out[0].view()(5 * row, 0), 784});
      }
    };
  };
  TimeStream("Scale 100 images", 100 * 784 * 5, each_image(kernels::ScalePixels));
  TimeStream("Warp 100 images", 100 * 784 * 5,
             each_image([&](kernels::ByteImage image, std::span<float> values) {
               kernels::WarpPixels(image, {}, scratch, values);
             }));
}

}  // namespace
}  // namespace neural

int main() {
  using neural::TimeProduct;
  fmt::print("| Kernel ({}) | Time | Limit | Share of the limit |\n| --- | --- | --- | --- |\n",
             neural::kernels::TargetName());
  for (const double density : {0.19, 0.5, 1.0}) {
    TimeProduct("Forward", 100, 784, 160, density);
    TimeProduct("Weight gradient", 128, 100, 160, density, /*left_transposed=*/true);
  }
  for (const double density : {0.5, 1.0}) {
    TimeProduct("Forward", 256, 1024, 512, density);
    TimeProduct("Input gradient", 32, 256, 128, density, false, /*right_transposed=*/true);
  }
  TimeProduct("Forward", 50, 300, 10, 1.0);
  neural::TimeStreams();
}
#endif
