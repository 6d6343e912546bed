#include "encoders/files/hub.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <chrono>
#include <fstream>
#include <thread>
#include <utility>

#include "core/os/atomic_file.h"
#include "core/os/folder.h"
#include "core/text.h"
#include "encoders/files/digest.h"
#include "encoders/files/environment.h"
#include "neural/core/error.h"

namespace neural::encoders {
namespace {

namespace fs = std::filesystem;

constexpr double kLargestDownload = 4e9;
constexpr double kLargestGitFile =
    1e8;  // It is held in memory, since its hash opens with its size.
constexpr const char* kTryAgain =
    "Check the network and try again, or copy the encoder's files here and give their folder to "
    "--encoder.";

fs::path HubCache() {
  if (auto folder = FolderSetting({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}); !folder.empty()) {
    return folder;
  }
  const fs::path home = FolderSetting({"HF_HOME"});
  return (home.empty() ? UserCache() / "huggingface" : home) / "hub";
}

std::string Endpoint() {
  std::string endpoint = Setting({"HF_ENDPOINT"});
  if (endpoint.empty()) return "https://huggingface.co";
  if (!endpoint.starts_with("https://") && !endpoint.starts_with("http://")) {
    throw Error("HF_ENDPOINT does not begin with https:// or http://.", "Correct it, or unset it.");
  }
  while (endpoint.ends_with('/')) endpoint.pop_back();
  return endpoint;
}

std::string HubToken() {
  std::string token = Setting({"HF_TOKEN"});
  std::erase_if(token, [](char letter) { return letter == '\n' || letter == '\r'; });
  return token;
}

bool IsPlainName(std::string_view name) {
  const auto is_allowed = [](unsigned char letter) {
    return letter < 0x80 &&
           (std::isalnum(letter) || letter == '-' || letter == '_' || letter == '.');
  };
  return !name.empty() && name.size() <= 96 && name.front() != '.' &&
         name.find("--") == std::string_view::npos && std::ranges::all_of(name, is_allowed);
}

std::string HeaderOf(const HttpReply& reply, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (reply.headers.contains(name)) return reply.headers.at(name);
  }
  return "";
}

// A large file's SHA-256, or a small one's hash in git.
std::string EtagOf(const HttpReply& reply) {
  std::string etag = HeaderOf(reply, {"x-linked-etag", "etag"});
  if (etag.starts_with("W/")) etag.erase(0, 2);
  std::erase(etag, '"');
  return etag;
}

void WriteWithFolders(const fs::path& path, std::string_view bytes) {
  fs::create_directories(path.parent_path());
  WriteFileAtomically(path, bytes);
}

// What a download that was killed has left. The caller holds the folder's lock.
void RemoveUnfinished(const fs::path& blobs) {
  for (const auto& entry : fs::directory_iterator(blobs)) {
    if (entry.path().extension() == ".partial") fs::remove(entry);
  }
}

}  // namespace

bool IsRepositoryName(std::string_view name) {
  const size_t slash = name.find('/');
  return IsPlainName(name.substr(0, slash)) &&
         (slash == std::string_view::npos || IsPlainName(name.substr(slash + 1)));
}

HubSnapshot::HubSnapshot(std::string repository, const std::string& revision,
                         const Progress& progress)
    : repository_(std::move(repository)), progress_(progress) {
  if (!IsRepositoryName(repository_) || !IsPlainName(revision)) {
    throw Error(Quoted(repository_ + "@" + revision) + " names no repository and revision.");
  }
  std::string name = "models--" + repository_;
  if (const size_t slash = name.find('/'); slash != std::string::npos) name.replace(slash, 1, "--");
  folder_ = HubCache() / name;
  commit_ = IsHex(revision, kSha1Digits) ? revision : CommitOf(revision);
}

std::string HubSnapshot::CommitOf(const std::string& revision) const {
  std::string commit;
  std::ifstream(folder_ / "refs" / revision) >> commit;
  if (IsHex(commit, kSha1Digits)) return commit;
  CheckIsOnline("config.json");
  const HttpReply reply = Ask(revision, "config.json", {});
  CheckStatus(reply, "config.json");
  commit = HeaderOf(reply, {"x-repo-commit"});
  if (!IsHex(commit, kSha1Digits)) {
    throw Error(fmt::format("The server does not say which commit of {} it has.", repository_),
                "Check that HF_ENDPOINT and any proxy lead to a Hugging Face hub.");
  }
  WriteWithFolders(folder_ / "refs" / revision, commit);
  return commit;
}

