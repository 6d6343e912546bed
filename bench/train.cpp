// Trains for training.py: prints the SIMD target, then for each line of standard input runs an
// epoch and prints its loss. So epochs can take turns with a peer's.
//
//   bench_train DATA WIDTHS OPTIMIZER RATE BATCH THREADS
//
// DATA is an IDX folder, or a file of float32 rows that each end with their label. WIDTHS is like
// 784-300-10.

#include <fmt/format.h>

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

nn::NetworkSpec ParseWidths(const std::string& text) {
  std::vector<size_t> widths;
  std::istringstream stream(text);
  for (std::string width; std::getline(stream, width, '-');) widths.push_back(std::stoul(width));
  return {widths.front(), {widths.begin() + 1, widths.end() - 1}, widths.back()};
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
  const nn::NetworkSpec spec = ParseWidths(arguments.at(2));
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
