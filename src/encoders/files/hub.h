#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "encoders/files/http.h"
#include "neural/core/progress.h"

namespace neural::encoders {

// Whether it has the form "owner/name" or "name", and is safe in a path and an address.
bool IsRepositoryName(std::string_view name);

// One commit of a repository of the Hugging Face hub, in the cache that its Python client keeps.
// The network is used only for what the cache lacks, and only a checked file enters the cache.
class HubSnapshot {
 public:
  // `revision` is a commit, a branch or a tag. A branch stays at the commit that the cache has.
  HubSnapshot(std::string repository, const std::string& revision, const Progress& progress);

  const std::string& commit() const { return commit_; }

  // Nothing if the commit has no such file. With a `sha256`, the file must exist and a download
  // must have that checksum.
  std::optional<std::filesystem::path> Find(const std::string& file, std::string_view sha256 = {});

 private:
  std::string CommitOf(const std::string& revision) const;
  HttpReply Ask(const std::string& revision, const std::string& file, HttpRequest request) const;
  void Download(const std::string& file, const HttpReply& head, const std::string& etag,
                std::string_view sha256) const;
  void CheckIsOnline(const std::string& file) const;
  void CheckStatus(const HttpReply& reply, const std::string& file) const;

  std::string repository_;
  const Progress& progress_;
  std::filesystem::path folder_;
  std::string commit_;
};

}  // namespace neural::encoders
