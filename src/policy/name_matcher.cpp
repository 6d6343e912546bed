#include "policy/name_matcher.h"

#include <fmt/format.h>

#include <optional>
#include <string_view>
#include <utility>

#include "core/missing.h"
#include "core/text.h"

namespace neural::policy {
namespace {

// The number in a name of at most 15 characters. Longer ones, such as two long ids, could round to
// the same double. Programs spell true and false in several ways, one of them 1 and 0.
std::optional<double> ExactNumberIn(std::string_view name) {
  constexpr size_t kExactDigits = 15;
  if (name.size() > kExactDigits) return std::nullopt;
  const std::string word = Lowercase(name);
  if (word == "true" || word == "false") return word == "true" ? 1 : 0;
  return WholeTextAsNumber(name);
}

std::vector<std::string> NamesOfRules(std::span<const Rule> rules) {
  std::vector<std::string> names;
  names.reserve(rules.size());
  for (const Rule& rule : rules) names.push_back(rule.name);
  return names;
}

}  // namespace

NameMatcher::NameMatcher(std::vector<std::string> names) : names_(std::move(names)) {
  for (size_t i = 0; i < names_.size(); ++i) {
    of_name_.emplace(Normalised(names_[i]), i);
    if (const auto number = ExactNumberIn(names_[i])) of_number_.emplace(*number, i);
  }
  if (of_number_.size() + of_name_.count(kBlankSlice) < of_name_.size()) of_number_.clear();
}

NameMatcher::NameMatcher(std::span<const Rule> rules) : NameMatcher(NamesOfRules(rules)) {}

int32_t NameMatcher::Find(const std::string& name) const {
  auto named = of_name_.find(name);
  if (named != of_name_.end()) return named->second;
  const std::string_view trimmed = Trimmed(name);
  named = of_name_.find(trimmed.empty() ? kBlankSlice : Normalised(trimmed));
  if (named != of_name_.end()) return named->second;
  const std::optional<double> number = ExactNumberIn(trimmed);
  const auto numbered = number ? of_number_.find(*number) : of_number_.end();
  return numbered == of_number_.end() ? -1 : numbered->second;
}

std::map<std::string, int32_t> NameMatcher::Spellings() const {
  std::vector<std::string> candidates = {"", "true", "True", "TRUE", "false", "False", "FALSE"};
  for (const std::string& name : names_) {
    candidates.push_back(name);
    const std::optional<double> number = ExactNumberIn(name);
    if (!number) continue;
    candidates.push_back(fmt::format("{}", *number));
    for (const int decimals : {0, 1, 2, 3}) {
      candidates.push_back(fmt::format("{:.{}f}", *number, decimals));
    }
  }
  std::map<std::string, int32_t> spellings;
  for (const std::string& candidate : candidates) {
    if (const int32_t index = Find(candidate); index >= 0) spellings[candidate] = index;
  }
  return spellings;
}

}  // namespace neural::policy
