// Trains for training.py: prints the SIMD target, then for each line of standard input runs an
// epoch and prints its loss. So epochs can take turns with a peer's.
//
//   bench_train DATA NETWORK OPTIMIZER RATE BATCH THREADS [avx2]
//
// DATA is an IDX folder, or a file of float32 rows that each end with their label. NETWORK is like
// 784-300-10, or with a picture's shape and blocks, which get dropout 0.2, like 32x32x3:32p,64-10.
// With avx2, the kernels use nothing newer than that.

#include <fmt/format.h>
#include <hwy/targets.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include "neural/io/idx.h"
#include "neural/nn/simd.h"
#include "neural/train/trainer.h"

namespace neural {
namespace {

std::vector<size_t> ParseNumbers(const std::string& text, char separator) {
  std::vector<size_t> numbers;
  std::istringstream stream(text);
  for (std::string word; std::getline(stream, word, separator);)
    numbers.push_back(std::stoul(word));
  return numbers;
}

nn::NetworkSpec ParseNetwork(const std::string& text) {
  const std::vector<size_t> widths = ParseNumbers(text, '-');
  nn::NetworkSpec spec{widths.front(), {widths.begin() + 1, widths.end() - 1}, widths.back()};
  if (const size_t colon = text.find(':'); colon != std::string::npos) {
    const std::vector<size_t> sides = ParseNumbers(text.substr(0, colon), 'x');
    spec.image = {sides.at(0), sides.at(1), sides.at(2)};
    spec.inputs = spec.image.values();
    spec.blocks = nn::ParseBlocks(text.substr(colon + 1, text.find('-') - colon - 1));
    spec.dropout = 0.2F;
  }
  return spec;
}

data::Dataset LoadRows(const std::string& path, const nn::NetworkSpec& spec) {
  if (std::filesystem::is_directory(path)) return io::ReadIdxFolder(path).train;
  const size_t rows = std::filesystem::file_size(path) / sizeof(float) / (spec.inputs + 1);
  Tensor features({rows, spec.inputs});
  std::vector<int32_t> labels;
  std::ifstream file(path, std::ios::binary);
  for (size_t row = 0; row < rows; ++row) {
    float label = 0;
    file.read(reinterpret_cast<char*>(&features(row, 0)), spec.inputs * sizeof(float));
    file.read(reinterpret_cast<char*>(&label), sizeof label);
    labels.push_back(static_cast<int32_t>(label));
  }
  return {std::move(features), std::move(labels), spec.outputs};
}

void Run(const std::vector<std::string>& arguments) {
  // Highway gives better targets lower bits.
  if (arguments.back() == "avx2") hwy::DisableTargets(HWY_AVX2 - 1);
  const nn::NetworkSpec spec = ParseNetwork(arguments.at(2));
  const train::TrainerOptions options{.optimizer = train::ParseOptimizer(arguments.at(3)),
                                      .learning_rate = std::stod(arguments.at(4)),
                                      .schedule = train::Schedule::kConstant,
                                      .epochs = 1000,
                                      .batch_size = std::stoul(arguments.at(5))};
  const data::Dataset rows = LoadRows(arguments.at(1), spec);
  ThreadPool pool(std::stoul(arguments.at(6)));
  nn::Network network(spec);
  train::Trainer trainer(network, rows, options, pool);
  std::cout << nn::SimdTarget() << '\n';
  for (std::string line; std::getline(std::cin, line);) {
    std::cout << trainer.TrainEpoch().loss << '\n';
  }
}

}  // namespace
}  // namespace neural

int main(int argc, char** argv) {
  try {
    neural::Run({argv, argv + argc});
  } catch (const std::exception& failure) {
    fmt::print(stderr, "bench_train: {}\nbench/train.cpp lists the arguments.\n", failure.what());
    return 2;
  }
}
