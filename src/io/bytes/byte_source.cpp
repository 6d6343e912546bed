#include "io/bytes/byte_source.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <deque>
#include <limits>
#include <system_error>
#include <utility>
#include <vector>

#include "core/text.h"
#include "io/bytes/input_limits.h"
#include "neural/core/error.h"

namespace neural::io {
namespace {

constexpr std::string_view kGzipMagic = "\x1f\x8b";

class FileStream final : public ByteStream {
 public:
  FileStream(const std::string& path, std::string name)
      : name_(std::move(name)),
        descriptor_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) Fail();
    struct stat status = {};
    if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) return;
    // Standard input may be a file of which the shell has read a part.
    start_ = lseek(descriptor_, 0, SEEK_CUR);
    if (start_ >= 0 && status.st_size > start_) size_ = status.st_size - start_;
  }
  ~FileStream() override { close(descriptor_); }
  FileStream(const FileStream&) = delete;
  FileStream& operator=(const FileStream&) = delete;

  size_t ReadSome(std::span<char> out) override {
    const size_t count = Retry([&] { return read(descriptor_, out.data(), out.size()); });
    done_ += count;
    return count;
  }

  size_t ReadAt(uint64_t offset, std::span<char> out) const override {
    if (offset >= size_.value_or(0)) return 0;
    const off_t position = start_ + static_cast<off_t>(offset);
    return Retry([&] { return pread(descriptor_, out.data(), out.size(), position); });
  }

  double share() const override {
    return size_ ? std::min(1.0, static_cast<double>(done_) / static_cast<double>(*size_)) : -1;
  }
  std::optional<uint64_t> size() const override { return size_; }

 private:
  template <typename Call>
  size_t Retry(const Call& call) const {
    for (;;) {
      const ssize_t count = call();
      if (count >= 0) return count;
      if (errno != EINTR) Fail();
    }
  }

  [[noreturn]] void Fail() const {
    const std::string cause = std::generic_category().message(errno);
    throw Error(fmt::format("cannot read {}: {}.", name_, cause));
  }

  std::string name_;
  int descriptor_;
  off_t start_ = 0;
  std::optional<uint64_t> size_;
  uint64_t done_ = 0;
};

// `Bytes` is a string to own them, or a string_view not to.
template <typename Bytes>
class MemoryStream final : public ByteStream {
 public:
  explicit MemoryStream(Bytes bytes) : bytes_(std::move(bytes)) {}

  size_t ReadSome(std::span<char> out) override {
    const size_t count = ReadAt(done_, out);
    done_ += count;
    return count;
  }
  size_t ReadAt(uint64_t offset, std::span<char> out) const override {
    return offset < bytes_.size() ? bytes_.copy(out.data(), out.size(), offset) : 0;
  }
  double share() const override {
    return bytes_.empty() ? 1 : static_cast<double>(done_) / static_cast<double>(bytes_.size());
  }
  std::optional<uint64_t> size() const override { return bytes_.size(); }

 private:
  Bytes bytes_;
  size_t done_ = 0;
};

class GzipStream final : public ByteStream {
 public:
  explicit GzipStream(ByteSource packed) : packed_(std::move(packed)) {
    constexpr int kGzipWrapper = 16;
    if (inflateInit2(&state_, MAX_WBITS + kGzipWrapper) != Z_OK) throw std::bad_alloc();
  }
  ~GzipStream() override { inflateEnd(&state_); }
  GzipStream(const GzipStream&) = delete;
  GzipStream& operator=(const GzipStream&) = delete;

  size_t ReadSome(std::span<char> out) override {
    if (ahead_.empty()) UnpackAheadWhileSuspect();
    if (ahead_.empty()) return Unpack(out);
    const size_t count = ahead_.front().copy(out.data(), out.size(), ahead_taken_);
    ahead_taken_ += count;
    if (ahead_taken_ == ahead_.front().size()) {
      ahead_.pop_front();
      ahead_taken_ = 0;
    }
    return count;
  }

  double share() const override { return packed_.share(); }
  std::optional<uint64_t> packed_bytes() const override { return packed_bytes_; }

 private:
  // Unpacking is far quicker than parsing, so a file that is heading for the limit meets it here
  // first.
  void UnpackAheadWhileSuspect() {
    while (packed_.memory() == Memory::kGrows && unpacked_bytes_ <= kFreelyUnpacked &&
           unpacked_bytes_ / kHighestPackingRatio > packed_bytes_ - state_.avail_in) {
      std::string piece(size_t{64} << 10U, '\0');
      piece.resize(Unpack(piece));
      if (piece.empty()) return;
      piece.shrink_to_fit();
      ahead_.push_back(std::move(piece));
    }
  }

  size_t Unpack(std::span<char> out) {
    const auto room = static_cast<uInt>(std::min(out.size(), kMebibyte));
    state_.next_out = reinterpret_cast<Bytef*>(out.data());
    state_.avail_out = room;
    while (state_.avail_out == room && FindInput()) {
      const int status = inflate(&state_, Z_NO_FLUSH);
      within_member_ = status != Z_STREAM_END;
      // Files joined with cat are one gzip file of several members.
      if (status == Z_STREAM_END) {
        inflateReset(&state_);
      } else if (status != Z_OK) {
        Fail(fmt::format("is damaged ({})", state_.msg == nullptr ? "no cause" : state_.msg));
      }
    }
    unpacked_bytes_ += room - state_.avail_out;
    CheckUnpackedSize(packed_.name(), packed_bytes_, unpacked_bytes_, packed_.memory());
    return room - state_.avail_out;
  }

