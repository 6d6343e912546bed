#include "core/owners.h"

#include <algorithm>
#include <array>
#include <string>

#include "core/text.h"

namespace neural {

bool NamesAnOwner(std::string_view column) {
  constexpr auto kOwners = std::to_array<std::string_view>(
      {"account", "article", "author", "client", "conversation", "cust", "customer", "doc",
       "document", "household", "member", "participant", "patient", "person", "session", "speaker",
       "thread", "user"});
  // "subject" alone is as often that of a letter, and "group" that of an age.
  constexpr auto kOnlyWithId = std::to_array<std::string_view>({"group", "subject"});
  constexpr auto kEndings = std::to_array<std::string_view>(
      {"id", "uuid", "key", "no", "nr", "nbr", "num", "number", "code", "ref", "name", "hash"});
  std::string name = Lowercase(column.substr(column.rfind('.') + 1));
  std::erase_if(name, [](char letter) { return letter == '_' || letter == '-' || letter == ' '; });
  const auto is_named = [&](std::string_view owner) {
    return name.starts_with(owner) &&
           (name == owner || std::ranges::count(kEndings, name.substr(owner.size())) > 0);
  };
  return std::ranges::any_of(kOwners, is_named) ||
         std::ranges::any_of(kOnlyWithId, [&](std::string_view owner) {
           return name == std::string(owner) + "id";
         });
}

}  // namespace neural
