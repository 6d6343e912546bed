#include "predictions/labels/lookalikes.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/text.h"
#include "read/table/cell.h"

namespace neural::io {
namespace {

// What is left of a name without its letter case, letter width, doubled spaces, and stray marks at
// its ends. An accented Latin letter becomes "*", whether it is one character or a letter and an
// accent.
std::string Silhouette(std::string_view name) {
  std::string shape;
  for (size_t at = 0; at < name.size();) {
    const auto byte = [&](size_t ahead) {
      return at + ahead < name.size() ? static_cast<unsigned char>(name[at + ahead]) : 0;
    };
    if (byte(0) == 0xEF && (byte(1) == 0xBC || byte(1) == 0xBD)) {  // U+FF00 on is wide ASCII.
      shape += static_cast<char>(' ' + (byte(1) - 0xBC) * 64 + (byte(2) & 63));
      at += 3;
    } else if (byte(0) == 0xC2 && byte(1) == 0xA0) {  // A no-break space.
      shape += ' ';
      at += 2;
    } else if (byte(0) >= 0xC3 && byte(0) <= 0xC5) {  // U+00C0 to U+017F.
      shape += '*';
      at += 2;
    } else if (byte(0) == 0xCC && !shape.empty()) {  // U+0300 on are accents.
      shape.back() = '*';
      at += 2;
    } else {
      shape += name[at++];
    }
  }
  const auto both_spaces = [](char left, char right) { return left == ' ' && right == ' '; };
  shape.erase(std::ranges::unique(shape, both_spaces).begin(), shape.end());
  shape.erase(shape.find_last_not_of(std::string_view(". \t\r\n\0", 6)) + 1);
  return Lowercase(Trimmed(shape));
}

}  // namespace

std::optional<std::string> LookalikeWarning(std::span<const std::string> names,
                                            std::string_view what) {
  std::unordered_map<std::string, std::string_view> seen;
  std::string pair;
  std::vector<std::string> others;
  for (const std::string& name : names) {
    const auto [first, is_new] = seen.try_emplace(Silhouette(name), name);
    if (is_new) continue;
    if (pair.empty()) {
      pair = Quoted(first->second) + " and " + Quoted(name);
    } else {
      others.push_back(name);
    }
  }
  if (pair.empty()) return std::nullopt;
  return fmt::format(
      "The {} {} look alike, and are counted apart. If they are one, spell them the same.{}", what,
      pair, others.empty() ? "" : "\nThe same goes for " + ListOfNames(others) + ".");
}

}  // namespace neural::io
