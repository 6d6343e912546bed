#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace neural::encoders {

// A checksum that cannot be forged, of bytes that come piece by piece.
class Digest {
 public:
  // SHA-1 is only for the hub's small files, which git names by it.
  enum class Kind { kSha256, kSha1 };

  explicit Digest(Kind kind = Kind::kSha256);

  Digest& Add(std::string_view bytes);
  // Either ends the digest.
  std::string Bytes();
  std::string Hex();

 private:
  std::shared_ptr<void> context_;
};

// In hex. Throws Error for a file that cannot be read.
std::string Sha256OfFile(const std::string& path);

// Whether it is so many hex digits in lower case.
bool IsHex(std::string_view text, size_t digits);

inline constexpr size_t kSha1Digits = 40;
inline constexpr size_t kSha256Digits = 64;

}  // namespace neural::encoders
