#include "neural/core/error.h"

#include <algorithm>

#include "core/option_names.h"

namespace neural {

Error::Error(const std::string& cause, const std::string& remedy)
    : std::runtime_error(remedy.empty() ? cause : cause + "\n" + remedy),
      cause_bytes_(cause.size()) {
  std::string_view name = FirstOption(this->remedy());
  if (name.empty()) name = FirstOption(this->cause());
  if (name.empty()) return;
  option_begin_ = static_cast<size_t>(name.data() - what());
  option_bytes_ = name.size();
}

std::string_view Error::remedy() const {
  const std::string_view message = what();
  return message.substr(std::min(cause_bytes_ + 1, message.size()));
}

}  // namespace neural