std::optional<fs::path> HubSnapshot::Find(const std::string& file, std::string_view sha256) {
  fs::path link = folder_ / "snapshots" / commit_ / file;
  const fs::path mark_of_absence = folder_ / ".no_exist" / commit_ / file;
  const bool must_exist = !sha256.empty() || file == "config.json";
  if (fs::exists(link)) return link;
  if (!must_exist && fs::exists(mark_of_absence)) return std::nullopt;

  CheckIsOnline(file);
  const HttpReply head = Ask(commit_, file, {});
  if (head.status == 404 && !must_exist) {
    WriteWithFolders(mark_of_absence, "");
    return std::nullopt;
  }
  CheckStatus(head, file);
  const std::string etag = EtagOf(head);
  if (!IsHex(etag, kSha1Digits) && !IsHex(etag, kSha256Digits)) {
    throw Error(fmt::format("The server gives no checksum for {} of {}.", file, repository_),
                "Check that HF_ENDPOINT and any proxy lead to a Hugging Face hub.");
  }

  const fs::path blob = folder_ / "blobs" / etag;
  fs::create_directories(blob.parent_path());
  const OpenFolder blobs(blob.parent_path());
  while (!blobs.TryLock()) {
    progress_.Advance("Waiting for another download of " + repository_, -1);
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  if (fs::exists(link)) return link;
  RemoveUnfinished(blob.parent_path());
  if (!fs::exists(blob)) Download(file, head, etag, sha256);
  fs::create_directories(link.parent_path());
  if (!fs::exists(link)) fs::remove(link);  // It may be there and lead nowhere.
  std::error_code failure;
  fs::create_symlink(blob.lexically_relative(link.parent_path()), link, failure);
  // Python's client may have been quicker, and some file systems have no links.
  return fs::exists(link) ? link : blob;
}

HttpReply HubSnapshot::Ask(const std::string& revision, const std::string& file,
                           HttpRequest request) const {
  request.url = fmt::format("{}/{}/resolve/{}/{}", Endpoint(), repository_, revision, file);
  request.token = HubToken();
  if (!request.on_wait)
    request.on_wait = [this] { progress_.Advance("Finding " + repository_, -1); };
  try {
    return Fetch(request);
  } catch (const Error& failure) {
    if (!failure.remedy().empty()) throw;  // Not the network's fault, but the disk's.
    throw Error(fmt::format("Cannot download {} of {}: {}", file, repository_, failure.cause()),
                kTryAgain, "encoder");
  }
}

void HubSnapshot::Download(const std::string& file, const HttpReply& head, const std::string& etag,
                           std::string_view sha256) const {
  const bool is_in_git = etag.size() == kSha1Digits;
  const double limit = is_in_git ? kLargestGitFile : kLargestDownload;
  const double size =
      WholeTextAsNumber(HeaderOf(head, {"x-linked-size", "content-length"})).value_or(0);
  if (size > limit) {
    throw Error(fmt::format("{} of {} has {:.0f} MB, and the limit is {:.0f} MB.", file,
                            repository_, size / 1e6, limit / 1e6),
                "Choose a smaller encoder.");
  }
  if (size > 1e7) {
    progress_.Note(fmt::format("Downloading {} ({:.0f} MB), once, to {}.", repository_, size / 1e6,
                               folder_.parent_path().string()));
  }
  AtomicFile blob(folder_ / "blobs" / etag);
  Digest digest;
  std::string held;
  double received = 0;
  const auto take = [&](std::string_view bytes) {
    received += static_cast<double>(bytes.size());
    if (received > (size > 0 ? size : limit)) throw Error("it is longer than the server said.");
    blob.Write(bytes);
    digest.Add(bytes);
    if (is_in_git) held += bytes;
  };
  const auto show = [&] {
    progress_.Advance("Downloading " + file, size > 0 ? received / size : -1);
  };
  CheckStatus(Ask(commit_, file, {.on_body = take, .on_wait = show}), file);

  const std::string found = digest.Hex();
  const auto git_hash = [&held] {
    const std::string opening = fmt::format("blob {}", held.size()) + '\0';
    return Digest(Digest::Kind::kSha1).Add(opening).Add(held).Hex();
  };
  if ((is_in_git ? git_hash() : found) != etag || (!sha256.empty() && found != sha256)) {
    throw Error(
        fmt::format("{} of {} came with the wrong checksum, and was not kept.", file, repository_),
        "Try again. If it happens again, check HF_ENDPOINT and any proxy.");
  }
  blob.Commit();
}

void HubSnapshot::CheckIsOnline(const std::string& file) const {
  const std::string offline = Lowercase(Setting({"HF_HUB_OFFLINE"}));
  if (offline != "1" && offline != "true" && offline != "yes" && offline != "on") return;
  throw Error(fmt::format("HF_HUB_OFFLINE is set, and {} lacks {} of {}.",
                          Printable(folder_.parent_path().string()), file, repository_),
              "Unset it for one run, or copy that cache from a machine that has used the encoder.");
}

void HubSnapshot::CheckStatus(const HttpReply& reply, const std::string& file) const {
  if (reply.status == 200) return;
  const std::string cause = fmt::format("Cannot download {} of {}: the hub answers with status {}.",
                                        file, repository_, reply.status);
  // The hub says 401 of a repository that does not exist, so as not to reveal private ones.
  const bool is_refused = reply.status == 401 || reply.status == 403 || reply.status == 404;
  throw Error(cause,
              is_refused ? "Check the name: --encoder takes minilm, multilingual, dinov2, a "
                           "repository or a folder. A private repository needs HF_TOKEN."
                         : kTryAgain,
              "encoder");
}

}  // namespace neural::encoders
