#include "model/input/array_roles.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "core/text.h"
#include "neural/core/error.h"
#include "read/table/column_names.h"

namespace neural::io {
namespace {

// Whether any word of a key such as "y_train" passes the test.
template <typename Test>
bool AnyWordOfKey(std::string_view key, Test test) {
  for (size_t start = 0; start < key.size();) {
    const size_t end = std::min(key.find_first_of("_- .", start), key.size());
    if (test(Lowercase(key.substr(start, end - start)))) return true;
    start = end + 1;
  }
  return false;
}

template <typename Test>
std::vector<size_t> IndicesWhere(std::vector<size_t> indices, Test test) {
  std::erase_if(indices, [&test](size_t index) { return !test(index); });
  return indices;
}

std::vector<size_t> AllIndices(size_t count) {
  std::vector<size_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

}  // namespace

bool IsUsualLabelName(std::string_view name) {
  constexpr std::array<std::string_view, 6> kNames = {"label",   "labels", "target",
                                                      "targets", "class",  "y"};
  return std::ranges::find(kNames, Lowercase(name)) != kNames.end();
}

std::vector<std::string> ArrayKeys(const std::vector<ArrayReader>& arrays) {
  std::vector<std::string> keys;
  keys.reserve(arrays.size());
  for (const ArrayReader& array : arrays) keys.push_back(array.key());
  return keys;
}

std::optional<ArrayRoles> AssignArrayRoles(const std::vector<ArrayReader>& arrays,
                                           const DataLocation& location, DataPart part,
                                           const std::string& source) {
  const bool label_is_here = location.label && !location.labels_file;
  if (arrays.size() == 1 && (label_is_here || !location.ignore.empty())) {
    throw Error(source + ": an array has no column names for --label or --ignore.",
                "Give its labels with --labels FILE.", "labels");
  }
  if (arrays.size() == 1) return ArrayRoles{};
  const std::vector<std::string> keys = ArrayKeys(arrays);
  const auto is_column = [&](const ArrayReader& array) {
    return array.shape() == std::vector{arrays[0].rows()};
  };
  if (std::ranges::all_of(arrays, is_column) &&
      (arrays.size() > 2 || std::ranges::all_of(arrays, &ArrayReader::is_text)) &&
      std::ranges::none_of(keys,
                           [](const std::string& key) { return key.find("test") != key.npos; })) {
    return std::nullopt;
  }
  std::vector<size_t> all = AllIndices(arrays.size());
  // An array of objects is in the way only where it is needed.
  std::erase_if(all, [&](size_t i) {
    return arrays[i].refusal() && !AnyWordOfKey(keys[i], IsUsualLabelName) && arrays.size() > 2;
  });
  for (const std::string& key : location.ignore) {
    std::erase(all, RequireName(keys, key, source, "--ignore"));
  }
  const auto is_test = [](const std::string& word) { return word == "test"; };
  const auto is_apart = [](const std::string& word) {
    return word == "test" || word == "val" || word == "valid" || word == "validation";
  };
  const auto test = IndicesWhere(all, [&](size_t i) { return AnyWordOfKey(keys[i], is_test); });
  const auto rest = IndicesWhere(all, [&](size_t i) { return !AnyWordOfKey(keys[i], is_apart); });
  std::vector<size_t> chosen = part == DataPart::kTest && !test.empty() ? test : rest;
  if (chosen.empty()) chosen = all;

  auto labels =
      IndicesWhere(chosen, [&](size_t i) { return AnyWordOfKey(keys[i], IsUsualLabelName); });
  if (label_is_here) {
    labels = {RequireName(keys, *location.label, source, "--label")};
  } else if (labels.empty() && chosen.size() > 1) {
    labels = IndicesWhere(chosen, [&](size_t i) { return arrays[i].shape().size() == 1; });
  }
  for (const size_t index : labels) std::erase(chosen, index);
  if (chosen.size() > 1) {
    chosen = IndicesWhere(chosen, [&](size_t i) { return arrays[i].shape().size() > 1; });
  }
  if (chosen.size() != 1 || labels.size() > 1) {
    throw Error(fmt::format("{}: cannot tell the rows and the labels among the arrays {}.", source,
                            ListOfNames(keys)),
                "Save two arrays, named x and y.");
  }
  return ArrayRoles{chosen.front(), labels.empty() ? std::nullopt : std::optional(labels.front()),
                    test.size() > 1 && !rest.empty()};
}

}  // namespace neural::io