  bool FindInput() {
    for (;;) {
      // Tape and tar pad the last member with zeros.
      for (; !within_member_ && state_.avail_in > 0 && *state_.next_in == 0; --state_.avail_in) {
        ++state_.next_in;
      }
      if (state_.avail_in > 0) return true;
      state_.next_in = reinterpret_cast<Bytef*>(input_.data());
      state_.avail_in = packed_.Read(input_);
      packed_bytes_ += state_.avail_in;
      if (state_.avail_in > 0) continue;
      if (within_member_) Fail("is cut off");
      return false;
    }
  }

  [[noreturn]] void Fail(std::string_view fault) const {
    throw Error(fmt::format("{}: the gzip data {} after {} unpacked bytes.", packed_.name(), fault,
                            WithCommas(static_cast<int64_t>(unpacked_bytes_))),
                "Copy, download or write the file again.");
  }

  ByteSource packed_;
  std::vector<char> input_ = std::vector<char>(size_t{64} << 10U);
  std::deque<std::string> ahead_;
  size_t ahead_taken_ = 0;  // Of its first piece.
  z_stream state_ = {};
  bool within_member_ = false;
  uint64_t packed_bytes_ = 0;
  uint64_t unpacked_bytes_ = 0;
};

}  // namespace

void CheckUnpackedSize(std::string_view name, uint64_t packed, uint64_t unpacked, Memory memory) {
  if (memory == Memory::kBounded || unpacked <= kFreelyUnpacked) return;
  if (unpacked / kHighestPackingRatio <= packed) return;
  throw Error(
      fmt::format("{} unpacks to over {} MiB and over {} times its size, which is the limit.", name,
                  kFreelyUnpacked / kMebibyte, kHighestPackingRatio),
      "If the file is sound, unpack it first.");
}

ByteSource::ByteSource(std::unique_ptr<ByteStream> stream, std::string_view name, Memory memory)
    : stream_(std::move(stream)), name_(Printable(name)), memory_(memory) {}

ByteSource ByteSource::Open(const std::string& path, Memory memory) {
  const std::string name = path == "-" ? "standard input" : Printable(path);
  return Unpacked({std::make_unique<FileStream>(path, name), name, memory});
}

ByteSource ByteSource::OfBytes(std::string_view bytes, std::string_view name, Memory memory) {
  return Unpacked({std::make_unique<MemoryStream<std::string_view>>(bytes), name, memory});
}

ByteSource ByteSource::Unpacked(ByteSource source) {
  if (source.Peek(kGzipMagic.size()) != kGzipMagic) return source;
  const std::string name = source.name_;
  const Memory memory = source.memory_;
  return {std::make_unique<GzipStream>(std::move(source)), name, memory};
}

std::optional<uint64_t> ByteSource::bytes_left() const {
  const std::optional<uint64_t> size = stream_->size();
  if (!size) return std::nullopt;
  return *size - std::min(*size, taken_);
}

std::string_view ByteSource::Peek(size_t count) {
  size_t held = peeked_.size();
  peeked_.resize(std::max(held, count));
  while (held < count) {
    const size_t more = stream_->ReadSome(std::span(peeked_).subspan(held));
    if (more == 0) break;
    held += more;
  }
  peeked_.resize(held);
  return std::string_view(peeked_).substr(0, count);
}

size_t ByteSource::Read(std::span<char> out) {
  size_t filled = out.empty() ? 0 : peeked_.copy(out.data(), out.size());
  peeked_.erase(0, filled);
  while (filled < out.size()) {
    const size_t more = stream_->ReadSome(out.subspan(filled));
    if (more == 0) break;
    filled += more;
  }
  taken_ += filled;
  return filled;
}

uint64_t ByteSource::Append(uint64_t count, std::string& out) {
  const size_t start = out.size();
  if (const std::optional<uint64_t> left = bytes_left()) {
    count = std::min(count, *left);
    out.reserve(start + count);
  }
  while (out.size() - start < count) {
    const size_t held = out.size();
    const size_t step = std::min<uint64_t>(count - (held - start), kMebibyte);
    out.resize(held + step);
    out.resize(held + Read(std::span(out).subspan(held)));
    if (out.size() < held + step) break;
  }
  return out.size() - start;
}

size_t ByteSource::ReadAhead(uint64_t offset, std::span<char> out) const {
  size_t filled = 0;
  while (filled < out.size()) {
    const size_t more = stream_->ReadAt(taken_ + offset + filled, out.subspan(filled));
    if (more == 0) break;
    filled += more;
  }
  return filled;
}

ByteSource ByteSource::WithRandomAccess(std::string_view what) && {
  if (bytes_left()) return std::move(*this);
  const uint64_t most =
      memory_ == Memory::kBounded ? kLongestRow : std::numeric_limits<uint64_t>::max();
  std::string bytes;
  if (Append(most, bytes) == most) {
    throw Error(fmt::format("{}: {} cannot be streamed from a pipe or a packed file.", name_, what),
                "Save it as a plain file, or leave out --bounded.");
  }
  ByteSource copy(std::make_unique<MemoryStream<std::string>>(std::move(bytes)), name_, memory_);
  copy.packed_bytes_ = stream_->packed_bytes();
  return copy;
}

}  // namespace neural::io
