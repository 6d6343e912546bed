#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "neural/core/predictions.h"

// Certifies a threshold from labels that come one at a time, so that one may stop at any moment.
// docs/methods.md has the method and its proof.
namespace neural::metrics {

// How strongly `rows` rows, of which `wrong` are wrong, speak for a precision above `precision`.
double EvidenceOfPrecision(int64_t rows, int64_t wrong, double precision);

// What is known of the model's answer for a row. A skipped row counts as wrong.
enum class Known : uint8_t { kOpen, kRight, kWrong };

// A threshold that may be certified.
struct Rung {
  double score = 0;       // Of a row of the guide.
  double limit = 0;       // A little under it: what rows are compared with.
  double fresh_risk = 0;  // The share of the chance of a miss that starts here.
  int64_t rows = 0;       // That reach it, of the whole pool.
};

class Ladder {
 public:
  struct Target {
    double precision = 0.99;
    double risk = 0.05;  // The chance of ever certifying a threshold that misses the precision.
    bool scores_are_raw = false;
    ScoreType type = ScoreType::kFloat64;  // In which scores meet a threshold.
  };
  static constexpr size_t kFewestRows = 100;

  // The scores, at least kFewestRows, are in a random order, and a row is named by its place in it.
  // The last tenth is the guide: its scores set the rungs, and its labels are never used.
  Ladder(std::span<const double> scores, const Target& target);

  const std::vector<Rung>& rungs() const { return rungs_; }  // Falling.

  void Set(size_t place, Known known);
  void ForgetAll();

  // The lowest rung that is certified.
  std::optional<Rung> Certified();

  // Up to `count` open rows whose labels would help most. Those that are `pending` are being
  // labelled already. With none at all, the pool has no more to give.
  std::vector<size_t> Next(size_t count, std::span<const size_t> pending = {});

 private:
  // Each rung's risk, and how many rungs there are down to the last certified one.
  size_t Climb(std::vector<double>& risks);
  double PeakOf(size_t rung, double risk) const;
  std::optional<double> EvidenceBeforeFirstOpen(size_t rung) const;
  void AddRowsThatWouldCertify(size_t rung, double risk, size_t count, std::vector<size_t>& batch);

  double precision_;
  std::vector<Rung> rungs_;
  // Of each row outside the guide. A rung's queue is the rows that reach it, in order.
  std::vector<uint16_t> first_rung_;
  std::vector<Known> known_;
  int64_t right_rows_ = 0;
  // A rung's highest evidence is at least this. That stays true until a right row is taken back.
  std::vector<double> peaks_;
};

}  // namespace neural::metrics
