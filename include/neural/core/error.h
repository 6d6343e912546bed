#pragma once

#include <stdexcept>
#include <string>

namespace neural {

// What the library throws for bad input or a failed file operation. what() gives the cause, with
// the file and line where there are any, and then the remedy on a line of its own.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& cause, const std::string& remedy = {})
      : std::runtime_error(remedy.empty() ? cause : cause + "\n" + remedy) {}
};

}  // namespace neural
