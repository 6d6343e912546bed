#include "io/bytes/zip_directory.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "core/text.h"
#include "io/bytes/input_limits.h"
#include "neural/core/error.h"

namespace neural::io {
namespace {

// A checked copy of some of the archive's bytes. The places of fields are those of APPNOTE.TXT.
class ZipRecord {
 public:
  ZipRecord(const ByteSource& archive, uint64_t offset, size_t size,
            std::string_view signature = {})
      : archive_(archive), bytes_(size, '\0') {
    if (offset > *archive.bytes_left() || archive.ReadAhead(offset, bytes_) < size ||
        !bytes_.starts_with(signature)) {
      FailDamagedZip(archive);
    }
  }

  const std::string& bytes() const { return bytes_; }

  uint64_t Number(size_t place, size_t size) const {
    if (place + size > bytes_.size()) FailDamagedZip(archive_);
    uint64_t number = 0;
    while (size-- > 0) number = number << 8U | static_cast<unsigned char>(bytes_[place + size]);
    return number;
  }

 private:
  const ByteSource& archive_;
  std::string bytes_;
};

struct ZipDirectoryPlace {
  uint64_t entries;
  uint64_t offset;
};

// The archive ends with a record that points at the directory, and then with a comment.
ZipDirectoryPlace FindZipDirectory(const ByteSource& archive) {
  constexpr size_t kEndBytes = 22;
  constexpr size_t kLocatorBytes = 20;
  constexpr size_t kLongestComment = 65'535;
  const uint64_t size = *archive.bytes_left();
  if (size < kEndBytes) FailDamagedZip(archive);
  const size_t searched = std::min<uint64_t>(size, kLocatorBytes + kEndBytes + kLongestComment);
  const ZipRecord tail(archive, size - searched, searched);
  const size_t end = tail.bytes().rfind("PK\5\6", searched - kEndBytes);
  if (end == std::string::npos) FailDamagedZip(archive);
  if (end < kLocatorBytes || tail.bytes().compare(end - kLocatorBytes, 4, "PK\6\7") != 0) {
    return {tail.Number(end + 10, 2), tail.Number(end + 16, 4)};
  }
  const ZipRecord end64(archive, tail.Number(end - kLocatorBytes + 8, 8), 56, "PK\6\6");
  return {end64.Number(32, 8), end64.Number(48, 8)};
}

// A number that is all ones stands in full in the extra field with the tag 1.
void ReadZip64Numbers(const ZipRecord& extra, ZipEntry& entry) {
  for (size_t field = 0; field + 4 <= extra.bytes().size();
       field += 4 + extra.Number(field + 2, 2)) {
    if (extra.Number(field, 2) != 1) continue;
    size_t place = field + 4;
    for (uint64_t* number : {&entry.unpacked_bytes, &entry.packed_bytes, &entry.offset}) {
      if (*number != UINT32_MAX) continue;
      *number = extra.Number(place, 8);
      place += 8;
    }
    return;
  }
}

// Moves `position` on to the directory's next entry.
ZipEntry ReadZipEntry(const ByteSource& archive, uint64_t& position) {
  const ZipRecord fixed(archive, position, 46, "PK\1\2");
  position += fixed.bytes().size();
  const ZipRecord name(archive, position, fixed.Number(28, 2));
  position += name.bytes().size();
  const ZipRecord extra(archive, position, fixed.Number(30, 2));
  position += extra.bytes().size() + fixed.Number(32, 2);

  ZipEntry entry{.name = name.bytes(),
                 .method = static_cast<int>(fixed.Number(10, 2)),
                 .encrypted = (fixed.Number(8, 2) & 1U) != 0,
                 .checksum = static_cast<uint32_t>(fixed.Number(16, 4)),
                 .unpacked_bytes = fixed.Number(24, 4),
                 .packed_bytes = fixed.Number(20, 4),
                 .offset = fixed.Number(42, 4)};
  ReadZip64Numbers(extra, entry);

  // The header before the data has a name and extra fields of its own.
  const ZipRecord local(archive, entry.offset, 30, "PK\3\4");
  entry.offset += local.bytes().size() + local.Number(26, 2) + local.Number(28, 2);
  const uint64_t size = *archive.bytes_left();
  if (entry.offset > size || entry.packed_bytes > size - entry.offset) FailDamagedZip(archive);
  return entry;
}

}  // namespace

std::vector<ZipEntry> ReadZipDirectory(const ByteSource& archive) {
  auto [count, position] = FindZipDirectory(archive);
  if (count > kMostArrays) {
    throw Error(fmt::format("{} holds over {} files, which is the limit.", archive.name(),
                            WithCommas(kMostArrays)));
  }
  std::vector<ZipEntry> entries(count);
  for (ZipEntry& entry : entries) entry = ReadZipEntry(archive, position);
  return entries;
}

void FailDamagedZip(const ByteSource& archive) {
  throw Error(fmt::format("{} is a ZIP or NPZ file that is cut off or damaged.", archive.name()),
              "Copy or write the file again.");
}

}  // namespace neural::io
