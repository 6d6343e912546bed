#include "options/option_list.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "core/text.h"
#include "neural/core/error.h"

namespace neural::options {
namespace {

bool NamesAPath(const std::string& value_name) {
  return std::ranges::any_of(Words{"FILE", "FOLDER", "MODEL", "POLICY"},
                             [&](const std::string& word) { return value_name.starts_with(word); });
}

void CheckChoice(const Option& option, const Words& words) {
  if (option.choices.empty() || std::ranges::count(option.choices, words.front()) > 0) return;
  throw Error(fmt::format("--{} must be one of {}, not {}.", option.name,
                          ListOfNames(option.choices), Quoted(words.front())),
              {}, option.name);
}

}  // namespace

Option& Option::Keyword(std::string other) {
  keyword = std::move(other);
  return *this;
}

Option& Option::Repeated() {
  count = Count::kRepeated;
  return *this;
}

Option& Option::OneOf(Words allowed) {
  choices = std::move(allowed);
  return *this;
}

Option& Option::Needs(std::string flag) {
  needs.push_back(std::move(flag));
  return *this;
}

Option& Option::Excludes(Words flags) {
  excludes = std::move(flags);
  return *this;
}

Option& OptionList::Switch(const std::string& name, bool& field, const std::string& help) {
  return Push({name, "", help, Kind::kSwitch, Count::kOne,
               [&field](const Words& words) { field = words.front() == "true"; }});
}

Option& OptionList::Switch(const std::string& name, std::optional<bool>& field,
                           const std::string& help) {
  Option& option = Push({name, "", help, Kind::kSwitch, Count::kOne,
                         [&field](const Words& words) { field = words.front() == "true"; }});
  option.has_opposite = true;
  return option;
}

Option& OptionList::Switch(const std::string& name, std::function<void()> when_on,
                           const std::string& help) {
  const auto set = [when_on = std::move(when_on)](const Words& words) {
    if (words.front() == "true") when_on();
  };
  return Push({name, "", help, Kind::kSwitch, Count::kOne, set});
}

void OptionList::Set(const std::map<std::string, Words>& given) const {
  for (const Option& option : options_) {
    const auto found = given.find(option.name);
    if (found == given.end()) continue;
    if (option.count == Count::kOne && found->second.size() != 1) {
      throw Error(fmt::format("--{} takes one value.", option.name), {}, option.name);
    }
    CheckChoice(option, found->second);
    option.set(found->second);
  }
  for (const auto& finish : finishers_) finish();
}

Option& OptionList::Push(Option option) {
  option.keyword = option.name;
  std::ranges::replace(option.keyword, '-', '_');
  option.group = group_;
  if (NamesAPath(option.value_name)) option.kind = Kind::kPath;
  return options_.emplace_back(std::move(option));
}

double OptionList::NumberFrom(const std::string& name, const std::string& word) {
  // Infinity is a threshold like any other, and whoever uses the number says why NaN is none.
  char* end = nullptr;
  const double special = std::strtod(word.c_str(), &end);
  if (!word.empty() && *end == '\0' && !std::isfinite(special)) return special;
  if (const std::optional<double> number = WholeTextAsNumber(Trimmed(word))) return *number;
  throw Error(fmt::format("--{} takes a number, such as 0.95, not {}.", name, Quoted(word)), {},
              name);
}

void OptionList::RefuseAsWholeNumber(const std::string& name, const std::string& word) {
  throw Error(fmt::format("--{} takes a whole number of 0 or more, not {}.", name, Quoted(word)),
              {}, name);
}

}  // namespace neural::options
