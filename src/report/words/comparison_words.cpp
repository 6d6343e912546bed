#include "report/words/comparison_words.h"

#include <fmt/format.h>

#include <array>

#include "core/text.h"
#include "report/words/threshold_words.h"

namespace neural::report {

const char* BetterName(metrics::Better better) {
  constexpr std::array kNames = {"untested", "unclear", "A", "B", "mixed"};
  return kNames.at(static_cast<size_t>(better));
}

std::string VerdictSentence(const metrics::ComparisonVerdict& verdict, const std::string& a,
                            const std::string& b) {
  using enum metrics::Better;
  if (verdict.better == kUntested) return "No verdict: these rows allow no paired test.";
  if (verdict.better == kMixed) return "Mixed: each is better at something.";
  if (verdict.better == kUnclear) {
    return fmt::format(
        "No clear difference between {} and {}. That does not show them to be equal.", a, b);
  }
  const bool a_wins = verdict.better == kA;
  const int64_t losses = a_wins ? verdict.slices.b : verdict.slices.a;
  return fmt::format("{} is better overall than {}{}.", a_wins ? a : b, a_wins ? b : a,
                     losses == 0 ? ""
                                 : fmt::format(", but worse on {} of {} slices", WithCommas(losses),
                                               WithCommas(verdict.slices.tested)));
}

std::string GroupsSentence(const metrics::Comparison& comparison) {
  std::string text;
  for (const metrics::RowKey& key : comparison.keys) {
    text +=
        fmt::format("The rows are in {} groups by {}. ", WithCommas(key.groups), KeyPhrase(key));
  }
  if (text.empty()) return text;
  return text + "A difference must show among the rows, and also with each group as one draw.";
}

}  // namespace neural::report
