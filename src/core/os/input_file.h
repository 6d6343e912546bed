#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace neural {

// A file or a pipe that is open for reading. Every failure is an Error that names it.
class InputFile {
 public:
  // The path "-" is standard input.
  explicit InputFile(const std::string& path);
  ~InputFile();
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  const std::string& name() const { return name_; }  // Safe to print.

  // Known for a regular file that is not empty.
  std::optional<uint64_t> size() const { return size_; }

  // Both return how many bytes they put in `out`: 0 only at the end. ReadAt needs size().
  size_t ReadSome(std::span<char> out);
  size_t ReadAt(uint64_t offset, std::span<char> out) const;

 private:
  std::string name_;
  int descriptor_;
  int64_t start_ = 0;
  std::optional<uint64_t> size_;
};

// The first bytes of a regular file, or all of them.
std::string ReadFileStart(const std::string& path, uint64_t most = UINT64_MAX);

}  // namespace neural
