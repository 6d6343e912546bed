#include "encoders/files/digest.h"

#include <fmt/format.h>
#include <openssl/evp.h>

#include <array>
#include <vector>

#include "core/os/input_file.h"
#include "neural/core/error.h"

namespace neural::encoders {

Digest::Digest(Kind kind) : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  const EVP_MD* method = kind == Kind::kSha256 ? EVP_sha256() : EVP_sha1();
  if (!context_ || !EVP_DigestInit(static_cast<EVP_MD_CTX*>(context_.get()), method)) {
    throw Error("OpenSSL cannot compute a checksum.", "Check its configuration.");
  }
}

Digest& Digest::Add(std::string_view bytes) {
  EVP_DigestUpdate(static_cast<EVP_MD_CTX*>(context_.get()), bytes.data(), bytes.size());
  return *this;
}

std::string Digest::Bytes() {
  std::array<unsigned char, EVP_MAX_MD_SIZE> bytes{};
  unsigned count = 0;
  EVP_DigestFinal(static_cast<EVP_MD_CTX*>(context_.get()), bytes.data(), &count);
  return {bytes.begin(), bytes.begin() + count};
}

std::string Digest::Hex() {
  std::string hex;
  for (const char byte : Bytes()) hex += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return hex;
}

std::string Sha256OfFile(const std::string& path) {
  InputFile file(path);
  Digest digest;
  std::vector<char> piece(size_t{1} << 17U);
  while (const size_t count = file.ReadSome(piece)) digest.Add({piece.data(), count});
  return digest.Hex();
}

bool IsHex(std::string_view text, size_t digits) {
  return text.size() == digits &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace neural::encoders
