#include "neural/core/error.h"

#include <algorithm>

namespace neural {

Error::Error(const std::string& cause, const std::string& remedy, std::string_view option)
    : std::runtime_error(remedy.empty() ? cause : cause + "\n" + remedy),
      cause_bytes_(cause.size()) {
  option.copy(option_.data(), option_.size() - 1);
}

std::string_view Error::remedy() const {
  const std::string_view message = what();
  return message.substr(std::min(cause_bytes_ + 1, message.size()));
}

}  // namespace neural
