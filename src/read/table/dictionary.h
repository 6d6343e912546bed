#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace neural::io {

// Numbers distinct strings from 0, in order of first sight.
class Dictionary {
 public:
  int32_t Find(std::string_view word) const;  // -1 if absent.
  int32_t Intern(std::string_view word);
  const std::vector<std::string>& words() const { return words_; }
  size_t size() const { return words_.size(); }
  void Clear();  // Keeps the memory.

 private:
  struct Slot {
    uint32_t hash = 0;
    int32_t code = -1;
  };

  // The slot that holds the word, or the free one where it belongs.
  size_t SlotOf(std::string_view word, uint32_t hash) const;
  void Grow();

  std::vector<std::string> words_;
  // A flat table, since a column of ids adds a word for every row. At most half full.
  std::vector<Slot> slots_;
};

}  // namespace neural::io
