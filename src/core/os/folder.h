#pragma once

#include <filesystem>

namespace neural {

// An open folder. One that cannot be opened is no error: its lock and its sync then do nothing.
class OpenFolder {
 public:
  explicit OpenFolder(const std::filesystem::path& path);
  ~OpenFolder();
  OpenFolder(const OpenFolder&) = delete;
  OpenFolder& operator=(const OpenFolder&) = delete;

  // False if another process holds the folder. The lock is advisory, and ends with this object.
  bool TryLock() const;

  // Makes the renames in the folder survive a power cut, on file systems that can.
  void Sync() const;

 private:
  int descriptor_;
};

}  // namespace neural
