#include "neural/report/gate.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "core/text.h"
#include "neural/core/error.h"
#include "report/gate/gated_figures.h"

namespace neural::report {
namespace {

constexpr size_t kFailuresNamed = 5;

// "0.15.lower" as the threshold, and what goes on the key.
std::pair<std::optional<double>, std::string_view> ThresholdAndEnding(std::string_view text) {
  for (const std::string_view ending :
       {".lower", ".upper", ".difference", ".p_value", ".gap", ".a", ".b"}) {
    if (text.ends_with(ending)) {
      return {WholeTextAsNumber(text.substr(0, text.size() - ending.size())), ending};
    }
  }
  return {WholeTextAsNumber(text), ""};
}

std::string FigureText(double value) {
  return std::isnan(value) ? "undefined" : fmt::to_string(value);
}

struct Requirement {
  const std::string& text;
  bool at_least;
  double limit;

  Gate::Verdict Judge(std::vector<FoundFigure> figures, bool of_several) const {
    bool by_bound = false;
    for (FoundFigure& figure : figures) {
      if (std::isnan(figure.bounds.lower)) continue;
      by_bound = true;
      figure.value = at_least ? figure.bounds.lower : figure.bounds.upper;
    }
    // The worst first, and among those that fail, the undefined ones last.
    std::ranges::stable_sort(figures, {}, [this](const FoundFigure& figure) {
      return std::tuple(Holds(figure), std::isnan(figure.value),
                        std::isnan(figure.value) ? 0 : (at_least ? figure.value : -figure.value));
    });
    const FoundFigure& worst = figures.front();
    const std::string verdict =
        fmt::format("{} {}", Printable(text), Holds(worst) ? "holds" : "FAILS");
    if (!of_several || (figures.size() == 1 && worst.owner.empty())) {
      return {Holds(worst),
              fmt::format("{}: {} is {}.", verdict, by_bound ? "its less favourable bound" : "it",
                          FigureText(worst.value))};
    }
    return {Holds(worst),
            verdict + OnSeveral(figures) + (by_bound ? ", by the less favourable bound." : ".")};
  }

  bool Holds(const FoundFigure& figure) const {
    return at_least ? figure.value >= limit : figure.value <= limit;
  }

  std::string OnSeveral(const std::vector<FoundFigure>& worst_first) const {
    const size_t failures =
        std::ranges::count_if(worst_first, [this](const auto& figure) { return !Holds(figure); });
    const std::string all = WithCommas(std::ssize(worst_first));
    std::string words =
        failures == 0
            ? fmt::format(" for all {}. The closest: ", all)
            : fmt::format(" for {} of {}: ", WithCommas(static_cast<int64_t>(failures)), all);
    for (size_t i = 0; i < std::clamp<size_t>(failures, 1, kFailuresNamed); ++i) {
      words += fmt::format("{}{} is {}", i == 0 ? "" : ", ", Quoted(worst_first[i].owner),
                           FigureText(worst_first[i].value));
    }
    if (failures <= kFailuresNamed) return words;
    return fmt::format("{} and {} more", words,
                       WithCommas(static_cast<int64_t>(failures - kFailuresNamed)));
  }
};

Error NoSuchFigure(const std::string& text, const std::string& key, bool at_threshold,
                   const FigureSearch& search, bool has_slices, std::string_view advice) {
  const std::string start = fmt::format("--require {}: ", Quoted(text));
  if (!has_slices && (search.Enters("slices") || search.Enters("gaps"))) {
    return Error(start + "the rows are not sliced.", "Name the column of the slices with --by.",
                 "by");
  }
  const std::string choices = search.Choices();
  return Error(fmt::format("{}there is no figure {}{}.", start, Quoted(key),
                           at_threshold ? " at a threshold" : ""),
               fmt::format("{}{}{}", choices, choices.empty() ? "" : "\n", advice));
}

}  // namespace

Gate::Gate(std::string_view text) : text_(text) {
  const auto refuse = [text](std::string_view cause) {
    return Error(fmt::format("--require {}: {}.", Quoted(text), cause),
                 "Write KEY[@THRESHOLD], then >= or <=, then a number, all in quotes: "
                 "'precision@0.9>=0.99'.",
                 "require");
  };
  const size_t equals = text.rfind('=');
  const char sign = equals == std::string_view::npos || equals == 0 ? '=' : text[equals - 1];
  if (sign != '>' && sign != '<') throw refuse("there is no >= or <=");
  at_least_ = sign == '>';
  const std::optional<double> limit = WholeTextAsNumber(Trimmed(text.substr(equals + 1)));
  if (!limit) throw refuse("the limit is not a number");
  limit_ = *limit;

  std::string_view key = text.substr(0, equals - 1);
  // A class's name may hold an @ of its own.
  const size_t at = key.rfind('@');
  std::string_view ending;
  if (at != std::string_view::npos) {
    std::tie(threshold_, ending) = ThresholdAndEnding(Trimmed(key.substr(at + 1)));
    if (!threshold_ && key.find('.') > at) throw refuse("the threshold is not a number");
    if (threshold_) key = key.substr(0, at);
  }
  key_ = Trimmed(key);
  if (key_.empty()) throw refuse("there is no key");
  if (threshold_) key_ += ending;
}

Gate::Verdict Gate::Check(const metrics::Evaluation& evaluation) const {
  FigureSearch search(key_);
  SearchFigures(evaluation, threshold_, search);
  if (search.found().empty()) {
    throw NoSuchFigure(
        text_, key_, threshold_.has_value(), search, !evaluation.slices.empty(),
        threshold_ ? "A threshold goes with precision, recall, f1, coverage and the four counts. "
                     "Leave it out for any other figure."
                   : "Name a number in the output of --json, such as ece or macro.f1. Precision, "
                     "recall, f1 and coverage take a threshold: precision@0.9.");
  }
  return Requirement{text_, at_least_, limit_}.Judge(search.found(), search.has_wildcard());
}

Gate::Verdict Gate::Check(const metrics::Comparison& comparison) const {
  FigureSearch search(key_);
  SearchFigures(comparison, threshold_, search);
  if (search.found().empty()) {
    throw NoSuchFigure(
        text_, key_, threshold_.has_value(), search, !comparison.slices.empty(),
        "Name a figure of the comparison, and then difference, or if it has a test "
        "lower, upper or p_value: average_precision.lower>=-0.01. Precision, recall "
        "and coverage of the whole or of a slice take a threshold: recall@0.15.lower.");
  }
  return Requirement{text_, at_least_, limit_}.Judge(search.found(), search.has_wildcard());
}

}  // namespace neural::report
