// Trains a 784-300-10 network on MNIST, and shows how far its confidence can be trusted.

#include <cstdio>
#include <exception>

#include "neural/io/idx.h"
#include "neural/metrics/accuracy.h"
#include "neural/metrics/precision.h"
#include "neural/metrics/recall.h"
#include "neural/nn/loss.h"
#include "neural/nn/network.h"
#include "neural/train/trainer.h"

namespace {

void LogExample(const neural::Tensor& outputs, const neural::data::Dataset& test_set, size_t row) {
  std::printf("  output");
  for (const float output : outputs.view().Row(row)) std::printf(" %.3f", output);
  std::printf("\n  target");
  const size_t label = test_set.labels()[row];
  for (size_t i = 0; i < test_set.classes(); ++i) std::printf(" %5d", i == label ? 1 : 0);
  std::printf("\n\n");
}

void RunOnTestSet(const neural::nn::Network& network, const neural::data::Dataset& test_set,
                  neural::ThreadPool& pool) {
  const neural::Tensor outputs = neural::nn::Softmax(network.Logits(test_set, pool));
  neural::metrics::Precision precision;
  neural::metrics::Recall recall;
  precision.AddResults(outputs, test_set.labels());
  recall.AddResults(outputs, test_set.labels());

  std::printf("  threshold %10s %8s\n", precision.GetName().c_str(), recall.GetName().c_str());
  for (const double threshold : {0.1, 0.15, 0.25, 0.5, 0.75, 0.9}) {
    std::printf("  %9.2f %9.2f%% %7.2f%%\n", threshold, 100 * precision.Calculate(threshold),
                100 * recall.Calculate(threshold));
  }
  LogExample(outputs, test_set, 0);
}

void Train(const char* folder) {
  const auto [train_set, test_set] = neural::io::ReadIdxFolder(folder);
  neural::ThreadPool pool;
  neural::nn::Network network(
      {.inputs = train_set.features(), .hidden = {300}, .outputs = train_set.classes()});
  neural::train::Trainer trainer(network, train_set, {.epochs = 5}, pool);

  neural::metrics::Accuracy accuracy(/*window=*/100);
  while (!trainer.finished()) {
    const auto epoch = trainer.TrainEpoch([&](const neural::train::BatchResult& batch) {
      accuracy.AddResults(batch.probabilities, batch.labels);
    });
    std::printf("Epoch %zu: loss %.4f, running %s %.2f%%, %.2f s\n", epoch.epoch, epoch.loss,
                accuracy.GetName().c_str(), 100 * accuracy.Calculate(), epoch.train_seconds);
    if (test_set) RunOnTestSet(network, *test_set, pool);
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fprintf(stderr, "Usage: feedforward_net FOLDER_OF_IDX_FILES\n");
    return 2;
  }
  try {
    Train(argv[1]);
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "feedforward_net: %s\n", failure.what());
    return 2;
  }
}
