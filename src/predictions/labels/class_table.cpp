#include "predictions/labels/class_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/text.h"
#include "core/whole_number.h"
#include "neural/core/error.h"
#include "neural/core/labels.h"
#include "read/bytes/input_limits.h"

namespace neural::io {

ClassTable::ClassTable(std::span<const std::string> names) {
  for (const std::string& name : names) Add(name);
}

int32_t ClassTable::Add(std::string_view label) {
  const int32_t index = keys_.Intern(LabelKey(label));
  if (keys_.size() > names_.size()) {
    names_.emplace_back(label);
    loose_.Add(label, index);
  }
  return index;
}

int32_t ClassTable::Find(std::string_view label) const { return keys_.Find(LabelKey(label)); }

int32_t ClassTable::FindLoosely(std::string_view label) const {
  const int32_t exact = Find(label);
  return exact >= 0 ? exact : loose_.Find(label);
}

bool IsMissingLabel(std::string_view label, bool words_are_classes) {
  if (label == kSkippedLabel) return true;
  if (!words_are_classes) return IsMissing(label);
  return label.empty() || label == "nan" || label == "NaN" || label == "<NA>" ||
         (label.starts_with('#') && IsMissing(label));
}

int32_t LabelAsIndex(std::string_view label, size_t count) {
  const size_t index = WholeTextAsInteger<size_t>(label).value_or(count);
  return index < count ? static_cast<int32_t>(index) : -1;
}

bool IsWord(std::string_view label) {
  return !IsMissing(label) && !ParseBoolean(label) && !ParseNumber(label);
}

std::vector<std::string> AsClassNames(std::span<const std::string> listed) {
  const bool among_words = std::ranges::any_of(listed, IsWord);
  std::vector<std::string> names;
  for (const std::string& name : listed)
    names.push_back(Normalised(among_words ? name : CanonicalLabel(name)));
  return names;
}

bool IsIgnoredLabel(std::string_view label, std::span<const std::string> ignored) {
  return std::ranges::any_of(ignored, [label](const std::string& other) {
    return LabelKey(CanonicalLabel(label)) == LabelKey(CanonicalLabel(other));
  });
}

bool AreAllWords(std::span<const std::string> names) {
  return !names.empty() && std::ranges::none_of(names, [](const std::string& name) {
    return ParseNumber(name).has_value();
  });
}

bool AreAllDigits(std::span<const std::string> names) {
  return std::ranges::all_of(
      names, [](const std::string& name) { return std::ranges::all_of(name, IsDigit); });
}

std::string OppositeOf(std::string_view boolean) {
  static constexpr std::array<std::string_view, 14> kPairs = {
      "0",    "1",  "false", "true",  "no",   "yes", "False",
      "True", "No", "Yes",   "FALSE", "TRUE", "NO",  "YES"};
  const auto* found = std::ranges::find(kPairs, boolean);
  if (found == kPairs.end()) found = std::ranges::find(kPairs, Lowercase(boolean));
  return std::string(kPairs.at((found - kPairs.begin()) ^ 1));
}

std::string_view WithoutLabelPrefix(std::string_view prediction) {
  constexpr std::string_view kPrefix = "LABEL_";
  const bool has_prefix = prediction.starts_with(kPrefix) && IsDigit(prediction.back());
  return has_prefix ? prediction.substr(kPrefix.size()) : prediction;
}

void FailTooManyClasses(std::string_view place) {
  throw Error(fmt::format("{}: over {} different classes or groups, which is the limit.", place,
                          WithCommas(kMostClasses)),
              "If this is the wrong column, name the right one with --label, --prediction or --by.",
              "label");
}

}  // namespace neural::io
