#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace neural {

// A text for each row, such as its id, packed into one buffer.
class TextColumn {
 public:
  explicit TextColumn(std::string name = {}) : name_(std::move(name)) {}

  const std::string& name() const { return name_; }
  size_t rows() const { return ends_.size(); }

  // Valid until the column changes.
  std::string_view operator[](size_t row) const {
    const size_t begin = row == 0 ? 0 : ends_[row - 1];
    return {letters_.data() + begin, ends_[row] - begin};
  }

  void Add(std::string_view text) { ends_.push_back(letters_.append(text).size()); }
  void Append(const TextColumn& more) {
    const size_t offset = letters_.size();
    auto end = ends_.insert(ends_.end(), more.ends_.begin(), more.ends_.end());
    for (; end != ends_.end(); ++end) *end += offset;
    letters_ += more.letters_;
  }
  // Keeps the name and the memory.
  void Clear() {
    letters_.clear();
    ends_.clear();
  }

 private:
  std::string name_;
  std::string letters_;
  std::vector<size_t> ends_;
};

}  // namespace neural
