#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "predictions/labels/class_table.h"
#include "read/table/column_names.h"

namespace neural::io {

// Names made of a class between a common prefix and suffix, such as p_cat and p_dog.
struct NamePattern {
  struct Member {
    size_t position = 0;  // Among the names.
    std::string class_name;
    bool is_label = false;  // If not, it is only a sibling of those that are.
  };

  std::string prefix;  // Both in lower case.
  std::string suffix;
  NameHints hints;  // Of those two.
  std::vector<Member> members;
  size_t labels = 0;  // How many members are labels.

  bool is_bare() const { return prefix.empty() && suffix.empty(); }
  // Whether the prefix or suffix says that these are scores, as p_ does and x or top do not.
  bool speaks_of_scores() const;
  std::vector<std::string> ClassNames() const;
};

// The few likeliest patterns under which some names hold one of `labels`, the best first.
std::vector<NamePattern> FindNamePatterns(std::span<const std::string> names,
                                          const ClassTable& labels);

// What stands between the prefix and suffix, which are in lower case, if `name` has them.
std::optional<std::string_view> Between(std::string_view name, std::string_view prefix,
                                        std::string_view suffix);

// The words that all names begin and end with, in lower case.
std::pair<std::string, std::string> CommonAffixes(std::span<const std::string> names);

// The names less the words that all begin and end with.
std::vector<std::string> WithoutCommonAffixes(std::vector<std::string> names);

}  // namespace neural::io
