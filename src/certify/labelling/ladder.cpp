#include "certify/labelling/ladder.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>

#include "certify/bounds/limit.h"
#include "core/score_type.h"

namespace neural::metrics {
namespace {

// The rungs are about a fiftieth apart in rank, and at most a two-hundredth of the guide.
std::vector<Rung> RungsOfGuide(std::span<const double> falling, size_t least, ScoreType type) {
  const size_t rows = falling.size();
  std::vector<Rung> rungs;
  for (size_t rank = least;; rank += std::max<size_t>(1, std::min(rank / 50, rows / 200))) {
    const double score = falling[std::min(rank, rows) - 1];
    if (rungs.empty() || score < rungs.back().score) {
      const auto lower = std::ranges::upper_bound(falling, score, std::greater());
      const double next =
          lower == falling.end() ? -std::numeric_limits<double>::infinity() : *lower;
      rungs.push_back({.score = score, .limit = LimitBelow(score, next, type)});
    }
    if (rank >= rows) return rungs;
  }
}

}  // namespace

double EvidenceOfPrecision(int64_t rows, int64_t wrong, double precision) {
  // Each term bets that errors come at this share of the rate that the target allows.
  constexpr std::array kShares = {0.15, 0.45, 0.65, 0.8};
  double sum = 0;
  for (const double share : kShares) {
    const double if_right = std::log((1 - (1 - precision) * share) / precision);
    sum += std::exp(std::min(300.0, wrong * std::log(share) + (rows - wrong) * if_right));
  }
  return sum / kShares.size();
}

Ladder::Ladder(std::span<const double> scores, const Target& target)
    : precision_(target.precision) {
  const size_t asked = scores.size() - scores.size() / 10;
  std::vector<double> guide(scores.begin() + asked, scores.end());
  std::ranges::sort(guide, std::greater());
  const size_t least = std::min<size_t>(guide.size(), std::llround(2 / (1 - precision_)));
  rungs_ = RungsOfGuide(guide, least, target.type);

  // The climb starts at four heights, since any one of them may hold too many errors.
  const double mass =
      target.scores_are_raw ? guide.size() : std::accumulate(guide.begin(), guide.end(), 0.0);
  for (const auto& [rank, share] :
       {std::pair(mass / 2, 0.25), {mass / 4, 0.5}, {mass / 16, 0.125}, {0, 0.125}}) {
    const double score = guide[std::clamp(static_cast<size_t>(rank), least, guide.size()) - 1];
    std::ranges::lower_bound(rungs_, score, std::greater(), &Rung::score)->fresh_risk +=
        share * target.risk;
  }

  std::vector<double> limits;
  limits.reserve(rungs_.size());
  for (const Rung& rung : rungs_) limits.push_back(RoundTo(target.type, rung.limit));
  first_rung_.reserve(scores.size());
  for (const double score : scores) {
    const size_t first = std::ranges::lower_bound(limits, score, std::greater()) - limits.begin();
    first_rung_.push_back(static_cast<uint16_t>(first));
    if (first < rungs_.size()) ++rungs_[first].rows;
  }
  for (size_t rung = 1; rung < rungs_.size(); ++rung) rungs_[rung].rows += rungs_[rung - 1].rows;
  first_rung_.resize(asked);
  ForgetAll();
}

void Ladder::ForgetAll() {
  known_.assign(first_rung_.size(), Known::kOpen);
  peaks_.assign(rungs_.size(), 0);
  right_rows_ = 0;
}

void Ladder::Set(size_t place, Known known) {
  if (place >= known_.size()) return;
  const bool was_right = std::exchange(known_[place], known) == Known::kRight;
  const bool is_right = known == Known::kRight;
  right_rows_ += static_cast<int>(is_right) - static_cast<int>(was_right);
  if (was_right && !is_right) std::ranges::fill(peaks_, 0);
}

std::optional<Rung> Ladder::Certified() {
  std::vector<double> risks;
  const size_t certified = Climb(risks);
  return certified == 0 ? std::nullopt : std::optional(rungs_[certified - 1]);
}

std::vector<size_t> Ladder::Next(size_t count, std::span<const size_t> pending) {
  // Rows that are handed out are taken for right, until the end of this call.
  std::vector<double> risks;
  Climb(risks);
  const std::vector<double> true_peaks = peaks_;
  std::vector<size_t> batch;
  for (const size_t place : pending) {
    if (place >= known_.size() || known_[place] != Known::kOpen) continue;
    batch.push_back(place);
    Set(place, Known::kRight);
  }
  const size_t handed_out_before = batch.size();
  count = std::min(count, known_.size()) + handed_out_before;
  while (batch.size() < count) {
    std::optional<size_t> aim;
    double best = 0;
    for (size_t rung = Climb(risks); rung < rungs_.size(); ++rung) {
      const auto evidence = risks[rung] > 0 ? EvidenceBeforeFirstOpen(rung) : std::nullopt;
      // Of the rungs that have not fared badly, the lowest would accept the most.
      if (!evidence || std::min(*evidence, 0.3) < best) continue;
      best = std::min(*evidence, 0.3);
      aim = rung;
    }
    if (!aim) break;
    AddRowsThatWouldCertify(*aim, risks[*aim], count, batch);
  }
  for (const size_t place : batch) known_[place] = Known::kOpen;
  right_rows_ -= std::ssize(batch);
  peaks_ = true_peaks;
  return {batch.begin() + handed_out_before, batch.end()};
}

size_t Ladder::Climb(std::vector<double>& risks) {
  risks.clear();
  size_t certified = 0;
  double held = 0;
  for (size_t rung = 0; rung < rungs_.size(); ++rung) {
    held += rungs_[rung].fresh_risk;
    risks.push_back(held);
    if (held > 0 && peaks_[rung] * held < 1) peaks_[rung] = PeakOf(rung, held);
    // A certified rung has not spent its risk, and passes it on.
    if (peaks_[rung] * held >= 1) {
      certified = rung + 1;
    } else {
      held = 0;
    }
  }
  return certified;
}

// Stops once the evidence is enough for `risk`, or can no longer rise above 1.
double Ladder::PeakOf(size_t rung, double risk) const {
  const double most_wrong = right_rows_ * (1 - precision_) / precision_;
  double peak = 0;
  int64_t rows = 0;
  int64_t wrong = 0;
  for (size_t place = 0; place < known_.size(); ++place) {
    if (first_rung_[place] > rung) continue;
    if (known_[place] != Known::kRight) {
      if (wrong < rows * (1 - precision_)) {
        peak = std::max(peak, EvidenceOfPrecision(rows, wrong, precision_));
      }
      if (++wrong > most_wrong || peak * risk >= 1) return peak;
    }
    ++rows;
  }
  return std::max(peak, EvidenceOfPrecision(rows, wrong, precision_));
}

std::optional<double> Ladder::EvidenceBeforeFirstOpen(size_t rung) const {
  int64_t rows = 0;
  int64_t wrong = 0;
  for (size_t place = 0; place < known_.size(); ++place) {
    if (first_rung_[place] > rung) continue;
    if (known_[place] == Known::kOpen) return EvidenceOfPrecision(rows, wrong, precision_);
    ++rows;
    wrong += static_cast<int>(known_[place] == Known::kWrong);
  }
  return std::nullopt;
}

void Ladder::AddRowsThatWouldCertify(size_t rung, double risk, size_t count,
                                     std::vector<size_t>& batch) {
  const size_t before = batch.size();
  int64_t rows = 0;
  int64_t wrong = 0;
  for (size_t place = 0; place < known_.size() && batch.size() < count; ++place) {
    if (first_rung_[place] > rung) continue;
    ++rows;
    wrong += static_cast<int>(known_[place] == Known::kWrong);
    if (known_[place] == Known::kOpen) {
      batch.push_back(place);
      Set(place, Known::kRight);
    }
    if (batch.size() > before && EvidenceOfPrecision(rows, wrong, precision_) * risk >= 1) return;
  }
}

}  // namespace neural::metrics
