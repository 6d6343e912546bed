#include "core/os/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

namespace neural {

FileLock::FileLock(const std::string& path) {
  std::filesystem::path hidden(path);
  lock_path_ = hidden.replace_filename("." + hidden.filename().string() + ".lock");
  // Where the lock cannot be made, the write that follows fails and says why.
  while ((descriptor_ = open(lock_path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) >= 0) {
    struct stat status{};
    // The last holder removes its file, and a lock on that one would keep nobody out.
    if (flock(descriptor_, LOCK_EX) != 0 || fstat(descriptor_, &status) != 0) return;
    if (status.st_nlink > 0) return;
    close(descriptor_);
  }
}

FileLock::~FileLock() {
  if (descriptor_ < 0) return;
  unlink(lock_path_.c_str());
  close(descriptor_);
}

}  // namespace neural
