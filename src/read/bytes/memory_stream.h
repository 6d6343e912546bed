#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "read/bytes/byte_source.h"

namespace neural::io {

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

// Takes the bytes as they are, without unpacking them.
inline ByteSource SourceHolding(std::string bytes, std::string_view name, Memory memory) {
  return {std::make_unique<MemoryStream<std::string>>(std::move(bytes)), name, memory};
}

}  // namespace neural::io
