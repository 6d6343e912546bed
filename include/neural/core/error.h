#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

namespace neural {

// What the library throws for bad input or a failed file operation. what() gives the cause, with
// the file and line where there are any, and then the remedy on a line of its own.
class Error : public std::runtime_error {
 public:
  // Messages spell an option as the command's flag. The first that the remedy names, or failing
  // that the cause, is the error's option().
  explicit Error(const std::string& cause, const std::string& remedy = {});

  std::string_view cause() const { return std::string_view(what()).substr(0, cause_bytes_); }
  std::string_view remedy() const;  // May be empty.

  // The option that would settle the matter, without its dashes, as in "label". May be empty.
  std::string_view option() const { return {what() + option_begin_, option_bytes_}; }

 private:
  // Offsets into what(), not strings of their own, so that copying an Error cannot throw.
  size_t cause_bytes_;
  size_t option_begin_ = 0;
  size_t option_bytes_ = 0;
};

}  // namespace neural
