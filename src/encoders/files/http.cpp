#include "encoders/files/http.h"

#include <curl/curl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <exception>
#include <filesystem>
#include <memory>
#include <system_error>

#include "core/text.h"
#include "encoders/files/environment.h"
#include "neural/core/error.h"

namespace neural::encoders {
namespace {

constexpr int kMostRedirects = 10;
constexpr size_t kMostHeaders = 500;
constexpr size_t kMostUnwantedBytes = 1 << 20;  // Of the bodies of redirects and refusals.

// As in "https://example.com:8080".
std::string_view OriginOf(std::string_view url) {
  return url.substr(0, url.find_first_of("/?#", url.find("://") + 3));
}

// The file of trusted certificates, or "". A libcurl that came in a wheel knows only where they
// were on the machine that built it.
std::string CertificateFile() {
  std::string named = Setting({"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"});
  if (!named.empty()) return named;
  for (const char* usual :
       {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
        "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    std::error_code ignored;
    if (std::filesystem::exists(usual, ignored)) return usual;
  }
  return "";
}

long PatienceInSeconds() {
  const double seconds = WholeTextAsNumber(Setting({"HF_HUB_DOWNLOAD_TIMEOUT"})).value_or(30);
  return static_cast<long>(std::clamp(seconds, 1.0, 86'400.0));
}

// A request and its redirects.
class Transfer {
 public:
  explicit Transfer(const HttpRequest& request) : request_(request) {
    if (!curl_) throw Error("libcurl cannot start.");
    Set(CURLOPT_USERAGENT, "neural");
    Set(CURLOPT_NOSIGNAL, 1L);
    Set(CURLOPT_ERRORBUFFER, cause_.data());
    Set(CURLOPT_CONNECTTIMEOUT, PatienceInSeconds());
    Set(CURLOPT_LOW_SPEED_TIME, PatienceInSeconds());
    Set(CURLOPT_LOW_SPEED_LIMIT, 100L);
    Set(CURLOPT_NOBODY, request.on_body ? 0L : 1L);
    Set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    Set(CURLOPT_HEADERFUNCTION, &Receive<&Transfer::TakeHeader>);
    Set(CURLOPT_HEADERDATA, this);
    Set(CURLOPT_WRITEFUNCTION, &Receive<&Transfer::TakeBody>);
    Set(CURLOPT_WRITEDATA, this);
    Set(CURLOPT_NOPROGRESS, 0L);
    Set(CURLOPT_XFERINFOFUNCTION, &Wait);
    Set(CURLOPT_XFERINFODATA, this);
    if (const std::string file = CertificateFile(); !file.empty())
      Set(CURLOPT_CAINFO, file.c_str());
  }

  HttpReply Run() {
    std::string url = request_.url;
    for (int redirects = 0; redirects <= kMostRedirects; ++redirects) {
      Ask(url);
      const char* next = nullptr;
      curl_easy_getinfo(curl_.get(), CURLINFO_REDIRECT_URL, &next);
      if (next == nullptr) return {Status(), headers_};
      const bool was_plain = url.starts_with("http://");
      url = next;
      if (!url.starts_with("https://") && !(was_plain && url.starts_with("http://"))) {
        throw Error(fmt::format("it redirects to {}, which is not https.", Quoted(OriginOf(url))));
      }
      if (!request_.on_body && OriginOf(url) != OriginOf(request_.url)) return {200, headers_};
    }
    throw Error(fmt::format("it redirects more than {} times.", kMostRedirects));
  }

 private:
  template <typename Value>
  void Set(CURLoption option, Value value) {
    curl_easy_setopt(curl_.get(), option, value);
  }

  long Status() const {
    long status = 0;
    curl_easy_getinfo(curl_.get(), CURLINFO_RESPONSE_CODE, &status);
    return status;
  }

  void Ask(const std::string& url) {
    const bool gets_token = !request_.token.empty() && OriginOf(url) == OriginOf(request_.url);
    const std::string line = "Authorization: Bearer " + request_.token;
    const std::unique_ptr<curl_slist, void (*)(curl_slist*)> lines(
        gets_token ? curl_slist_append(nullptr, line.c_str()) : nullptr, curl_slist_free_all);
    Set(CURLOPT_HTTPHEADER, lines.get());
    Set(CURLOPT_URL, url.c_str());
    const CURLcode result = curl_easy_perform(curl_.get());
    if (thrown_) std::rethrow_exception(thrown_);
    if (result == CURLE_PARTIAL_FILE) throw Error("the download was cut short.");
    if (result != CURLE_OK) {
      throw Error(Printable(cause_[0] != 0 ? cause_.data() : curl_easy_strerror(result)) + ".");
    }
  }

  void TakeHeader(std::string_view line) {
    const size_t colon = line.find(':');
    if (colon == std::string_view::npos || headers_.size() >= kMostHeaders) return;
    const std::string name = Lowercase(line.substr(0, colon));
    // These two describe a redirect's own body.
    if (Status() != 200 && (name == "etag" || name == "content-length")) return;
    const std::string_view value = line.substr(colon + 1);
    headers_.emplace(name, Trimmed(value.substr(0, value.find_first_of("\r\n"))));
  }

  void TakeBody(std::string_view bytes) {
    if (Status() == 200) return request_.on_body(bytes);
    unwanted_bytes_ += bytes.size();
    if (unwanted_bytes_ > kMostUnwantedBytes) {
      throw Error(fmt::format("the server answers with status {}.", Status()));
    }
  }

  // An exception must not pass through libcurl, which is C.
  template <typename Call>
  bool Succeeds(const Call& call) {
    try {
      if (!thrown_) call();
    } catch (...) {
      thrown_ = std::current_exception();
    }
    return !thrown_;
  }

  template <void (Transfer::*kTake)(std::string_view)>
  static size_t Receive(char* bytes, size_t /*one*/, size_t count, void* self) {
    Transfer& transfer = *static_cast<Transfer*>(self);
    return transfer.Succeeds([&] { (transfer.*kTake)({bytes, count}); }) ? count : 0;
  }

  static int Wait(void* self, curl_off_t /*to_receive*/, curl_off_t /*received*/,
                  curl_off_t /*to_send*/, curl_off_t /*sent*/) {
    Transfer& transfer = *static_cast<Transfer*>(self);
    return transfer.Succeeds(transfer.request_.on_wait) ? 0 : 1;
  }

  const HttpRequest& request_;
  std::array<char, CURL_ERROR_SIZE> cause_{};
  std::map<std::string, std::string> headers_;
  size_t unwanted_bytes_ = 0;
  std::exception_ptr thrown_;
  std::unique_ptr<CURL, void (*)(CURL*)> curl_{curl_easy_init(), curl_easy_cleanup};
};

}  // namespace

HttpReply Fetch(const HttpRequest& request) {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (started != CURLE_OK) throw Error("libcurl cannot start.");
  return Transfer(request).Run();
}

}  // namespace neural::encoders
