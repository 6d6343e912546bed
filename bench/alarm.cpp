// Runs the audit's alarm for alarm.py: bench_alarm PRECISION LABELS LABELS_BETWEEN_LOOKS.
// Each stream on standard input is LABELS bytes, 1 for a wrong row. For each it prints the labels
// seen when the alarm rang, or "inf".

#include <fmt/format.h>

#include <cstdio>
#include <numeric>
#include <string>
#include <vector>

#include "audit/promise_watch.h"

int main(int argc, char** argv) {
  namespace metrics = neural::metrics;
  if (argc != 4) {
    std::fputs("usage: bench_alarm PRECISION LABELS LABELS_BETWEEN_LOOKS < streams\n", stderr);
    return 2;
  }
  const metrics::WatchedPromise promise = {.target = std::stod(argv[1])};
  const int64_t labels = std::stol(argv[2]);
  const int64_t step = std::stol(argv[3]);
  std::vector<uint8_t> stream(labels);
  while (std::fread(stream.data(), 1, stream.size(), stdin) == stream.size()) {
    metrics::PromiseWatch watch(promise, 1 - metrics::AuditOptions().level, 0, std::nullopt);
    const std::optional<metrics::Alarm>& alarm = watch.audit().alarm;
    for (int64_t seen = 0; seen + step <= labels && !alarm; seen += step) {
      const int wrong = std::accumulate(stream.begin() + seen, stream.begin() + seen + step, 0);
      watch.Add({.rows = step, .decided = step, .checked = step, .wrong = wrong}, seen / step,
                [] { return metrics::LogPlace(); });
    }
    fmt::print("{}\n", alarm ? std::to_string(alarm->standing.checked) : "inf");
  }
}
