#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace neural::io {

// Numbers distinct strings from 0, in order of first sight.
class Dictionary {
 public:
  int32_t Find(std::string_view word) const;  // -1 if absent.
  int32_t Intern(std::string_view word);
  const std::vector<std::string>& words() const { return words_; }
  size_t size() const { return words_.size(); }
  void Clear();

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  std::vector<std::string> words_;
  std::unordered_map<std::string, int32_t, Hash, std::equal_to<>> codes_;
};

}  // namespace neural::io
