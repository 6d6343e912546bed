#include "report/gate/figure_search.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "core/text.h"

namespace neural::report {
namespace {

constexpr size_t kMostChoices = 40;

// What follows "name." in `path`, or "" if `path` is the name.
std::optional<std::string_view> PathAfter(std::string_view name, std::string_view path) {
  if (path == name) return "";
  if (path.starts_with(name) && path[name.size()] == '.') return path.substr(name.size() + 1);
  return std::nullopt;
}

// The same, if `path` begins with "*", or with "column=*" and the name is of that column.
std::optional<std::string_view> PathAfterWildcard(std::string_view name, std::string_view path) {
  const size_t star = path.find('*');
  if (star == std::string_view::npos || (star > 0 && path[star - 1] != '=') ||
      !name.starts_with(path.substr(0, star))) {
    return std::nullopt;
  }
  return PathAfter(path.substr(0, star + 1), path);
}

// An entry of a class, a slice or a column goes by that name alone: its position could be another's
// name.
std::optional<std::string> OwnName(const Json& parent, const Json& child) {
  for (const char* naming : {"class", "slice", "by"}) {
    if (!parent.is_array() || !child.contains(naming)) continue;
    return child[naming].is_null() ? "" : child[naming].get<std::string>();
  }
  return std::nullopt;
}

double NumberOrUndefined(const Json& figure) {
  return figure.is_null() ? metrics::kUndefined : figure.get<double>();
}

}  // namespace

bool FigureSearch::Enters(std::string_view name) const { return PathAfter(name, key_).has_value(); }

bool FigureSearch::has_wildcard() const {
  return key_.find(".*.") != std::string::npos || key_.find("=*.") != std::string::npos;
}

void FigureSearch::Search(const Json& document) {
  if (found_.empty() || has_wildcard()) Follow(document, key_, "");
}

bool FigureSearch::Follow(const Json& node, std::string_view path, const std::string& owner) {
  // Whatever is asked of something undefined is undefined too, but * must stand for something.
  if (node.is_null() ? !path.starts_with('*') : path.empty() && node.is_number()) {
    found_.push_back({owner, NumberOrUndefined(node)});
    return true;
  }
  if (node.is_primitive()) return false;
  bool any = false;
  for (const auto& item : node.items()) {
    const std::optional<std::string> own = OwnName(node, item.value());
    const std::string& name = own ? *own : item.key();
    if (!item.value().is_string()) NoteChoice(path, own && name.empty() ? "*" : name);
    if (const auto rest = own ? PathAfterWildcard(name, path) : std::nullopt) {
      any = Follow(item.value(), *rest, name) || any;
      continue;
    }
    const auto rest = PathAfter(name, path);
    if (!rest || !Follow(item.value(), *rest, owner)) continue;
    const auto bounds = node.find(name + "_bounds");
    if (bounds != node.end() && bounds->is_array()) {
      found_.back().bounds = {NumberOrUndefined(bounds->at(0)), NumberOrUndefined(bounds->at(1))};
    }
    return true;
  }
  return any;
}

void FigureSearch::NoteChoice(std::string_view path, const std::string& name) {
  const size_t place = key_.size() - path.size();
  if (place > furthest_) choices_.clear();
  furthest_ = std::max(furthest_, place);
  if (place == furthest_ && choices_.size() <= kMostChoices &&
      std::ranges::count(choices_, name) == 0) {
    choices_.push_back(name);
  }
}

std::string FigureSearch::Choices() const {
  if (furthest_ == 0) return "";
  std::string_view before = std::string_view(key_).substr(0, furthest_);
  if (before.ends_with('.')) before.remove_suffix(1);
  std::string names;
  for (size_t i = 0; i < choices_.size(); ++i) {
    names += (i == 0 ? "" : ", ") + (i < kMostChoices ? Quoted(choices_[i]) : "...");
  }
  return fmt::format("{} can go on with {}.", Quoted(before), names);
}

}  // namespace neural::report
