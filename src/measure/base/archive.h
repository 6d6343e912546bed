#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "neural/core/error.h"

namespace neural::metrics {

static_assert(std::endian::native == std::endian::little, "Saved evaluators are little-endian.");

// Moves values to bytes or back. Each part of an evaluator lists its fields once, in a Transfer
// method that serves both directions, so writing and reading cannot drift apart.
class Archive {
 public:
  // For writing.
  explicit Archive(uint32_t version) : version_(version) {}
  // For reading.
  explicit Archive(std::string_view bytes, uint32_t version = 1)
      : unread_(bytes), reading_(true), version_(version) {}

  bool reading() const { return reading_; }
  std::string_view unread() const { return unread_; }
  std::string TakeBytes() { return std::move(written_); }

  uint32_t version() const { return version_; }

  static void Require(bool sound) {
    if (!sound) throw Error("The saved evaluator is damaged or cut off.", "Save it again.");
  }

  template <typename... Values>
  void operator()(Values&... values) {
    (Transfer(values), ...);
  }

  // Transfers a count of items, each of which will take at least `item_bytes`.
  size_t Count(size_t count, size_t item_bytes) {
    uint64_t stored = count;
    Transfer(stored);
    Require(!reading_ || stored <= unread_.size() / item_bytes);
    return stored;
  }

  // For items with no padding, any bits of which are a value.
  template <typename T>
  void Bytes(std::span<T> items) {
    if (items.empty()) return;
    if (reading_) {
      Require(items.size_bytes() <= unread_.size());
      std::memcpy(items.data(), unread_.data(), items.size_bytes());
      unread_.remove_prefix(items.size_bytes());
    } else {
      written_.append(reinterpret_cast<const char*>(items.data()), items.size_bytes());
    }
  }

  // Transfers a bool or an enumerator that is at most `last`.
  template <typename T>
  void Choice(T& value, T last) {
    auto stored = static_cast<uint8_t>(value);
    Transfer(stored);
    Require(stored <= static_cast<uint8_t>(last));
    if (reading_) value = static_cast<T>(stored);
  }

 private:
  template <typename T>
    requires std::is_arithmetic_v<T>
  void Transfer(T& number) {
    Bytes(std::span(&number, 1));
  }
  void Transfer(bool& flag) { Choice(flag, true); }
  void Transfer(std::string& text) {
    text.resize(Count(text.size(), 1));
    Bytes(std::span(text));
  }
  template <typename T>
  void Transfer(std::vector<T>& items) {
    items.resize(Count(items.size(), sizeof(uint64_t)));
    for (T& item : items) Transfer(item);
  }
  template <typename T>
  void Transfer(std::optional<T>& item) {
    bool is_set = item.has_value();
    Transfer(is_set);
    if (is_set) Transfer(item ? *item : item.emplace());
  }
  template <typename T>
  void Transfer(std::pair<T, T>& pair) {
    (*this)(pair.first, pair.second);
  }

  std::string written_;
  std::string_view unread_;
  bool reading_ = false;
  uint32_t version_;
};

}  // namespace neural::metrics
