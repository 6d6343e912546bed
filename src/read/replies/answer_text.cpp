#include "read/replies/answer_text.h"

#include <algorithm>
#include <utility>

namespace neural::io {
namespace {

constexpr std::string_view kJsonSpaces = " \t\r\n";

// simdjson does not say where in its text a value stands, nor find an object among other text.
class LeafScanner {
 public:
  explicit LeafScanner(std::string_view text) : rest_(text) {}

  std::vector<JsonLeaf> LastObject() {
    std::vector<JsonLeaf> last;
    for (size_t start = 0; (start = rest_.find('{')) != std::string_view::npos;) {
      rest_.remove_prefix(start);
      leaves_.clear();
      if (TakeValue("", 0) && !leaves_.empty()) last.swap(leaves_);
    }
    return last;
  }

 private:
  static constexpr int kDeepest = 16;
  static constexpr size_t kLongestPath = 200;

  bool Take(char letter) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(kJsonSpaces), rest_.size()));
    if (!rest_.starts_with(letter)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool TakeString(std::string_view& text) {
    if (!Take('"')) return false;
    size_t end = 0;
    while (end < rest_.size() && rest_[end] != '"') end += rest_[end] == '\\' ? 2 : 1;
    const bool is_closed = end < rest_.size();
    text = rest_.substr(0, end);
    rest_.remove_prefix(std::min(end + 1, rest_.size()));
    return is_closed;
  }

  bool TakeMembers(const std::string& path, int depth, char closing) {
    if (depth == kDeepest) return false;
    for (size_t index = 0; !Take(closing); ++index) {
      std::string_view key;
      if (closing == '}' && !(TakeString(key) && Take(':'))) return false;
      std::string inner = path.empty() ? path : path + '.';
      inner += closing == '}' ? std::string(key.substr(0, kLongestPath)) : std::to_string(index);
      inner.resize(std::min(inner.size(), kLongestPath));
      if (!TakeValue(inner, depth + 1)) return false;
      if (!Take(',')) return Take(closing);
    }
    return true;
  }

  bool TakeValue(const std::string& path, int depth) {
    if (Take('{')) return TakeMembers(path, depth, '}');
    if (Take('[')) return TakeMembers(path, depth, ']');
    JsonLeaf leaf{.path = path, .is_string = rest_.starts_with('"')};
    if (leaf.is_string) {
      if (!TakeString(leaf.value)) return false;
    } else {
      leaf.value = rest_.substr(0, rest_.find_first_of(",]}{ \t\r\n"));
      rest_.remove_prefix(leaf.value.size());
      if (leaf.value.empty()) return false;
    }
    leaves_.push_back(std::move(leaf));
    return true;
  }

  std::string_view rest_;
  std::vector<JsonLeaf> leaves_;
};

}  // namespace

std::string_view AfterReasoning(std::string_view text) {
  if (text.find('<') == std::string_view::npos) return text;
  for (const std::string_view end : {"</think>", "</thinking>", "</reasoning>"}) {
    if (const size_t at = text.rfind(end); at != std::string_view::npos)
      return text.substr(at + end.size());
  }
  const bool has_begun = text.find("<think") != std::string_view::npos ||
                         text.find("<reasoning>") != std::string_view::npos;
  return has_begun ? text.substr(text.size()) : text;
}

std::string_view BareAnswer(std::string_view text) {
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(kJsonSpaces), text.size()));
    text = text.substr(0, text.find_last_not_of(" \t\r\n.!") + 1);
    if (text.size() < 3 || text.front() != text.back() ||
        std::string_view("\"'`*").find(text.front()) == std::string_view::npos)
      return text;
    text = text.substr(1, text.size() - 2);
  }
}

std::vector<JsonLeaf> LeavesOfLastObject(std::string_view text) {
  return LeafScanner(text).LastObject();
}

}  // namespace neural::io
