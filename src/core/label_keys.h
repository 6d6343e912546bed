#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

// When two spellings stand for one class.
namespace neural::io {

// Whether it has digits, and nothing else.
bool AllDigits(std::string_view text);

// 1, true and yes, or 0, false and no, in any letter case.
std::optional<bool> ParseBoolean(std::string_view text);

// The name of the class that a number stands for: "1" for 1.0.
std::string CanonicalLabel(double number);

// Two labels are one class when their keys are equal. Letter case matters, except in true, false,
// yes and no; Unicode's normal forms do not.
std::string LabelKey(std::string_view label);

// Finds the class that a label means, though they differ as a column's name may differ from its
// class: in letter case, punctuation or leading zeros, or as true differs from 1, 1.0 and yes.
class LooseLabels {
 public:
  void Add(std::string_view name, int32_t index);
  int32_t Find(std::string_view label) const;  // -1 where none fits, or several do.

 private:
  std::unordered_map<std::string, int32_t> indices_;
};

// The index of the class with the label's key or, failing that, what LooseLabels finds.
int32_t FindClassLoosely(std::span<const std::string> classes, std::string_view label);

}  // namespace neural::io
