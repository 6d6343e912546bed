#include "core/boolean_aliases.h"

#include <algorithm>
#include <array>

namespace neural {

Aliases BooleanAliases(std::span<const std::string> categories) {
  using Spellings = std::array<std::string_view, 3>;
  constexpr std::array<Spellings, 4> kWords = {{{"true", "True", "TRUE"},
                                                {"false", "False", "FALSE"},
                                                {"yes", "Yes", "YES"},
                                                {"no", "No", "NO"}}};
  Aliases aliases;
  for (const Spellings& word : kWords) {
    const auto known = std::ranges::find_first_of(categories, word);
    if (known == categories.end()) continue;
    for (const std::string_view spelling : word) {
      if (std::ranges::find(categories, spelling) != categories.end()) continue;
      aliases.emplace(spelling, known - categories.begin());
    }
  }
  return aliases;
}

}  // namespace neural
