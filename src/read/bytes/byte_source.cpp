#include "read/bytes/byte_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "core/os/input_file.h"
#include "core/text.h"
#include "neural/core/error.h"
#include "read/bytes/input_limits.h"
#include "read/bytes/memory_stream.h"
#include "read/bytes/unpacking.h"
#include "read/bytes/zip_archive.h"

namespace neural::io {
namespace {

class FileStream final : public ByteStream {
 public:
  explicit FileStream(const std::string& path) : file_(path), path_(path) {}

  const std::string& name() const { return file_.name(); }

  size_t ReadSome(std::span<char> out) override {
    const size_t count = file_.ReadSome(out);
    done_ += count;
    return count;
  }
  size_t ReadAt(uint64_t offset, std::span<char> out) const override {
    return file_.ReadAt(offset, out);
  }

  double share() const override {
    return size() ? std::min(1.0, static_cast<double>(done_) / static_cast<double>(*size())) : -1;
  }
  std::optional<uint64_t> size() const override { return file_.size(); }
  std::optional<std::string> path() const override {
    return size() && path_ != "-" ? std::optional(path_) : std::nullopt;
  }

 private:
  InputFile file_;
  std::string path_;
  uint64_t done_ = 0;
};

ByteSource Unpacked(ByteSource source) { return OutOfZip(Decompressed(std::move(source))); }

}  // namespace

ByteSource::ByteSource(std::unique_ptr<ByteStream> stream, std::string_view name, Memory memory)
    : stream_(std::move(stream)), name_(Printable(name)), memory_(memory) {}

ByteSource ByteSource::Open(const std::string& path, Memory memory) {
  auto file = std::make_unique<FileStream>(path);
  const std::string name = file->name();
  return Unpacked({std::move(file), name, memory});
}

ByteSource ByteSource::OfBytes(std::string_view bytes, std::string_view name, Memory memory) {
  return Unpacked({std::make_unique<MemoryStream<std::string_view>>(bytes), name, memory});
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
                "Save it as a plain file, or leave out --bounded.", "bounded");
  }
  ByteSource copy = SourceHolding(std::move(bytes), name_, memory_);
  copy.packed_bytes_ = stream_->packed_bytes();
  return copy;
}

}  // namespace neural::io
