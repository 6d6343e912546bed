#include "encoders/embedding_cache.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <exception>
#include <functional>
#include <tuple>
#include <utility>

#include "core/hash.h"
#include "core/os/atomic_file.h"
#include "core/os/input_file.h"
#include "encoders/files/digest.h"
#include "encoders/files/environment.h"

// A file holds the keys of its embeddings, and then each embedding followed by a hash of both.
namespace neural::encoders {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCacheEnding = ".embeddings";
constexpr std::chrono::seconds kWriteEvery{5};

template <typename T>
std::span<char> WritableBytes(std::span<T> values) {
  return {reinterpret_cast<char*>(values.data()), values.size_bytes()};
}

template <typename T>
std::string_view BytesOf(std::span<T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

uint64_t SealOf(InputKey key, std::span<const float> embedding) {
  return HashBytes(BytesOf(embedding), HashPair(key[0], key[1]));
}

// Returns the files that stay. Another process may remove any of them at any time.
std::vector<fs::path> TrimCache(const fs::path& folder, uintmax_t most_bytes) {
  std::vector<std::tuple<fs::file_time_type, uintmax_t, fs::path>> files;
  std::error_code gone;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() != kCacheEnding) continue;
    const uintmax_t bytes = entry.file_size(gone);
    if (!gone) files.emplace_back(entry.last_write_time(gone), bytes, entry.path());
  }
  std::ranges::sort(files, std::greater());
  std::vector<fs::path> kept;
  uintmax_t total = 0;
  for (const auto& [time, bytes, path] : files) {
    total += bytes;
    if (total <= most_bytes) {
      kept.push_back(path);
    } else {
      fs::remove(path, gone);
    }
  }
  return kept;
}

}  // namespace

InputKey KeyOf(std::string_view input) {
  InputKey key;
  std::memcpy(key.data(), Digest().Add(input).Bytes().data(), sizeof key);
  return key;
}

fs::path EmbeddingCache::DefaultFolder() {
  const fs::path folder = FolderSetting({"NEURAL_CACHE"});
  if (folder == "off" || (folder.empty() && Setting({"XDG_CACHE_HOME", "HOME"}).empty())) return {};
  return (folder.empty() ? UserCache() / "neural" : folder) / "embeddings";
}

EmbeddingCache::EmbeddingCache(fs::path folder, std::string name, size_t width,
                               uintmax_t most_bytes)
    : folder_(std::move(folder)), name_(std::move(name)), width_(width) {
  if (folder_.empty()) return;
  try {
    // Embeddings tell much of what they were made from, so they are their owner's alone.
    if (fs::create_directories(folder_)) fs::permissions(folder_, fs::perms::owner_all);
    for (const fs::path& path : TrimCache(folder_, most_bytes)) {
      if (path.filename().string().starts_with(name_ + "-")) ReadKeys(path);
    }
  } catch (const fs::filesystem_error& error) {
    failure_ = fmt::format("{}: {}.", Printable(folder_.string()), error.code().message());
  }
}

EmbeddingCache::~EmbeddingCache() { WritePending(); }

std::string EmbeddingCache::failure() const {
  const std::scoped_lock lock(mutex_);
  return failure_;
}

void EmbeddingCache::ReadKeys(const fs::path& path) {
  try {
    const InputFile file(path);
    std::vector<InputKey> keys(file.size().value_or(0) / (sizeof(InputKey) + record_bytes()));
    file.ReadAt(0, WritableBytes(std::span(keys)));
    for (size_t i = 0; i < keys.size(); ++i) {
      stored_.emplace(keys[i],
                      Place{files_.size(), keys.size() * sizeof(InputKey) + i * record_bytes()});
    }
    files_.push_back({path});
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): its embeddings will be made again.
  }
}

bool EmbeddingCache::Find(InputKey key, std::span<float> embedding) {
  const std::scoped_lock lock(mutex_);
  if (const auto pending = pending_.find(key); pending != pending_.end()) {
    std::ranges::copy(pending->second, embedding.begin());
    return true;
  }
  const auto stored = stored_.find(key);
  if (stored == stored_.end()) return false;
  const auto [index, offset] = stored->second;
  uint64_t seal = 0;
  try {
    const InputFile file(files_[index].path);
    file.ReadAt(offset, WritableBytes(embedding));
    file.ReadAt(offset + embedding.size_bytes(), WritableBytes(std::span(&seal, 1)));
  } catch (const Error&) {
    return false;
  }
  if (seal != SealOf(key, embedding)) return false;
  if (!std::exchange(files_[index].was_used, true)) {
    std::error_code ignored;
    fs::last_write_time(files_[index].path, fs::file_time_type::clock::now(), ignored);
  }
  return true;
}

void EmbeddingCache::Add(InputKey key, std::span<const float> embedding) {
  const std::scoped_lock lock(mutex_);
  pending_[key].assign(embedding.begin(), embedding.end());
  if (std::chrono::steady_clock::now() - last_write_ > kWriteEvery) WritePending();
}

void EmbeddingCache::WritePending() {
  if (pending_.empty() || folder_.empty() || !failure_.empty()) return;
  try {
    std::string bytes;
    for (const auto& [key, embedding] : pending_) bytes += BytesOf(std::span(&key, 1));
    const fs::path path =
        folder_ / fmt::format("{}-{:016x}{}", name_, HashBytes(bytes), kCacheEnding);
    size_t offset = bytes.size();
    for (const auto& [key, embedding] : pending_) {
      const uint64_t seal = SealOf(key, embedding);
      bytes.append(BytesOf(std::span(embedding))).append(BytesOf(std::span(&seal, 1)));
    }
    WriteFileAtomically(path, bytes);
    for (const auto& [key, embedding] : pending_) {
      stored_[key] = {files_.size(), std::exchange(offset, offset + record_bytes())};
    }
    files_.push_back({path, true});
    pending_.clear();
    last_write_ = std::chrono::steady_clock::now();
  } catch (const std::exception& error) {
    const std::string_view message = error.what();
    failure_ = message.substr(0, message.find('\n'));
  }
}

}  // namespace neural::encoders
