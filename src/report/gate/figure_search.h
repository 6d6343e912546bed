#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "report/json/json.h"

namespace neural::report {

struct FoundFigure {
  std::string owner;  // The class or slice that * stood for; else empty.
  double value = metrics::kUndefined;
  metrics::Interval bounds;  // Of a bounded area.
};

// Follows a gate's key through JSON documents, and gathers the figures that it names.
class FigureSearch {
 public:
  explicit FigureSearch(std::string key) : key_(std::move(key)) {}

  // Whether the key leads into this part of a document.
  bool Enters(std::string_view name) const;
  bool has_wildcard() const;

  // A long list may come an entry at a time, each in a document of its own.
  void Search(const Json& document);

  const std::vector<FoundFigure>& found() const { return found_; }

  // Where the key led furthest, and the names that it could have gone on with.
  std::string Choices() const;

 private:
  bool Follow(const Json& node, std::string_view path, const std::string& owner);
  void NoteChoice(std::string_view path, const std::string& name);

  std::string key_;
  std::vector<FoundFigure> found_;
  size_t furthest_ = 0;  // In the key.
  std::vector<std::string> choices_;
};

}  // namespace neural::report
