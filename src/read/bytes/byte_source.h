#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace neural::io {

// Where a ByteSource gets its bytes.
class ByteStream {
 public:
  virtual ~ByteStream() = default;

  // Returns how many bytes it put in `out`: 0 only at the end.
  virtual size_t ReadSome(std::span<char> out) = 0;

  // The share that has been read: 0..1, or negative when unknown.
  virtual double share() const = 0;

  // For a stream that unpacks another, the bytes of that one which it has read.
  virtual std::optional<uint64_t> packed_bytes() const { return std::nullopt; }

  // Of a regular file that is read as it lies, from its start.
  virtual std::optional<std::string> path() const { return std::nullopt; }

  // A stream that knows its size can also be read at any offset.
  virtual std::optional<uint64_t> size() const { return std::nullopt; }
  virtual size_t ReadAt(uint64_t /*offset*/, std::span<char> /*out*/) const { return 0; }
};

// Whether the caller will keep what it reads. If so, a small file may not unpack to a huge one.
enum class Memory { kGrows, kBounded };

// The bytes of a file, a pipe or memory, unpacked if their content is gzip, zstd or a ZIP archive
// around one file. Every failure, such as packed data that is cut off, is an Error that names the
// source.
class ByteSource {
 public:
  // "-" is standard input.
  static ByteSource Open(const std::string& path, Memory memory = Memory::kGrows);
  // `bytes` must outlive the source.
  static ByteSource OfBytes(std::string_view bytes, std::string_view name = "input",
                            Memory memory = Memory::kGrows);
  // Takes the stream as it is, without unpacking it.
  ByteSource(std::unique_ptr<ByteStream> stream, std::string_view name, Memory memory);
  // What Stream(inner, arguments...) makes of `inner`, under the same name.
  template <typename Stream, typename... Arguments>
  static ByteSource Through(ByteSource inner, Arguments... arguments) {
    const std::string name = inner.name();
    const Memory memory = inner.memory();
    return {std::make_unique<Stream>(std::move(inner), std::move(arguments)...), name, memory};
  }

  // For messages: already safe to print.
  const std::string& name() const { return name_; }
  Memory memory() const { return memory_; }
  std::optional<std::string> path() const { return stream_->path(); }

  // The share that has been read, for Progress::Advance: 0..1, or negative when unknown.
  double share() const { return stream_->share(); }

  // Known for plain files and memory; not for pipes and packed files.
  std::optional<uint64_t> bytes_left() const;

  // Of a copy that WithRandomAccess made of packed bytes, their size. Else as bytes_left().
  std::optional<uint64_t> stored_bytes() const {
    return packed_bytes_ ? packed_bytes_ : bytes_left();
  }

  // The next `count` bytes, or all that are left, without taking them. Valid until the next call.
  std::string_view Peek(size_t count);

  // Fills `out` and returns its size, or less at the end.
  size_t Read(std::span<char> out);

  // Adds up to `count` bytes to `out` and returns how many. Memory grows only as bytes arrive, so
  // `count` may be a header's unchecked claim.
  uint64_t Append(uint64_t count, std::string& out);

  // Reads at `offset` from the next unread byte, without taking anything. Needs bytes_left().
  size_t ReadAhead(uint64_t offset, std::span<char> out) const;

  // The rest as a source that has bytes_left(): this one, or else a copy in memory. `what` names
  // the content that needs it, for the Error that refuses a copy under Memory::kBounded.
  ByteSource WithRandomAccess(std::string_view what) &&;

 private:
  std::unique_ptr<ByteStream> stream_;
  std::string name_;
  Memory memory_;
  std::string peeked_;
  uint64_t taken_ = 0;
  std::optional<uint64_t> packed_bytes_;
};

}  // namespace neural::io
