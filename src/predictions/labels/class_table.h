#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/label_keys.h"
#include "read/table/cell.h"
#include "read/table/dictionary.h"

namespace neural::io {

// Class names in order, found by label.
class ClassTable {
 public:
  ClassTable() = default;
  explicit ClassTable(std::span<const std::string> names);

  const std::vector<std::string>& names() const { return names_; }
  size_t size() const { return names_.size(); }

  // Both return the class's index. Find returns -1 if there is none.
  int32_t Add(std::string_view label);
  int32_t Find(std::string_view label) const;

  // Failing Find, what LooseLabels finds.
  int32_t FindLoosely(std::string_view label) const;

 private:
  std::vector<std::string> names_;
  Dictionary keys_;
  LooseLabels loose_;
};

// Whether a label stands for none. NA, None and their like are classes if `words_are_classes`.
bool IsMissingLabel(std::string_view label, bool words_are_classes);

// The index that a label such as "3" spells, if it is below `count`; else -1.
int32_t LabelAsIndex(std::string_view label, size_t count);

// Whether a label is no number, no boolean and no spelling of a missing value.
bool IsWord(std::string_view label);

// Classes as a flag or a file lists them, named as their labels will be.
std::vector<std::string> AsClassNames(std::span<const std::string> listed);

// Whether a label is one of those of --ignore-label.
bool IsIgnoredLabel(std::string_view label, std::span<const std::string> ignored);

// Whether there are names and none is a number, so that a number can only be an index among them.
bool AreAllWords(std::span<const std::string> names);

bool AreAllDigits(std::span<const std::string> names);

// "False" for "True", "yes" for "no" and "0" for "1".
std::string OppositeOf(std::string_view boolean);

// "3" for "LABEL_3", which is how Hugging Face models call a class that has only a number.
std::string_view WithoutLabelPrefix(std::string_view prediction);

[[noreturn]] void FailTooManyClasses(std::string_view place);

}  // namespace neural::io
