#include "serve/admission.h"

#include <fmt/format.h>

#include <random>

#include "core/text.h"

namespace neural::serve {

std::string NewToken() {
  std::random_device source("/dev/urandom");
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", source(), source(), source(), source());
}

bool IsToken(std::string_view given, std::string_view token) {
  if (given.size() != token.size()) return false;
  int differences = 0;
  for (size_t i = 0; i < token.size(); ++i) differences |= given[i] ^ token[i];
  return differences == 0;
}

bool IsOwnHost(std::string_view header, std::string_view own_name) {
  const bool has_port = !header.ends_with(']');
  const std::string name = Lowercase(has_port ? header.substr(0, header.rfind(':')) : header);
  if (name == "localhost" || name == Lowercase(own_name)) return true;
  const bool listens_here_alone =
      own_name.starts_with("127.") || own_name == "localhost" || own_name == "[::1]";
  if (listens_here_alone) return name == "127.0.0.1" || name == "[::1]";
  return !name.empty() &&
         (name.starts_with('[') || name.find_first_not_of("0123456789.") == std::string::npos);
}

}  // namespace neural::serve
