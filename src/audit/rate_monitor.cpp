#include "audit/rate_monitor.h"

#include <algorithm>
#include <cmath>

namespace neural::metrics {
namespace {

// These keep every product finite. They only ever lower the evidence.
constexpr double kMostLogGain = 300;
constexpr double kMostStake = 1e100;

}  // namespace

RateMonitor::RateMonitor(double rate, int64_t rows_before, double group_size)
    : rate_(rate), rows_(rows_before), reserve_(ReserveAfter(rows_before)) {
  for (size_t bet = 0; bet < kBets; ++bet) {
    const double rise = static_cast<double>(1U << bet) / 8;  // Odds of 1.125 to 9.
    log_odds_[bet] = std::log1p(rise) / group_size;
    log_price_[bet] = std::log1p(rate * rise) / group_size;
  }
  one_row_gains_ = {Gains(1, 0), Gains(1, 1)};
}

double RateMonitor::Add(int64_t rows, int64_t events) {
  const PerBet gains = rows == 1 ? one_row_gains_[events] : Gains(rows, events);
  rows_ += rows;
  const double reserve = ReserveAfter(rows_);
  const double fresh = reserve_ - reserve;
  reserve_ = reserve;
  double staked = 0;
  for (size_t bet = 0; bet < kBets; ++bet) {
    stakes_[bet] = std::min(kMostStake, (stakes_[bet] + fresh) * gains[bet]);
    staked += stakes_[bet];
  }
  return staked / kBets + reserve;
}

RateMonitor::PerBet RateMonitor::LogGains(int64_t rows, int64_t events) const {
  PerBet logs{};
  for (size_t bet = 0; bet < kBets; ++bet) {
    logs[bet] =
        static_cast<double>(events) * log_odds_[bet] - static_cast<double>(rows) * log_price_[bet];
  }
  return logs;
}

RateMonitor::PerBet RateMonitor::Gains(int64_t rows, int64_t events) const {
  PerBet gains = LogGains(rows, events);
  for (double& gain : gains) gain = std::exp(std::min(kMostLogGain, gain));
  return gains;
}

double RateMonitor::ReserveAfter(int64_t rows) const {
  return 1 / std::sqrt(1 + rate_ * static_cast<double>(rows));
}

}  // namespace neural::metrics
