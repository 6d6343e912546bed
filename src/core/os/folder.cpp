#include "core/os/folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

namespace neural {

OpenFolder::OpenFolder(const std::filesystem::path& path)
    : descriptor_(open(path.empty() ? "." : path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {}

OpenFolder::~OpenFolder() {
  if (descriptor_ >= 0) close(descriptor_);
}

bool OpenFolder::TryLock() const {
  // Any other failure means a file system without locks, which need not stop the work.
  return descriptor_ < 0 || flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void OpenFolder::Sync() const {
  if (descriptor_ >= 0) fsync(descriptor_);
}

}  // namespace neural
