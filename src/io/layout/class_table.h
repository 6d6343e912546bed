#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "io/layout/chunk.h"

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

  // Failing Find, the only class that differs just as a column's name may differ from the class it
  // stands for: in letter case, punctuation or leading zeros, or as true differs from 1 and yes.
  int32_t FindLoosely(std::string_view label) const;

 private:
  std::vector<std::string> names_;
  Dictionary keys_;
  std::unordered_map<std::string, int32_t> loose_;  // -1 where two classes share the key.
};

// Maps the cells of one column to indices, asking `resolve` once for each distinct label.
class LabelCache {
 public:
  explicit LabelCache(const Column& column)
      : column_(column), of_word_(column.words().size(), kUnasked) {}

  // resolve(label) gets Column::Label, and returns any int32_t but the lowest.
  template <typename Resolve>
  int32_t& At(size_t row, const Resolve& resolve) {
    int32_t& slot = Slot(row);
    if (slot == kUnasked) slot = resolve(column_.Label(row));
    return slot;
  }

 private:
  static constexpr int32_t kUnasked = INT32_MIN;
  static constexpr double kSmallLabels = 4096;

  int32_t& Slot(size_t row) {
    if (column_.Code(row) >= 0) return of_word_[column_.Code(row)];
    const double number = column_.numbers()[row];
    if (number >= 0 && number < kSmallLabels) {
      const auto small = static_cast<size_t>(number);
      if (small >= of_small_.size()) of_small_.resize(small + 1, kUnasked);
      if (static_cast<double>(small) == number) return of_small_[small];
    }
    return std::isnan(number) ? of_nothing_
                              : of_number_.try_emplace(number, kUnasked).first->second;
  }

  const Column& column_;
  std::vector<int32_t> of_word_;
  std::vector<int32_t> of_small_;
  std::unordered_map<double, int32_t> of_number_;
  int32_t of_nothing_ = kUnasked;
};

// Whether a label stands for none. NA, None and their like are classes if `words_are_classes`.
bool IsMissingLabel(std::string_view label, bool words_are_classes);

// The index that a label such as "3" spells, if it is below `count`; else -1.
int32_t LabelAsIndex(std::string_view label, size_t count);

// Whether there are names and none is a number, so that a number can only be an index among them.
bool AreAllWords(std::span<const std::string> names);

// "False" for "True", "yes" for "no" and "0" for "1".
std::string OppositeOf(std::string_view boolean);

// "3" for "LABEL_3", which is how Hugging Face models call a class that has only a number.
std::string_view WithoutLabelPrefix(std::string_view prediction);

[[noreturn]] void FailTooManyClasses(std::string_view place);

}  // namespace neural::io
