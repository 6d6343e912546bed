#include "read/bytes/encoding.h"

#include <fmt/format.h>
#include <iconv.h>
#include <simdjson.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <utility>

#include "core/text.h"
#include "neural/core/error.h"

namespace neural::io {
namespace {

using namespace std::string_view_literals;

constexpr char32_t kReplacementCharacter = 0xFFFD;

struct SourceEncoding {
  std::string name;  // For iconv. Empty where the bytes stay as they are.
  size_t mark_bytes = 0;
};

// Python's latin-1 and euc_kr are iconv's latin1 and euckr.
std::string WithoutDashes(std::string name) {
  std::erase_if(name, [](char letter) { return letter == '-' || letter == '_'; });
  return Lowercase(name);
}

SourceEncoding PickEncoding(std::string_view start, const std::optional<std::string>& given) {
  if (start.starts_with("\xEF\xBB\xBF")) return {"", 3};
  if (start.starts_with("\xFF\xFE\0\0"sv)) return {"UTF-32LE", 4};
  if (start.starts_with("\0\0\xFE\xFF"sv)) return {"UTF-32BE", 4};
  if (start.starts_with("\xFF\xFE")) return {"UTF-16LE", 2};
  if (start.starts_with("\xFE\xFF")) return {"UTF-16BE", 2};
  // utf-8-sig is Python's name for UTF-8 that may have a mark.
  const std::string name = WithoutDashes(given.value_or("utf8"));
  return {name == "utf8" || name == "utf8sig" ? "" : *given};
}

class Iconv {
 public:
  explicit Iconv(const std::string& encoding) : state_(iconv_open("UTF-8", encoding.c_str())) {
    const std::string joined = WithoutDashes(encoding);
    if (!is_open() && !joined.empty()) state_ = iconv_open("UTF-8", joined.c_str());
    if (is_open()) return;
    throw Error(fmt::format("--encoding {} is not known.", Quoted(encoding)),
                "Give a name that `iconv --list` shows, such as cp1251, shift_jis or gb18030.",
                "list");
  }
  ~Iconv() { iconv_close(state_); }
  Iconv(const Iconv&) = delete;
  Iconv& operator=(const Iconv&) = delete;

  // Moves the whole characters of `in` to the end of `out`. False at bytes that are no character.
  bool Convert(std::string_view& in, std::string& out) {
    // iconv's signature lacks the const.
    char* from = const_cast<char*>(in.data());  // NOLINT(cppcoreguidelines-pro-type-const-cast)
    size_t left = in.size();
    int failure = E2BIG;
    while (failure == E2BIG) failure = Call(&from, &left, out);
    in.remove_prefix(in.size() - left);
    return failure != EILSEQ;
  }

  // Some encodings hold a letter back, in case an accent follows it.
  void Finish(std::string& out) { Call(nullptr, nullptr, out); }

 private:
  bool is_open() const { return reinterpret_cast<intptr_t>(state_) != -1; }

  // Returns errno, or 0.
  int Call(char** from, size_t* left, std::string& out) {
    std::array<char, 4096> buffer;
    char* to = buffer.data();
    size_t room = buffer.size();
    const int failure = iconv(state_, from, left, &to, &room) == SIZE_MAX ? errno : 0;
    out.append(buffer.data(), to);
    return failure;
  }

  iconv_t state_;
};

class DecodingStream final : public ByteStream {
 public:
  DecodingStream(ByteSource source, SourceEncoding encoding)
      : source_(std::move(source)), encoding_(std::move(encoding)), iconv_(encoding_.name) {}

  size_t ReadSome(std::span<char> out) override {
    while (handed_ == decoded_.size() && !ended_) DecodeMore();
    const size_t count = decoded_.copy(out.data(), out.size(), handed_);
    handed_ += count;
    return count;
  }

  double share() const override { return source_.share(); }

 private:
  void DecodeMore() {
    line_ += std::ranges::count(decoded_, '\n');
    decoded_.clear();
    handed_ = 0;
    ended_ = source_.Append(size_t{64} << 10U, undecoded_) == 0;
    std::string_view rest = undecoded_;
    if (!iconv_.Convert(rest, decoded_)) FailToFit(rest);
    undecoded_.erase(0, undecoded_.size() - rest.size());
    if (!ended_) return;
    iconv_.Finish(decoded_);
    if (undecoded_.empty()) return;
    throw Error(fmt::format("{} is cut off in the middle of a {} character.", source_.name(),
                            Printable(encoding_.name)),
                "Copy or write the file again.");
  }

  [[noreturn]] void FailToFit(std::string_view rest) const {
    throw Error(fmt::format("{}, line {}: the byte 0x{:02x} does not fit the encoding {}.",
                            source_.name(), line_ + std::ranges::count(decoded_, '\n'),
                            static_cast<unsigned char>(rest.front()), Quoted(encoding_.name)),
                "Give --encoding the one that the file was saved in.", "encoding");
  }

  ByteSource source_;
  SourceEncoding encoding_;
  Iconv iconv_;
  std::string undecoded_;
  std::string decoded_;
  size_t handed_ = 0;
  int64_t line_ = 1;  // At the start of decoded_.
  bool ended_ = false;
};

}  // namespace

ByteSource AsText(ByteSource source, const std::optional<std::string>& encoding) {
  SourceEncoding picked = PickEncoding(source.Peek(4), encoding);
  std::string mark;
  source.Append(picked.mark_bytes, mark);
  if (picked.name.empty()) return source;
  return ByteSource::Through<DecodingStream>(std::move(source), std::move(picked));
}

std::string StartAsText(std::string_view start, const std::optional<std::string>& encoding) {
  const SourceEncoding picked = PickEncoding(start, encoding);
  start.remove_prefix(picked.mark_bytes);
  if (picked.name.empty()) return std::string(start);
  std::string text;
  Iconv(picked.name).Convert(start, text);
  return text;
}

bool IsUtf8(std::string_view text) { return simdjson::validate_utf8(text.data(), text.size()); }

std::string WithBadBytesMarked(std::string_view text, std::string_view mark) {
  std::string marked;
  while (!text.empty()) {
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t length = utf8proc_iterate(
        reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &character);
    marked += length > 0 ? text.substr(0, length) : mark;
    text.remove_prefix(std::max<utf8proc_ssize_t>(length, 1));
  }
  return marked;
}

void AppendUtf8(char32_t character, std::string& out) {
  const auto code = static_cast<utf8proc_int32_t>(character);
  std::array<utf8proc_uint8_t, 4> bytes = {};
  const utf8proc_ssize_t count = utf8proc_encode_char(
      utf8proc_codepoint_valid(code) ? code : utf8proc_int32_t{kReplacementCharacter},
      bytes.data());
  out.append(bytes.begin(), bytes.begin() + count);
}

}  // namespace neural::io
