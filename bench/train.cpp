// Times training for training.py, and prints the result as JSON.
//
//   bench_train DATA WIDTHS OPTIMIZER RATE BATCH EPOCHS THREADS
//
// DATA is an IDX folder, or a file of float32 rows that each end with their label. WIDTHS is like
// 784-300-10.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <fstream>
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
                                      .epochs = std::stoul(arguments.at(6)),
                                      .batch_size = std::stoul(arguments.at(5))};
  const data::Dataset rows = LoadRows(arguments.at(1), spec);
  ThreadPool pool(std::stoul(arguments.at(7)));
  nn::Network network(spec);
  train::Trainer trainer(network, rows, options, pool);
  std::vector<double> seconds;
  std::vector<double> losses;
  while (!trainer.finished()) {
    const train::EpochResult epoch = trainer.TrainEpoch();
    seconds.push_back(epoch.seconds);
    losses.push_back(epoch.loss);
  }
  fmt::print(R"({{"simd": "{}", "seconds": {}, "losses": {}}})", nn::SimdTarget(), seconds, losses);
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
