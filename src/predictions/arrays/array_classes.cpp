#include "predictions/arrays/array_classes.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "core/text.h"
#include "neural/core/error.h"
#include "predictions/guess/score_order.h"
#include "predictions/labels/usual_positive.h"

namespace neural::io {
namespace {

std::vector<std::string> TwoClassesOfArrays(const std::vector<std::string>& labels,
                                            const std::optional<std::string>& positive) {
  if (labels.size() > 2) {
    throw Error(
        fmt::format("There is one score a row, but the labels are {}.", ListOfNames(labels)),
        "Give a score for each class, or labels that are true for one class alone. Predicted "
        "classes go in --prediction, and a label that marks rows to leave out in --ignore-label.",
        "ignore-label");
  }
  ClassTable classes(labels);
  const std::optional<std::string> scored = positive ? positive : UsualPositive(labels);
  if (classes.size() < 2 && scored && classes.FindLoosely(*scored) < 0) classes.Add(*scored);
  std::vector<std::string> names = classes.names();
  if (names.size() == 1 && names.front() == "-1") names.emplace_back("1");
  if (names.size() == 1 && ParseBoolean(names.front())) names.push_back(OppositeOf(names.front()));
  if (names.size() < 2) {
    throw Error(fmt::format("Only the class {} occurs.", ListOfNames(names)),
                "Name both with --classes.", "classes");
  }
  std::ranges::sort(names, NaturalLess);
  return names;
}

int32_t ScoredClassOfArrays(const std::vector<std::string>& classes,
                            const std::optional<std::string>& positive) {
  if (classes.size() != 2) {
    throw Error(fmt::format("One score a row takes two classes, not {}.", classes.size()));
  }
  const int32_t index = ClassTable(classes).FindLoosely(positive.value_or("1"));
  if (index >= 0) return index;
  throw Error("It is not clear whose score this is.",
              fmt::format("Give --positive one of {}.", ListOfNames(classes)), "positive");
}

}  // namespace

std::vector<std::string> ClassesOfArrays(std::vector<std::string> labels, bool labels_are_text,
                                         size_t scores, const InputOptions& options) {
  // The positive class keeps the name that it was given.
  for (std::string& label : labels) {
    const bool is_numbered = options.positive == "0" || options.positive == "1";
    if (is_numbered && (label == "false" || label == "true")) label = label == "true" ? "1" : "0";
  }
  if (scores == 1) return TwoClassesOfArrays(labels, options.positive);
  std::vector<std::string> order = OrderOfScores({.source = kArraysName,
                                                  .scores = scores,
                                                  .labels = std::move(labels),
                                                  .open_set = options.open_set})
                                       .value;
  const bool are_counted = order.back() == std::to_string(scores - 1) && order.front() == "0";
  if (!labels_are_text || are_counted || std::ranges::is_sorted(order)) return order;
  throw Error(fmt::format("The scores may be in the order {}, or sorted by letters as scikit-learn "
                          "sorts them.",
                          ListOfNames(order, 5)),
              "Give --classes, in the order of the columns.", "classes");
}

LabelRules RulesForArrays(std::vector<std::string> classes, size_t scores,
                          const InputOptions& options) {
  if (scores > 1 && scores != classes.size()) {
    throw Error(fmt::format("There are {} classes but {} scores a row.", classes.size(), scores));
  }
  if (ClassTable(classes).size() < classes.size()) {
    throw Error("A class is listed twice, perhaps in two spellings.",
                "Name each class once in --classes.", "classes");
  }
  const int32_t scored = scores == 1 ? ScoredClassOfArrays(classes, options.positive) : 1;
  const bool may_be_indices = AreAllWords(classes);
  LabelRules rules = KnownClasses(std::move(classes), may_be_indices);
  rules.scored_class = scored;
  rules.words_are_classes = true;
  if (options.open_set && scores > 1) rules.others = OtherLabels::kAdded;
  return rules;
}

}  // namespace neural::io
