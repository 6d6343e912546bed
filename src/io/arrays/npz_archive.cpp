#include "io/arrays/npz_archive.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "io/bytes/file_format.h"
#include "io/bytes/input_limits.h"
#include "io/bytes/zip_directory.h"
#include "neural/core/error.h"

namespace neural::io {
namespace {

class ZipMemberStream final : public ByteStream {
 public:
  ZipMemberStream(std::shared_ptr<const ByteSource> archive, ZipEntry entry)
      : archive_(std::move(archive)), entry_(std::move(entry)) {
    if (inflateInit2(&state_, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  ~ZipMemberStream() override { inflateEnd(&state_); }
  ZipMemberStream(const ZipMemberStream&) = delete;
  ZipMemberStream& operator=(const ZipMemberStream&) = delete;

  size_t ReadSome(std::span<char> out) override {
    out = out.first(std::min<uint64_t>({out.size(), kMebibyte, entry_.unpacked_bytes - done_}));
    if (out.empty()) return 0;
    const size_t count = entry_.method == ZipEntry::kStored ? ReadPacked(out) : Inflate(out);
    checksum_ = crc32(checksum_, reinterpret_cast<const Bytef*>(out.data()), count);
    done_ += count;
    if (count == 0 || (done_ == entry_.unpacked_bytes && checksum_ != entry_.checksum)) {
      FailDamagedZip(*archive_);
    }
    return count;
  }

  double share() const override {
    const auto size = static_cast<double>(entry_.unpacked_bytes);
    return size == 0 ? 1 : static_cast<double>(done_) / size;
  }

 private:
  // Through a buffer, since rows are asked for one at a time.
  std::span<char> Input() {
    if (input_.empty()) {
      buffer_.resize(std::min<uint64_t>(size_t{64} << 10U, entry_.packed_bytes - fetched_));
      input_ = std::span(buffer_).first(archive_->ReadAhead(entry_.offset + fetched_, buffer_));
      fetched_ += input_.size();
    }
    return input_;
  }

  size_t ReadPacked(std::span<char> out) {
    const size_t count = std::min(out.size(), Input().size());
    std::copy_n(input_.begin(), count, out.begin());
    input_ = input_.subspan(count);
    return count;
  }

  size_t Inflate(std::span<char> out) {
    state_.next_out = reinterpret_cast<Bytef*>(out.data());
    state_.avail_out = out.size();
    for (int status = Z_OK; status == Z_OK && state_.avail_out == out.size();) {
      state_.next_in = reinterpret_cast<Bytef*>(Input().data());
      state_.avail_in = input_.size();
      status = inflate(&state_, Z_NO_FLUSH);
      input_ = input_.last(state_.avail_in);
    }
    return out.size() - state_.avail_out;
  }

  std::shared_ptr<const ByteSource> archive_;
  ZipEntry entry_;
  std::string buffer_;
  std::span<char> input_;  // The unused end of the buffer.
  z_stream state_ = {};
  uint64_t fetched_ = 0;
  uint64_t done_ = 0;
  uLong checksum_ = 0;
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
  std::vector<NpzMember> members;
  uint64_t unpacked = 0;
  for (const ZipEntry& entry : ReadZipDirectory(*bytes)) {
    RefuseForeignMember(entry.name, bytes->name());
    // macOS adds a file of attributes under each file's name.
    if (!entry.name.ends_with(".npy") || entry.name.starts_with("__MACOSX/")) continue;
    if (entry.encrypted ||
        (entry.method != ZipEntry::kStored && entry.method != ZipEntry::kDeflated)) {
      throw Error(
          fmt::format("{} is encrypted, or packed by another method than deflate.", bytes->name()),
          "Write it again with numpy.savez or numpy.savez_compressed.");
    }
    unpacked += std::min<uint64_t>(entry.unpacked_bytes, uint64_t{1} << 50U);
    CheckUnpackedSize(bytes->name(), *bytes->stored_bytes(), unpacked, bytes->memory());
    const std::string key = entry.name.substr(0, entry.name.size() - 4);
    members.push_back({key,
                       {std::make_unique<ZipMemberStream>(bytes, entry),
                        fmt::format("{}[{}]", bytes->name(), key), bytes->memory()}});
  }
  if (members.empty()) {
    throw Error(fmt::format("{} is a ZIP archive with no NumPy arrays in it.", bytes->name()),
                "Unpack it, and give the file that it holds.");
  }
  return members;
}

}  // namespace neural::io
