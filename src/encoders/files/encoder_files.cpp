#include "encoders/files/encoder_files.h"

#include <fmt/format.h>

#include <array>

#include "core/os/input_file.h"
#include "core/text.h"
#include "encoders/files/digest.h"
#include "neural/core/error.h"

namespace neural::encoders {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLargestSmallFile = 32'000'000;

struct Pin {
  std::string name;
  std::string repository;
  std::string commit;
  std::map<std::string, std::string> files;
};

const std::array<Pin, 3>& Pins() {
  static const std::array<Pin, 3> pins = {{
      {"minilm",
       "sentence-transformers/all-MiniLM-L6-v2",
       "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
       {{"1_Pooling/config.json",
         "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"},
        {"config.json", "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"},
        {"model.safetensors", "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
        {"sentence_bert_config.json",
         "fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7"},
        {"tokenizer.json", "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"}}},
      {"multilingual",
       "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
       "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
       {{"1_Pooling/config.json",
         "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"},
        {"config.json", "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"},
        {"model.safetensors", "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"},
        {"sentence_bert_config.json",
         "70f4448f31320443fe3557cacea5abf2dcc4915dda8c80646bec9f3bb0aa5a1f"},
        {"sentencepiece.bpe.model",
         "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865"}}},
      {"dinov2",
       "facebook/dinov2-small",
       "ed25f3a31f01632728cabb09d1542f84ab7b0056",
       {{"config.json", "1809f83e3bdb1609a501a610ad4a742f4fd8ae44d72ca4aa0df52d1f2ac8628d"},
        {"model.safetensors", "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"},
        {"preprocessor_config.json",
         "14e780d86fa1861f8751f868d7f45425b5feb55c38ca26f152ca5097ab30f828"}}},
  }};
  return pins;
}

}  // namespace

EncoderFiles::EncoderFiles(const std::string& name, const Progress& progress) {
  // A short name wins over a folder, which is often a run's own, as in `--out minilm`.
  std::error_code ignored;
  const bool is_folder = fs::is_directory(name, ignored);
  for (const Pin& pin : Pins()) {
    const bool is_its_repository =
        name == pin.repository || name == fmt::format("{}@{}", pin.repository, pin.commit);
    if (name != pin.name && (is_folder || !is_its_repository)) continue;
    source_ = pin.repository;
    pinned_ = &pin.files;
    hub_.emplace(source_, pin.commit, progress);
    return;
  }
  if (is_folder) {
    source_ = fs::canonical(name);
    return;
  }
  const size_t at = name.find('@');
  source_ = name.substr(0, at);
  // A bare word is more often a slip of the pen than one of the hub's few names with no owner.
  if (source_.find('/') == std::string::npos || !IsRepositoryName(source_)) {
    throw Error(fmt::format("There is no encoder or folder {}.", Quoted(name)),
                "--encoder takes minilm, multilingual, dinov2, a repository such as "
                "intfloat/e5-small-v2, or a folder.",
                "encoder");
  }
  hub_.emplace(source_, at == std::string::npos ? "main" : name.substr(at + 1), progress);
}

std::optional<fs::path> EncoderFiles::Find(const std::string& file) {
  if (pinned_ && !pinned_->contains(file)) return std::nullopt;
  std::string expected = pinned_ ? pinned_->at(file) : "";
  std::optional<fs::path> path = hub_ ? hub_->Find(file, expected) : fs::path(source_) / file;
  if (!path || !fs::is_regular_file(*path)) return std::nullopt;

  const fs::path stored = fs::canonical(*path);
  if (expected.empty() && hub_ && IsHex(stored.filename().string(), kSha256Digits)) {
    expected = stored.filename();
  }
  found_[file] = Sha256OfFile(stored);
  if (!expected.empty() && found_[file] != expected) {
    throw Error(
        fmt::format("The cached {} of {} has the wrong checksum.", file, source_),
        fmt::format("Delete {}, and it will be downloaded again.", Printable(stored.string())));
  }
  return path;
}

std::optional<std::string> EncoderFiles::Read(const std::string& file) {
  const std::optional<fs::path> path = Find(file);
  if (!path) return std::nullopt;
  const InputFile input(*path);
  if (input.size() > kLargestSmallFile) {
    throw Error(fmt::format("{}: it has over {} MB, which is the limit.", input.name(),
                            kLargestSmallFile / 1'000'000));
  }
  std::string bytes(input.size().value_or(0), 0);
  bytes.resize(input.ReadAt(0, bytes));
  return bytes;
}

std::string EncoderFiles::Checksum() const {
  Digest digest;
  for (const auto& [file, checksum] : found_) digest.Add(fmt::format("{}  {}\n", checksum, file));
  return digest.Hex();
}

}  // namespace neural::encoders
