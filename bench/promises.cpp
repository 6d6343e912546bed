// Certifies samples for promises.py: bench_promises ROWS TARGET WORD...
// The words are the flags of `neural threshold` without their dashes, and every target is TARGET.
// Each sample on standard input is ROWS float64 scores, ROWS int32 labels, and ROWS int32 keys: a
// row's slice, of four, or its group. For each it prints the high and the low threshold of each
// rule, on the scale of the given scores; "nan" where there is none.

#include <fmt/format.h>

#include <cmath>
#include <cstdio>
#include <set>
#include <string>
#include <vector>

#include "neural/metrics/certifier.h"

namespace neural {
namespace {

using metrics::Goal;

template <typename T>
bool Read(std::vector<T>& values) {
  return std::fread(values.data(), sizeof(T), values.size(), stdin) == values.size();
}

double Uncalibrated(const policy::Policy& policy, std::optional<double> threshold) {
  if (!threshold || !policy.calibration) return threshold.value_or(NAN);
  const auto& [temperature, bias] = *policy.calibration;
  const double log_odds = std::log(*threshold / (1 - *threshold)) - bias[1] + bias[0];
  return 1 / (1 + std::exp(-log_odds * temperature));
}

int CertifySamples(int argc, char** argv) {
  if (argc < 4) {
    std::fputs("usage: bench_promises ROWS TARGET WORD... < samples\n", stderr);
    return 2;
  }
  const size_t count = std::stoul(argv[1]);
  const std::set<std::string> words(argv + 3, argv + argc);
  metrics::ThresholdTarget target{.value = std::stod(argv[2]), .advise = false};
  const Goal low = words.contains("npv") ? Goal::kNpv : Goal::kRecall;
  if (!words.contains("precision")) {
    target.goal = low;
  } else if (words.contains("npv") || words.contains("recall")) {
    target.reject = {low, target.value};
  }
  target.independent = words.contains("independent");
  metrics::CertifyOptions options{.each = words.contains("each"),
                                  .calibrate = words.contains("calibrate")};
  if (words.contains("by")) options.by = "key";
  if (words.contains("group")) options.group = "key";

  Predictions rows{.schema = {.layout = Layout::kOneScore,
                              .classes = {"0", "1"},
                              .slice_names = {"0", "1", "2", "3"}},
                   .labels = std::vector<int32_t>(count),
                   .scores = std::vector<double>(count),
                   .score_columns = 1};
  std::vector<int32_t> keys(count);
  ThreadPool pool(1);
  while (Read(rows.scores) && Read(rows.labels) && Read(keys)) {
    if (options.by) rows.slices = keys;
    metrics::Certifier certifier({}, target, options);
    if (options.group) {
      rows.kept = {TextColumn("key")};
      for (const int32_t key : keys) rows.kept.front().Add(std::to_string(key));
    }
    certifier.Add(rows.Batch(), pool);
    const policy::Policy policy = *certifier.Certify(pool).policy;
    for (const policy::Rule& rule : policy.rules) {
      fmt::print("{} {}\n", Uncalibrated(policy, rule.accept_from),
                 Uncalibrated(policy, rule.reject_up_to ? rule.reject_up_to : rule.reject_below));
    }
  }
  return 0;
}

}  // namespace
}  // namespace neural

int main(int argc, char** argv) { return neural::CertifySamples(argc, argv); }
