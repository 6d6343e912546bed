#include "io/table/dictionary.h"

namespace neural::io {

int32_t Dictionary::Find(std::string_view word) const {
  const auto found = codes_.find(word);
  return found == codes_.end() ? -1 : found->second;
}

int32_t Dictionary::Intern(std::string_view word) {
  if (const int32_t known = Find(word); known >= 0) return known;
  const auto code = static_cast<int32_t>(words_.size());
  codes_.emplace(words_.emplace_back(word), code);
  return code;
}

void Dictionary::Clear() {
  if (words_.empty()) return;
  words_.clear();
  codes_.clear();
}

}  // namespace neural::io
