// Chooses thresholds for guarantee.py: bench_guarantee PRECISION ROWS.
// Each sample on standard input is ROWS float64 scores and then ROWS bytes, 1 for a positive row.
// For each it prints the guaranteed and the empirical threshold; "nan" where there is none.

#include <fmt/format.h>

#include <cstdio>
#include <string>
#include <vector>

#include "neural/metrics/threshold.h"

int main(int argc, char** argv) {
  using neural::metrics::ChooseThreshold;
  if (argc != 3) {
    std::fputs("usage: bench_guarantee PRECISION ROWS < samples\n", stderr);
    return 2;
  }
  const double precision = std::stod(argv[1]);
  const size_t rows = std::stoul(argv[2]);
  std::vector<double> scores(rows);
  std::vector<uint8_t> positive(rows);
  neural::ThreadPool pool(1);
  while (std::fread(scores.data(), sizeof(double), rows, stdin) == rows &&
         std::fread(positive.data(), 1, rows, stdin) == rows) {
    const neural::metrics::Curve curve =
        neural::metrics::ComputeCurve({neural::ScoreMatrix::Of(scores, 1), positive}, pool);
    fmt::print("{} {}\n", ChooseThreshold(curve, {.value = precision, .advise = false}).threshold,
               ChooseThreshold(curve, {.value = precision, .empirical = true}).threshold);
  }
}
