#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "neural/core/predictions.h"
#include "predictions/labels/class_table.h"

namespace neural::io {

// What becomes of a label that is none of the classes.
enum class OtherLabels {
  kRefused,
  kAdded,
  kFirstClass,  // They are all "not X".
};

// How the labels and the predictions of one input stand for classes.
struct LabelRules {
  std::vector<std::string> classes;  // Those known beforehand.
  bool are_ordered = false;
  int32_t scored_class = 1;  // Of two, the one that a lone score belongs to.
  OtherLabels others = OtherLabels::kAdded;
  bool match_loosely = false;          // See ClassTable::FindLoosely.
  bool may_be_indices = false;         // A label such as 2 may be the position of its class.
  int32_t index_of_scored_class = -1;  // Where such labels meet OtherLabels::kFirstClass.
  bool words_are_classes = false;      // See IsMissingLabel.
  bool numbered_predictions = false;   // See WithoutLabelPrefix.
  // See LabelAt.
  bool labels_among_words = false;
  bool predictions_among_words = false;
};

// For classes that are known beforehand, as a model's or a policy's are.
LabelRules KnownClasses(std::vector<std::string> classes, bool may_be_indices = false);

// The classes that some labels stand for, where none are known beforehand.
struct NamedClasses {
  ClassTable classes;                // In order of first sight.
  std::vector<int32_t> of_spelling;  // -1 for one that means a missing label.
  bool has_words = false;            // Some class is neither a number nor a boolean.
  // Some number is spelled otherwise than its class is named, as 1.0 is among numbers.
  bool has_merged_spellings = false;
};
// `spelled` are the distinct labels, and `canonical` what Column::Label gives for each.
NamedClasses NameClasses(std::span<const std::string> spelled,
                         std::span<const std::string> canonical);

// The one way from a label to a class. It applies LabelRules, and holds the classes that rows add.
class ClassMatcher {
 public:
  static constexpr int32_t kMissing = -1;
  static constexpr int32_t kUnknown = -2;

  explicit ClassMatcher(LabelRules rules) : rules_(std::move(rules)), classes_(rules_.classes) {}

  const LabelRules& rules() const { return rules_; }
  const std::vector<std::string>& classes() const { return classes_.names(); }

  // The index of the label's class, or one of the two codes.
  int32_t Find(std::string_view label) const;
  // The same, but it adds a class where the rules allow one.
  int32_t FindOrAdd(std::string_view label);

  // The same, whatever the rules.
  int32_t Add(std::string_view name) { return classes_.Add(name); }

  // The class of a row whose label is kOtherLabel, which no right answer names.
  int32_t ClassOfOther(Layout layout, const std::optional<std::string>& positive);

  // A prediction as a label would be spelled.
  std::string_view AsLabel(std::string_view prediction) const {
    return rules_.numbered_predictions ? WithoutLabelPrefix(prediction) : prediction;
  }

 private:
  LabelRules rules_;
  ClassTable classes_;
};

bool NoneIsAClass(std::span<const std::string> labels, LabelRules rules);

}  // namespace neural::io
