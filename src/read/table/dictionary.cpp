#include "read/table/dictionary.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace neural::io {
namespace {

uint32_t HashOfWord(std::string_view word) {
  return static_cast<uint32_t>(std::hash<std::string_view>()(word));
}

}  // namespace

size_t Dictionary::SlotOf(std::string_view word, uint32_t hash) const {
  const size_t mask = slots_.size() - 1;
  size_t at = hash & mask;
  while (slots_[at].code >= 0 && (slots_[at].hash != hash || words_[slots_[at].code] != word)) {
    at = (at + 1) & mask;
  }
  return at;
}

int32_t Dictionary::Find(std::string_view word) const {
  return words_.empty() ? -1 : slots_[SlotOf(word, HashOfWord(word))].code;
}

int32_t Dictionary::Intern(std::string_view word) {
  if (2 * words_.size() >= slots_.size()) Grow();
  const uint32_t hash = HashOfWord(word);
  Slot& slot = slots_[SlotOf(word, hash)];
  if (slot.code < 0) {
    words_.emplace_back(word);
    slot = {hash, static_cast<int32_t>(words_.size() - 1)};
  }
  return slot.code;
}

void Dictionary::Grow() {
  const size_t size = std::max<size_t>(8, 2 * slots_.size());
  for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(size))) {
    if (slot.code < 0) continue;
    size_t at = slot.hash & (size - 1);
    while (slots_[at].code >= 0) at = (at + 1) & (size - 1);
    slots_[at] = slot;
  }
}

void Dictionary::Clear() {
  if (words_.empty()) return;
  words_.clear();
  std::ranges::fill(slots_, Slot{});
}

}  // namespace neural::io
