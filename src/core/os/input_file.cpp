#include "core/os/input_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "core/text.h"
#include "neural/core/error.h"

namespace neural {
namespace {

[[noreturn]] void FailToRead(const std::string& name) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(fmt::format("cannot read {}: {}.", name, cause));
}

template <typename Call>
size_t ReadDespiteSignals(const std::string& name, const Call& call) {
  for (;;) {
    const ssize_t count = call();
    if (count >= 0) return count;
    if (errno != EINTR) FailToRead(name);
  }
}

}  // namespace

InputFile::InputFile(const std::string& path)
    : name_(path == "-" ? "standard input" : Printable(path)),
      descriptor_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) FailToRead(name_);
  struct stat status = {};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) return;
  // Standard input may be a file of which the shell has read a part.
  start_ = lseek(descriptor_, 0, SEEK_CUR);
  if (start_ >= 0 && status.st_size > start_) size_ = status.st_size - start_;
}

InputFile::~InputFile() { close(descriptor_); }

size_t InputFile::ReadSome(std::span<char> out) {
  return ReadDespiteSignals(name_, [&] { return read(descriptor_, out.data(), out.size()); });
}

size_t InputFile::ReadAt(uint64_t offset, std::span<char> out) const {
  if (offset >= size_.value_or(0)) return 0;
  const off_t position = start_ + static_cast<off_t>(offset);
  return ReadDespiteSignals(name_,
                            [&] { return pread(descriptor_, out.data(), out.size(), position); });
}

std::string ReadFileStart(const std::string& path, uint64_t most) {
  InputFile file(path == "-" ? "./-" : path);
  std::string bytes(std::min(file.size().value_or(0), most), '\0');
  for (size_t held = 0; held < bytes.size();) {
    const size_t count = file.ReadSome(std::span(bytes).subspan(held));
    if (count == 0) bytes.resize(held);
    held += count;
  }
  return bytes;
}

}  // namespace neural
