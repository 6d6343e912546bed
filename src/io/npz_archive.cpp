#include "io/npz_archive.h"

#include <fmt/format.h>
#include <unzip.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "core/text.h"
#include "io/file_format.h"
#include "io/input_limits.h"
#include "neural/core/error.h"

namespace neural::io {
namespace {

// minizip reads one member at a time, so each member has its own handle on the shared bytes.
class ZipHandle {
 public:
  explicit ZipHandle(std::shared_ptr<const ByteSource> archive) : archive_(std::move(archive)) {
    zlib_filefunc64_def calls = {};
    calls.opaque = this;
    calls.zopen64_file = [](void* self, const void*, int) { return self; };
    calls.zread_file = [](void* self, void*, void* out, uLong size) -> uLong {
      return static_cast<ZipHandle*>(self)->Read({static_cast<char*>(out), size});
    };
    calls.ztell64_file = [](void* self, void*) -> ZPOS64_T {
      return static_cast<ZipHandle*>(self)->position_;
    };
    calls.zseek64_file = [](void* self, void*, ZPOS64_T offset, int origin) -> long {
      static_cast<ZipHandle*>(self)->Seek(offset, origin);
      return 0;
    };
    calls.zclose_file = calls.zerror_file = [](void*, void*) { return 0; };
    file_ = unzOpen2_64("", &calls);
    if (file_ == nullptr) Fail();
  }
  ~ZipHandle() { unzClose(file_); }
  ZipHandle(const ZipHandle&) = delete;
  ZipHandle& operator=(const ZipHandle&) = delete;

  unzFile get() const { return file_; }

  void Check(int status) const {
    if (status < 0) Fail();
  }

  [[noreturn]] void Fail() const {
    throw Error(
        fmt::format("{} is a ZIP or NPZ file that is cut off or damaged.", archive_->name()),
        "Copy or write the file again.");
  }

 private:
  // No exception may pass through C. A short read makes minizip fail instead.
  size_t Read(std::span<char> out) noexcept {
    try {
      const size_t count = archive_->ReadAhead(position_, out);
      position_ += count;
      return count;
    } catch (...) {
      return 0;
    }
  }

  void Seek(uint64_t offset, int origin) {
    if (origin == ZLIB_FILEFUNC_SEEK_SET) position_ = 0;
    if (origin == ZLIB_FILEFUNC_SEEK_END) position_ = *archive_->bytes_left();
    position_ += offset;
  }

  std::shared_ptr<const ByteSource> archive_;
  uint64_t position_ = 0;
  unzFile file_ = nullptr;
};

class ZipMemberStream final : public ByteStream {
 public:
  ZipMemberStream(std::shared_ptr<const ByteSource> archive, unz64_file_pos place, uint64_t size)
      : zip_(std::move(archive)), size_(size) {
    zip_.Check(unzGoToFilePos64(zip_.get(), &place));
    zip_.Check(unzOpenCurrentFile(zip_.get()));
  }

  size_t ReadSome(std::span<char> out) override {
    if (done_ == size_) return 0;
    const int count = unzReadCurrentFile(zip_.get(), out.data(), std::min(out.size(), kMebibyte));
    if (count <= 0) zip_.Fail();
    done_ += count;
    // Closing compares the checksum.
    if (done_ == size_) zip_.Check(unzCloseCurrentFile(zip_.get()));
    return count;
  }

  double share() const override {
    return size_ == 0 ? 1 : static_cast<double>(done_) / static_cast<double>(size_);
  }

 private:
  ZipHandle zip_;
  uint64_t size_;
  uint64_t done_ = 0;
};

void RefuseForeignMember(std::string_view member, const std::string& archive) {
  if (member.starts_with("xl/") || member == "[Content_Types].xml" || member == "content.xml") {
    throw Error(fmt::format("{} is an Excel workbook or another office document.", archive),
                std::string(kSaveSheetAsCsv));
  }
  if (member.ends_with("data.pkl")) {
    throw Error(
        fmt::format("{} is a PyTorch pickle, which could run code and is never opened.", archive),
        "Save its tensors with numpy.save(FILE, tensor.numpy()).");
  }
}

}  // namespace

std::vector<NpzMember> OpenNpzMembers(ByteSource archive) {
  const auto bytes =
      std::make_shared<const ByteSource>(std::move(archive).WithRandomAccess("an NPZ archive"));
  const ZipHandle directory(bytes);
  std::vector<NpzMember> members;
  uint64_t unpacked = 0;
  int status = unzGoToFirstFile(directory.get());
  for (size_t seen = 0; status == UNZ_OK; status = unzGoToNextFile(directory.get())) {
    if (++seen > kMostArrays) {
      throw Error(fmt::format("{} holds over {} files, which is the limit.", bytes->name(),
                              WithCommas(kMostArrays)));
    }
    unz_file_info64 about = {};
    std::array<char, 512> letters = {};
    directory.Check(unzGetCurrentFileInfo64(directory.get(), &about, letters.data(),
                                            letters.size() - 1, nullptr, 0, nullptr, 0));
    const std::string_view name = letters.data();
    RefuseForeignMember(name, bytes->name());
    if (!name.ends_with(".npy")) continue;
    unpacked += std::min<uint64_t>(about.uncompressed_size, uint64_t{1} << 50U);
    CheckUnpackedSize(bytes->name(), *bytes->bytes_left(), unpacked, bytes->memory());
    unz64_file_pos place = {};
    directory.Check(unzGetFilePos64(directory.get(), &place));
    const std::string key(name.substr(0, name.size() - 4));
    members.push_back({key,
                       {std::make_unique<ZipMemberStream>(bytes, place, about.uncompressed_size),
                        fmt::format("{}[{}]", bytes->name(), key), bytes->memory()}});
  }
  if (status != UNZ_END_OF_LIST_OF_FILE) directory.Fail();
  if (members.empty()) {
    throw Error(fmt::format("{} is a ZIP archive with no NumPy arrays in it.", bytes->name()),
                "Unpack it, and give the file that it holds.");
  }
  return members;
}

}  // namespace neural::io
