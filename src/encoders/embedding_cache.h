#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace neural::encoders {

// Stands for an input, which cannot be read back from it.
using InputKey = std::array<uint64_t, 2>;
InputKey KeyOf(std::string_view input);

// The embeddings that one encoder has made, on the disk. Files are written whole and never change,
// so any number of processes can share the folder. A damaged embedding counts as absent. Safe from
// many threads at once.
class EmbeddingCache {
 public:
  // NEURAL_CACHE, or else the user's cache. Empty if that says "off".
  static std::filesystem::path DefaultFolder();

  // Encoders that differ in `name` share the folder, which is cut back to `most_bytes` by dropping
  // what was used longest ago. Without a folder, or where it cannot be written, memory serves.
  EmbeddingCache(std::filesystem::path folder, std::string name, size_t width,
                 uintmax_t most_bytes = 2'000'000'000);
  ~EmbeddingCache();
  EmbeddingCache(const EmbeddingCache&) = delete;
  EmbeddingCache& operator=(const EmbeddingCache&) = delete;

  // Why the folder cannot be written, or "".
  std::string failure() const;

  bool Find(InputKey key, std::span<float> embedding);
  // It reaches the disk with one that is added some seconds later, or when the cache ends.
  void Add(InputKey key, std::span<const float> embedding);

 private:
  struct Place {
    size_t file;
    size_t offset;
  };
  struct StoredFile {
    std::filesystem::path path;
    bool was_used = false;
  };

  size_t record_bytes() const { return width_ * sizeof(float) + sizeof(uint64_t); }
  void ReadKeys(const std::filesystem::path& path);
  void WritePending();

  std::filesystem::path folder_;
  std::string name_;
  size_t width_;
  mutable std::mutex mutex_;
  std::string failure_;
  std::vector<StoredFile> files_;
  std::map<InputKey, Place> stored_;
  std::map<InputKey, std::vector<float>> pending_;
  std::chrono::steady_clock::time_point last_write_ = std::chrono::steady_clock::now();
};

}  // namespace neural::encoders
