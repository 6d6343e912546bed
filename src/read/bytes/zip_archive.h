#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "read/bytes/byte_source.h"

namespace neural::io {

bool BeginsAsZip(ByteSource& source);

// What a ZIP archive is, going by the names in it.
enum class ZipKind {
  kArrays,    // NPZ
  kWorkbook,  // Excel's and OpenDocument's spreadsheets
  kPyTorch,
  kPlain,
};

// A ZIP or ZIP64 archive, read by libzip. Every failure is an Error that names the archive.
class ZipArchive {
 public:
  struct File {
    std::string name;
    size_t index = 0;
  };

  // `bytes` must have bytes_left().
  explicit ZipArchive(std::shared_ptr<const ByteSource> bytes);

  // Without folders and what systems leave in them, such as __MACOSX/ and .DS_Store.
  const std::vector<File>& files() const { return files_; }
  ZipKind kind() const;

  // A stream that may outlive this object, and be read in turns with others on the same thread.
  // All that are opened count toward one limit on unpacking. `name` is for messages.
  ByteSource Open(const File& file, std::string_view name);

  class Handle;

 private:
  std::shared_ptr<Handle> handle_;
  std::vector<File> files_;
  uint64_t unpacked_bytes_ = 0;
};

// The one table in a plain ZIP archive; any other source, such as an NPZ file, as it is. Throws
// Error for a plain archive of several tables or none.
ByteSource OutOfZip(ByteSource source);

// Takes no bytes of `archive`, which must have bytes_left().
ZipKind KindOfZip(const ByteSource& archive);

// The same. Throws Error if its files together would unpack to more than the limits allow.
void CheckUnpackedSizeOfZip(const ByteSource& archive);

}  // namespace neural::io
