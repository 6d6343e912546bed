#include "core/option_names.h"

namespace neural {
namespace {

constexpr std::string_view kDashes = "--";

bool MayPrecedeOption(char letter) { return letter == ' ' || letter == '(' || letter == '\n'; }

// Without its dashes; empty if there is none.
std::string_view FirstOption(std::string_view message) {
  bool in_quotes = false;
  for (size_t at = 0; at < message.size(); ++at) {
    if (message[at] == '"') in_quotes = !in_quotes;
    if (message[at] == '\n') in_quotes = false;
    if (in_quotes || !message.substr(at).starts_with(kDashes)) continue;
    if (at > 0 && !MayPrecedeOption(message[at - 1])) continue;
    std::string_view name = message.substr(at + kDashes.size());
    name = name.substr(0, name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-"));
    if (!name.empty() && name.front() >= 'a') return name;
  }
  return {};
}

}  // namespace

std::string RespellOptions(std::string_view message,
                           const std::function<std::string(std::string_view name)>& spell) {
  std::string respelled;
  for (std::string_view name; !(name = FirstOption(message)).empty();) {
    const auto before = static_cast<size_t>(name.data() - message.data());
    respelled += message.substr(0, before - kDashes.size());
    respelled += spell(name);
    message.remove_prefix(before + name.size());
  }
  return respelled += message;
}

}  // namespace neural
