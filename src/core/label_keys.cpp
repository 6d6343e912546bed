#include "core/label_keys.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"

namespace neural::io {
namespace {

// "1" for 1.0, +1 and 1e0. A whole number keeps its digits, which may be too many for a double.
std::string WithPlainNumber(std::string_view label) {
  const bool is_whole = AllDigits(label.substr(label.starts_with('-') ? 1 : 0));
  const auto number = WholeTextAsNumber(label.substr(label.starts_with('+') ? 1 : 0));
  return number && !is_whole ? CanonicalLabel(*number) : std::string(label);
}

std::string LooseKey(std::string_view label) {
  label = Trimmed(label);
  if (const std::optional<bool> boolean = ParseBoolean(label)) return *boolean ? "1" : "0";
  if (AllDigits(label)) {
    return std::string(label.substr(std::min(label.find_first_not_of('0'), label.size() - 1)));
  }
  std::string key = Lowercase(Normalised(label));
  // R and SQL turn "Iris-setosa" into Iris.setosa and iris_setosa. A leading minus is a sign.
  for (size_t i = 1; i < key.size(); ++i) {
    if (key[i] == ' ' || key[i] == '-' || key[i] == '.') key[i] = '_';
  }
  return key;
}

}  // namespace

bool AllDigits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::optional<bool> ParseBoolean(std::string_view text) {
  if (text.size() > 5) return std::nullopt;
  const std::string word = Lowercase(text);
  if (word == "1" || word == "true" || word == "yes") return true;
  if (word == "0" || word == "false" || word == "no") return false;
  return std::nullopt;
}

std::string CanonicalLabel(double number) {
  if (number == std::trunc(number) && std::abs(number) < 0x1p63) {
    return std::to_string(static_cast<int64_t>(number));
  }
  return fmt::format("{}", number);
}

std::string LabelKey(std::string_view label) {
  return ParseBoolean(label) ? Lowercase(label) : Normalised(label);
}

void LooseLabels::Add(std::string_view name, int32_t index) {
  const auto [entry, is_new] = indices_.try_emplace(LooseKey(name), index);
  if (!is_new) entry->second = -1;
}

int32_t LooseLabels::Find(std::string_view label) const {
  const auto found = indices_.find(LooseKey(WithPlainNumber(label)));
  return found == indices_.end() ? -1 : found->second;
}

int32_t FindClassLoosely(std::span<const std::string> classes, std::string_view label) {
  const std::string key = LabelKey(label);
  LooseLabels loose;
  for (int32_t index = 0; index < std::ssize(classes); ++index) {
    if (LabelKey(classes[index]) == key) return index;
    loose.Add(WithPlainNumber(classes[index]), index);
  }
  return loose.Find(label);
}

}  // namespace neural::io
