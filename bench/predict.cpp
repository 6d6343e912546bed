// Times nn::Classifier, from raw rows to answers, for prediction.py, and prints the result as JSON.
//
//   bench_predict MODEL ROWS ROWS_A_CALL THREADS
//
// ROWS is a file of float32 rows.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "neural/formats/model_file.h"

int main(int argc, char** argv) try {
  if (argc != 5) throw std::invalid_argument("usage: bench_predict MODEL ROWS ROWS_A_CALL THREADS");
  const neural::nn::Classifier classifier = neural::formats::LoadModel(argv[1]);
  const size_t inputs = classifier.encoder().inputs();
  neural::Tensor rows({std::filesystem::file_size(argv[2]) / sizeof(float) / inputs, inputs});
  std::ifstream(argv[2], std::ios::binary)
      .read(reinterpret_cast<char*>(rows.values().data()), rows.values().size_bytes());
  const size_t rows_a_call = std::stoul(argv[3]);
  neural::ThreadPool pool(std::stoul(argv[4]));

  std::vector<double> seconds_a_call;
  std::vector<double> confidences;
  for (int pass = 0; pass < 8; ++pass) {
    confidences.clear();
    const auto start = std::chrono::steady_clock::now();
    for (size_t end = rows_a_call; end <= rows.rows(); end += rows_a_call) {
      for (const auto& answer :
           classifier.Predict(rows.view().Rows(end - rows_a_call, end), pool)) {
        confidences.push_back(answer.confidence);
      }
    }
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    if (pass > 0) seconds_a_call.push_back(took.count() * rows_a_call / confidences.size());
  }
  fmt::print(R"({{"seconds": {}, "confidences": {}}})", seconds_a_call, confidences);
  return 0;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
