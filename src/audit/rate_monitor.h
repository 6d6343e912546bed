#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace neural::metrics {

// Gathers evidence that some event, such as a wrong answer, has become likelier than `rate`.
//
// It bets on the event at seven odds, and stakes a little afresh on every row, so that a good past
// cannot bury a recent change. While each row's chance is at most `rate`, no bet gains on average,
// and by Ville's inequality the evidence ever reaches x with a chance of at most 1/x.
class RateMonitor {
 public:
  static constexpr size_t kBets = 7;
  using PerBet = std::array<double, kBets>;

  // `rate` lies between 0 and 1. With `rows_before`, it starts as it would stand after that many
  // rows on which every stake was lost. With `group_size`, each row gets that fraction of a stake,
  // so that as many rows which are all alike count as one.
  explicit RateMonitor(double rate, int64_t rows_before = 0, double group_size = 1);

  // Adds a batch whose order does not matter. Returns the evidence, which starts at 1.
  double Add(int64_t rows, int64_t events);

  // The logarithm of what such a batch multiplies each stake by.
  PerBet LogGains(int64_t rows, int64_t events) const;

 private:
  PerBet Gains(int64_t rows, int64_t events) const;
  double ReserveAfter(int64_t rows) const;

  double rate_;
  PerBet log_odds_{};
  PerBet log_price_{};                     // What a row costs each bet.
  std::array<PerBet, 2> one_row_gains_{};  // Without the event and with it.

  int64_t rows_;
  double reserve_;  // The money that is not staked yet.
  PerBet stakes_{};
};

}  // namespace neural::metrics
