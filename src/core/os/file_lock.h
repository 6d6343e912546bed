#pragma once

#include <string>

namespace neural {

// Waits until no other process holds the file, and holds it. The lock is advisory. It is on a
// hidden file beside the path, since a file that is replaced whole cannot carry one.
class FileLock {
 public:
  explicit FileLock(const std::string& path);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

 private:
  std::string lock_path_;
  int descriptor_ = -1;
};

}  // namespace neural
