#include "read/bytes/unpacking.h"

#include <fmt/format.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <deque>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/text.h"
#include "neural/core/error.h"
#include "read/bytes/input_limits.h"

namespace neural::io {
namespace {

// One call of a decoder. Files joined with cat are one file of several frames.
struct DecoderStep {
  size_t taken = 0;
  size_t given = 0;
  bool within_frame = false;
  const char* fault = nullptr;
};

class GzipDecoder {
 public:
  static constexpr std::string_view kName = "gzip";

  GzipDecoder() {
    constexpr int kGzipWrapper = 16;
    if (inflateInit2(&state_, MAX_WBITS + kGzipWrapper) != Z_OK) throw std::bad_alloc();
  }
  ~GzipDecoder() { inflateEnd(&state_); }
  GzipDecoder(const GzipDecoder&) = delete;
  GzipDecoder& operator=(const GzipDecoder&) = delete;

  DecoderStep Decode(std::span<char> in, std::span<char> out) {
    state_.next_in = reinterpret_cast<Bytef*>(in.data());
    state_.avail_in = in.size();
    state_.next_out = reinterpret_cast<Bytef*>(out.data());
    state_.avail_out = out.size();
    const int status = inflate(&state_, Z_NO_FLUSH);
    DecoderStep step{in.size() - state_.avail_in, out.size() - state_.avail_out,
                     status != Z_STREAM_END};
    if (status == Z_STREAM_END) {
      inflateReset(&state_);
    } else if (status != Z_OK && status != Z_BUF_ERROR) {
      step.fault = state_.msg == nullptr ? "no cause" : state_.msg;
    }
    return step;
  }

 private:
  z_stream state_ = {};
};

class ZstdDecoder {
 public:
  static constexpr std::string_view kName = "zstd";

  ZstdDecoder() {
    if (!state_) throw std::bad_alloc();
  }

  DecoderStep Decode(std::span<char> in, std::span<char> out) {
    ZSTD_inBuffer input{in.data(), in.size(), 0};
    ZSTD_outBuffer output{out.data(), out.size(), 0};
    const size_t status = ZSTD_decompressStream(state_.get(), &output, &input);
    return {input.pos, output.pos, status != 0,
            ZSTD_isError(status) != 0 ? ZSTD_getErrorName(status) : nullptr};
  }

 private:
  std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> state_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

template <typename Decoder>
class UnpackingStream final : public ByteStream {
 public:
  explicit UnpackingStream(ByteSource packed) : packed_(std::move(packed)) {}

  size_t ReadSome(std::span<char> out) override {
    if (ahead_.empty()) UnpackAheadWhileSuspect();
    if (ahead_.empty()) return Unpack(out.first(std::min(out.size(), kMebibyte)));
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
           unpacked_bytes_ / kHighestPackingRatio > packed_bytes_ - input_.size()) {
      std::string piece(size_t{64} << 10U, '\0');
      piece.resize(Unpack(piece));
      if (piece.empty()) return;
      piece.shrink_to_fit();
      ahead_.push_back(std::move(piece));
    }
  }

  size_t Unpack(std::span<char> out) {
    while (FindInput() || within_frame_) {
      const DecoderStep step = decoder_.Decode(input_, out);
      if (step.fault != nullptr) Fail(fmt::format("is damaged ({})", step.fault));
      if (input_.empty() && step.given == 0 && step.within_frame) Fail("is cut off");
      input_ = input_.subspan(step.taken);
      within_frame_ = step.within_frame;
      unpacked_bytes_ += step.given;
      CheckUnpackedSize(packed_.name(), packed_bytes_, unpacked_bytes_, packed_.memory());
      if (step.given > 0) return step.given;
    }
    return 0;
  }

  bool FindInput() {
    for (;;) {
      // Tape and tar pad the last frame with zeros.
      while (!within_frame_ && !input_.empty() && input_.front() == 0) input_ = input_.subspan(1);
      if (!input_.empty()) return true;
      input_ = std::span(buffer_).first(packed_.Read(buffer_));
      packed_bytes_ += input_.size();
      if (input_.empty()) return false;
    }
  }

  [[noreturn]] void Fail(std::string_view fault) const {
    throw Error(
        fmt::format("{}: the {} data {} after {} unpacked bytes.", packed_.name(), Decoder::kName,
                    fault, WithCommas(static_cast<int64_t>(unpacked_bytes_))),
        "Copy, download or write the file again.");
  }

  ByteSource packed_;
  Decoder decoder_;
  std::vector<char> buffer_ = std::vector<char>(size_t{64} << 10U);
  std::span<char> input_;  // The unused end of the buffer.
  std::deque<std::string> ahead_;
  size_t ahead_taken_ = 0;  // Of its first piece.
  bool within_frame_ = false;
  uint64_t packed_bytes_ = 0;
  uint64_t unpacked_bytes_ = 0;
};

}  // namespace

ByteSource Decompressed(ByteSource source) {
  const std::string_view start = source.Peek(4);
  if (start.starts_with("\x1F\x8B")) {
    return ByteSource::Through<UnpackingStream<GzipDecoder>>(std::move(source));
  }
  // pzstd begins with a frame that is to be skipped.
  if (start == "\x28\xB5\x2F\xFD" || start == "\x50\x2A\x4D\x18") {
    return ByteSource::Through<UnpackingStream<ZstdDecoder>>(std::move(source));
  }
  return source;
}

void CheckUnpackedSize(std::string_view name, uint64_t packed, uint64_t unpacked, Memory memory) {
  if (memory == Memory::kBounded || unpacked <= kFreelyUnpacked) return;
  if (unpacked / kHighestPackingRatio <= packed) return;
  throw Error(
      fmt::format("{} unpacks to over {} MiB and over {} times its size, which is the limit.", name,
                  kFreelyUnpacked / kMebibyte, kHighestPackingRatio),
      "If the file is sound, unpack it first.");
}

}  // namespace neural::io
