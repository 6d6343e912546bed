#pragma once

#include <array>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

namespace neural {

// What the library throws for bad input or a failed file operation. what() gives the cause, with
// the file and line where there are any, and then the remedy on a line of its own.
class Error : public std::runtime_error {
 public:
  // `option` is the one that would settle the matter, if any: its flag without the dashes.
  explicit Error(const std::string& cause, const std::string& remedy = {},
                 std::string_view option = {});

  std::string_view cause() const { return std::string_view(what()).substr(0, cause_bytes_); }
  std::string_view remedy() const;  // May be empty.

  std::string_view option() const { return option_.data(); }  // As in "label". May be empty.

 private:
  // No strings of their own, so that copying an Error cannot throw.
  size_t cause_bytes_;
  std::array<char, 32> option_{};
};

}  // namespace neural
