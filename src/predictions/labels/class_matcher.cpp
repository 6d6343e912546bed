#include "predictions/labels/class_matcher.h"

#include <algorithm>
#include <utility>

#include "neural/core/labels.h"

namespace neural::io {

LabelRules KnownClasses(std::vector<std::string> classes, bool may_be_indices) {
  return {.classes = std::move(classes),
          .are_ordered = true,
          .others = OtherLabels::kRefused,
          .match_loosely = true,
          .may_be_indices = may_be_indices};
}

NamedClasses NameClasses(std::span<const std::string> spelled,
                         std::span<const std::string> canonical) {
  NamedClasses named{.has_words = std::ranges::any_of(spelled, IsWord)};
  // Where all other labels are numbers or booleans, NA and None are no classes.
  const bool words_are_classes = named.has_words || std::ranges::all_of(spelled, IsMissing);
  named.of_spelling.reserve(spelled.size());
  for (size_t i = 0; i < spelled.size(); ++i) {
    const std::string& name = named.has_words ? spelled[i] : canonical[i];
    named.has_merged_spellings |= name != spelled[i];
    named.of_spelling.push_back(IsMissingLabel(name, words_are_classes) ? -1
                                                                        : named.classes.Add(name));
  }
  return named;
}

int32_t ClassMatcher::Find(std::string_view label) const {
  int32_t index = classes_.Find(label);
  if (index < 0 && rules_.match_loosely) {
    // A class that the rows added, such as an open set's, is matched exactly.
    index = classes_.FindLoosely(label);
    if (std::cmp_greater_equal(index, rules_.classes.size())) index = -1;
  }
  if (index >= 0) return index;
  const bool all_are_known = rules_.others == OtherLabels::kRefused;
  if (IsMissingLabel(label, rules_.words_are_classes && !all_are_known)) return kMissing;
  if (rules_.others == OtherLabels::kFirstClass) {
    return rules_.index_of_scored_class >= 0 &&
                   label == std::to_string(rules_.index_of_scored_class)
               ? 1
               : 0;
  }
  if (rules_.may_be_indices) index = LabelAsIndex(CanonicalLabel(label), rules_.classes.size());
  return index >= 0 ? index : kUnknown;
}

int32_t ClassMatcher::FindOrAdd(std::string_view label) {
  const int32_t index = Find(label);
  return index == kUnknown && rules_.others == OtherLabels::kAdded ? classes_.Add(label) : index;
}

int32_t ClassMatcher::ClassOfOther(Layout layout, const std::optional<std::string>& positive) {
  if (layout == Layout::kCorrectness) return 0;
  if (layout != Layout::kOneScore) return Add(kOtherLabel);
  // One score serves just two classes, so the row goes with the one that is not looked for.
  const int32_t looked_for = positive ? Find(*positive) : -1;
  return 1 - (looked_for < 0 ? rules_.scored_class : looked_for);
}

bool NoneIsAClass(std::span<const std::string> labels, LabelRules rules) {
  const ClassMatcher classes(std::move(rules));
  return std::ranges::all_of(labels,
                             [&](const std::string& label) { return classes.Find(label) < 0; });
}

}  // namespace neural::io
