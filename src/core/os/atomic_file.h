#pragma once

#include <future>
#include <string>
#include <string_view>

namespace neural {

// Writes a file so that its path holds either the old content or all of the new, even after a
// kill, a crash or a full disk. Every failure is an Error that names the path and the cause.
// A device or a pipe is written directly, and so is the file behind /dev/stdout, /dev/stderr or
// /dev/fd/N.
class AtomicFile {
 public:
  explicit AtomicFile(std::string path);
  // Discards what was written, unless it was committed.
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void Write(std::string_view bytes);

  // Puts all bytes on the disk. To replace several files together, finish each and then commit
  // each: a full disk then leaves all the old ones.
  void Finish();

  // Finishes the file and gives it its name.
  void Commit();

 private:
  void Flush();
  void WriteThrough(std::string_view bytes);
  void SyncMeanwhile();
  void AwaitSync();
  [[noreturn]] void Fail() const;

  std::string path_;
  std::string target_;     // Where `path_` leads, links followed.
  std::string temporary_;  // Empty when writing directly, and once committed.
  std::string buffer_;
  int descriptor_ = -1;
  size_t unsynced_bytes_ = 0;
  std::future<int> syncing_;  // Gives errno, or 0.
};

void WriteFileAtomically(const std::string& path, std::string_view bytes);

// Whether an AtomicFile would write to `path` directly, and so replace nothing.
bool IsStream(const std::string& path);

}  // namespace neural
