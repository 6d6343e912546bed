#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "encoders/files/hub.h"
#include "neural/core/progress.h"

namespace neural::encoders {

// The files of one encoder, in a folder or on the hub. Each that is asked for joins the checksum.
class EncoderFiles {
 public:
  // `name` is a short name such as "minilm", a folder, or a repository with "@revision" or without.
  EncoderFiles(const std::string& name, const Progress& progress);

  // The repository, or the folder's absolute path.
  const std::string& source() const { return source_; }
  std::string commit() const { return hub_ ? hub_->commit() : ""; }

  // Nothing if there is no such file.
  std::optional<std::filesystem::path> Find(const std::string& file);
  // The content of a file that is not the weights.
  std::optional<std::string> Read(const std::string& file);

  // The SHA-256 of what `sha256sum` prints for the files found so far, in byte order.
  std::string Checksum() const;

 private:
  using Checksums = std::map<std::string, std::string>;

  std::string source_;
  std::optional<HubSnapshot> hub_;
  const Checksums* pinned_ = nullptr;  // All the files that count, for one of the short names.
  Checksums found_;
};

}  // namespace neural::encoders
