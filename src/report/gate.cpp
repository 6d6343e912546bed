#include "neural/report/gate.h"

#include <fmt/format.h>

#include <cmath>

#include "core/text.h"
#include "neural/core/error.h"
#include "report/json.h"

namespace neural::report {
namespace {

// What follows "name." in `path`, or "" if `path` is the name.
std::optional<std::string_view> PathAfter(std::string_view name, std::string_view path) {
  if (path == name) return "";
  if (path.starts_with(name) && path[name.size()] == '.') return path.substr(name.size() + 1);
  return std::nullopt;
}

// An entry of a class or a slice goes by that name alone: its position could be another's name.
std::string NameInPath(const Json& parent, const std::string& key, const Json& child) {
  for (const char* naming : {"class", "slice"}) {
    if (parent.is_array() && child.contains(naming)) return child[naming].get<std::string>();
  }
  return key;
}

const Json* FindFigure(const Json& node, std::string_view path) {
  if (path.empty() || node.is_null()) return &node;
  if (node.is_primitive()) return nullptr;
  for (const auto& item : node.items()) {
    const auto rest = PathAfter(NameInPath(node, item.key(), item.value()), path);
    if (const Json* found = rest ? FindFigure(item.value(), *rest) : nullptr) return found;
  }
  return nullptr;
}

}  // namespace

Gate::Gate(std::string_view text) : text_(text) {
  const auto refuse = [text](std::string_view cause) {
    return Error(fmt::format("--require {}: {}.", Quoted(text), cause),
                 "Write KEY[@THRESHOLD], then >= or <=, then a number, all in quotes: "
                 "'precision@0.9>=0.99'.");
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
  if (at != std::string_view::npos) {
    threshold_ = WholeTextAsNumber(Trimmed(key.substr(at + 1)));
    if (!threshold_ && key.find('.') > at) throw refuse("the threshold is not a number");
    if (threshold_) key = key.substr(0, at);
  }
  key_ = Trimmed(key);
  if (key_.empty()) throw refuse("there is no key");
}

Gate::Verdict Gate::Check(const metrics::Evaluation& evaluation) const {
  Json figures = EvaluationJson(evaluation);
  if (threshold_) {
    figures = evaluation.has_scores()
                  ? ThresholdJson(evaluation.At(*threshold_), evaluation.weighted_rows)
                  : Json();
  }
  const Json* figure = FindFigure(figures, key_);
  if (figure == nullptr || !(figure->is_number() || figure->is_null())) {
    throw Error(fmt::format("--require {}: there is no figure {}{}.", Quoted(text_), Quoted(key_),
                            threshold_ ? " at a threshold" : ""),
                "Name a number in the output of --json, such as ece or macro.f1. Precision, "
                "recall, f1 and coverage take a threshold: precision@0.9.");
  }
  const Json* bounds = FindFigure(figures, key_ + "_bounds");
  const bool by_bound = bounds != nullptr && bounds->is_array();
  if (by_bound) figure = &bounds->at(at_least_ ? 0 : 1);
  const double value = figure->is_null() ? metrics::kUndefined : figure->get<double>();
  const bool holds = at_least_ ? value >= limit_ : value <= limit_;
  return {holds, fmt::format("{} {}: {} is {}.", Printable(text_), holds ? "holds" : "FAILS",
                             by_bound ? "its less favourable bound" : "it",
                             std::isnan(value) ? "undefined" : fmt::to_string(value))};
}

}  // namespace neural::report
