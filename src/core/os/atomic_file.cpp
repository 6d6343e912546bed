#include "core/os/atomic_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <charconv>
#include <chrono>
#include <cstring>
#include <filesystem>
#include <tuple>
#include <utility>

#include "core/os/folder.h"
#include "core/text.h"
#include "neural/core/error.h"

namespace neural {
namespace {

constexpr size_t kWriteBufferBytes = size_t{1} << 18U;
constexpr size_t kLeastSyncedBytes = size_t{1} << 20U;

const char* WriteRemedy(int error_number) {
  switch (error_number) {
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
      return "Free some space, or write elsewhere. What the file held before is unchanged.";
    case ENOENT:
    case ENOTDIR:
      return "Make its folder first, or choose another path.";
    default:
      return "Choose a path where you may write a file.";
  }
}

// The descriptor by which the shell has handed us this file to write to, or -1.
int InheritedDescriptor(const std::filesystem::path& path, const struct stat& file) {
  int named = -1;
  if (path.parent_path() == "/dev/fd" || path.parent_path() == "/proc/self/fd") {
    const std::string digits = path.filename();
    std::from_chars(digits.data(), digits.data() + digits.size(), named);
  }
  for (const int descriptor : {named, STDOUT_FILENO, STDERR_FILENO}) {
    struct stat held{};
    if (descriptor >= 0 && fstat(descriptor, &held) == 0 && held.st_dev == file.st_dev &&
        held.st_ino == file.st_ino && (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY) {
      return descriptor;
    }
  }
  return -1;
}

}  // namespace

AtomicFile::AtomicFile(std::string path) : path_(std::move(path)), target_(path_) {
  struct stat old{};
  const bool exists = stat(path_.c_str(), &old) == 0;
  const int inherited = exists ? InheritedDescriptor(path_, old) : -1;
  if (inherited >= 0 || (exists && !S_ISREG(old.st_mode))) {
    // A duplicate shares the offset, and appends after `>>`.
    descriptor_ = inherited >= 0 ? fcntl(inherited, F_DUPFD_CLOEXEC, 0)
                                 : open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) Fail();
    return;
  }
  // A rename asks only the folder, and would replace a file that its owner has protected.
  if (exists && faccessat(AT_FDCWD, path_.c_str(), W_OK, AT_EACCESS) != 0) Fail();
  if (exists) target_ = std::filesystem::canonical(path_);
  // Beside the target, because a rename is atomic only within one file system.
  static std::atomic<unsigned> serial = 0;
  const std::filesystem::path folder = std::filesystem::path(target_).parent_path();
  do {
    temporary_ = folder / fmt::format(".neural-{}-{}.partial", getpid(), serial++);
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  } while (descriptor_ < 0 && errno == EEXIST);
  if (descriptor_ < 0) Fail();
  if (!exists) return;
  // Keep the old owner if we are allowed to. Otherwise the file becomes ours.
  std::ignore = fchown(descriptor_, old.st_uid, old.st_gid);
  fchmod(descriptor_, old.st_mode & ALLPERMS);
}

AtomicFile::~AtomicFile() {
  syncing_ = {};  // Waits for it.
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::Write(std::string_view bytes) {
  if (buffer_.size() + bytes.size() >= kWriteBufferBytes) Flush();
  if (bytes.size() >= kWriteBufferBytes / 8) {
    Flush();
    WriteThrough(bytes);
  } else {
    buffer_ += bytes;
  }
}

void AtomicFile::Finish() {
  if (descriptor_ < 0) return;
  Flush();
  AwaitSync();
  if (!temporary_.empty() && fsync(descriptor_) != 0) Fail();
  if (close(std::exchange(descriptor_, -1)) != 0) Fail();
}

void AtomicFile::Commit() {
  Finish();
  if (temporary_.empty()) return;
  if (rename(temporary_.c_str(), target_.c_str()) != 0) Fail();
  temporary_.clear();
  OpenFolder(std::filesystem::path(target_).parent_path()).Sync();
}

void AtomicFile::Flush() {
  if (!buffer_.empty()) WriteThrough(buffer_);
  buffer_.clear();
}

void AtomicFile::WriteThrough(std::string_view bytes) {
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t written = write(descriptor_, rest.data(), rest.size());
    if (written < 0 && errno != EINTR) Fail();
    if (written > 0) rest.remove_prefix(written);
  }
  unsynced_bytes_ += bytes.size();
  if (!temporary_.empty() && unsynced_bytes_ >= kLeastSyncedBytes) SyncMeanwhile();
}

// The disk can start now, which leaves less to wait for at the end. The thread only waits.
void AtomicFile::SyncMeanwhile() {
  if (syncing_.valid() && syncing_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
    return;
  }
  AwaitSync();
  unsynced_bytes_ = 0;
  syncing_ = std::async([file = descriptor_] { return fsync(file) == 0 ? 0 : errno; });
}

// The system reports a failed write to one sync only.
void AtomicFile::AwaitSync() {
  errno = syncing_.valid() ? syncing_.get() : 0;
  if (errno != 0) Fail();
}

void AtomicFile::Fail() const {
  const int error_number = errno;
  throw Error(fmt::format("{}: cannot write: {}.", Printable(path_), std::strerror(error_number)),
              WriteRemedy(error_number));
}

bool IsStream(const std::string& path) {
  struct stat file{};
  return stat(path.c_str(), &file) == 0 &&
         (!S_ISREG(file.st_mode) || InheritedDescriptor(path, file) >= 0);
}

void WriteFileAtomically(const std::string& path, std::string_view bytes) {
  AtomicFile file(path);
  file.Write(bytes);
  file.Commit();
}

}  // namespace neural
