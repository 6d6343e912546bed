// Times training and prediction for training.py, and prints the result as JSON.
//
//   bench_train DATA WIDTHS OPTIMIZER RATE BATCH EPOCHS THREADS [DUMP]
//
// DATA is an IDX folder, or a file of float32 rows that each end with their label. WIDTHS is like
// 784-300-10. With DUMP, it also times prediction, and writes the parameters and then the logits of
// the first 10,000 rows to that file, as float32.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "neural/core/atomic_file.h"
#include "neural/io/idx.h"
#include "neural/nn/simd.h"
#include "neural/train/trainer.h"

namespace neural {
namespace {

constexpr size_t kPredictedRows = 10'000;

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

// Seconds a call, for each of several passes over the rows.
std::vector<double> TimePrediction(const nn::Network& network, MatrixView<const float> rows,
                                   size_t rows_a_call, ThreadPool& pool) {
  std::vector<double> seconds;
  for (int pass = 0; pass < 8; ++pass) {
    const auto start = std::chrono::steady_clock::now();
    for (size_t row = 0; row < rows.rows(); row += rows_a_call) {
      network.Logits(rows.Rows(row, row + rows_a_call), pool);
    }
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    seconds.push_back(elapsed.count() * rows_a_call / rows.rows());
  }
  return seconds;
}

std::string PredictAndDump(const nn::Network& network, const data::Dataset& data,
                           const std::string& path, ThreadPool& pool) {
  Tensor rows({kPredictedRows, data.features()});
  for (size_t row = 0; row < rows.rows(); ++row)
    data.CopyRow(row % data.rows(), rows.view().Row(row));

  AtomicFile dump(path);
  const auto write = [&dump](MatrixView<const float> values) {
    for (size_t row = 0; row < values.rows(); ++row) {
      dump.Write({reinterpret_cast<const char*>(&values(row, 0)), values.Row(row).size_bytes()});
    }
  };
  for (const auto& parameter : network.Parameters()) write(parameter.values.ToTensor());
  write(network.Logits(rows, pool));
  dump.Commit();
  return fmt::format(R"(, "one_row": {}, "all_rows": {})",
                     TimePrediction(network, rows.view().Rows(0, 1000), 1, pool),
                     TimePrediction(network, rows, rows.rows(), pool));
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
  fmt::print("{{\"simd\": \"{}\", \"seconds\": {}, \"losses\": {}{}}}\n", nn::SimdTarget(), seconds,
             losses, arguments.size() > 8 ? PredictAndDump(network, rows, arguments[8], pool) : "");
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
