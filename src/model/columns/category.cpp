#include "model/columns/category.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <memory>
#include <set>
#include <utility>

#include "core/missing.h"
#include "core/stored_json.h"
#include "core/text.h"
#include "model/columns/exported.h"
#include "predictions/labels/class_table.h"
#include "read/table/cell.h"

namespace neural::data {
namespace {

constexpr size_t kLongestCode = 2;

// The spellings that programs give to booleans.
constexpr std::array kBooleanWords = {"true", "True", "TRUE", "false", "False", "FALSE",
                                      "yes",  "Yes",  "YES",  "no",    "No",    "NO",
                                      "1",    "1.0",  "0",    "0.0"};

bool IsBoolean(std::string_view text) { return io::ParseBoolean(text).has_value(); }

std::string AsciiUppercase(std::string text) {
  for (char& letter : text) {
    if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
  }
  return text;
}

}  // namespace

std::string SpellingKey(std::string_view text) {
  std::string key = Normalised(Trimmed(text));
  const auto both_spaces = [](char left, char right) { return left == ' ' && right == ' '; };
  key.erase(std::ranges::unique(key, both_spaces).begin(), key.end());
  if (key.size() > 1 && key.back() == '.') key.pop_back();
  return key.size() > kLongestCode || IsBoolean(key) ? Lowercase(key) : key;
}

CategoryColumn::CategoryColumn(Categories categories) : categories_(std::move(categories)) {
  const std::vector<std::string>& names = categories_.names;
  if (std::ranges::adjacent_find(names, std::greater_equal()) != names.end()) {
    throw Error("The categories of a column are not distinct and in order.");
  }
  has_words_ = std::ranges::any_of(names, io::IsWord);
  has_only_booleans_ =
      names.size() <= 2 && std::ranges::all_of(names, IsBoolean) &&
      (names.size() < 2 || io::ParseBoolean(names[0]) != io::ParseBoolean(names[1]));
  for (const std::string& name : names) {
    by_key_.emplace(KeyOf(name), static_cast<float>(by_name_.Intern(name)));
  }
}

// A database exports True as 1, a spreadsheet saves it as TRUE, and pandas writes the code 3
// as 3.0.
std::string CategoryColumn::KeyOf(std::string_view text) const {
  const std::string plain = has_words_ ? Normalised(text) : io::CanonicalLabel(text);
  if (const std::optional<bool> truth = io::ParseBoolean(plain)) {
    return has_only_booleans_ ? (*truth ? "1" : "0") : Lowercase(plain);
  }
  return categories_.merges_spellings ? SpellingKey(plain) : plain;
}

float CategoryColumn::ReadWord(std::string_view text) const {
  if (const int32_t exact = by_name_.Find(text); exact >= 0) return static_cast<float>(exact);
  if (IsMissing(text)) return kMissingValue;
  const auto found = by_key_.find(KeyOf(text));
  return found == by_key_.end() ? InputColumn::kOtherText : found->second;
}

std::vector<FeaturePart> CategoryColumn::parts() const {
  if (features() == 0) return {};
  return {{Block::kCategories, features()}};
}

void CategoryColumn::Encode(Cells cells, const FeatureWriter& out) const {
  const auto count = static_cast<float>(categories_.names.size());
  const float of_gap = categories_.marks_missing ? count : -1;
  const MatrixView<float> target = out.Dense(0);
  for (size_t row = 0; row < cells.size(); ++row) {
    const float value = cells.values(row, 0);
    target(row, 0) = value >= 0 && value < count ? value : (std::isnan(value) ? of_gap : -1);
  }
}

// A column with no feature has no effect, whatever it holds.
bool CategoryColumn::IsUnseenGap(float value) const {
  return std::isnan(value) && !categories_.marks_missing && features() > 0;
}

void CategoryColumn::FlagUnusual(Cells cells, std::span<uint8_t> flags) const {
  for (size_t row = 0; row < cells.size(); ++row) {
    const float value = cells.values(row, 0);
    if (IsUnseenGap(value) || (categories_.new_is_unusual && value < 0)) flags[row] = 1;
  }
}

void CategoryColumn::CountOddities(Cells cells, Oddities& counts) const {
  int64_t others = 0;
  int64_t gaps = 0;
  for (size_t row = 0; row < cells.size(); ++row) {
    others += cells.values(row, 0) < 0 ? 1 : 0;
    gaps += IsUnseenGap(cells.values(row, 0)) ? 1 : 0;
  }
  if (others > 0) counts["rare or unseen in training"] += others;
  if (gaps > 0) counts[kUnseenGap] += gaps;
}

Json CategoryColumn::Store(const TensorsOut& /*tensors*/) const {
  Json stored = {{"categories", categories_.names}, {"marks_missing", categories_.marks_missing}};
  if (categories_.new_is_unusual) stored["new_is_unusual"] = true;
  if (categories_.merges_spellings) stored["merges_spellings"] = true;
  if (!categories_.other_spellings.empty()) stored["other_spellings"] = categories_.other_spellings;
  return stored;
}

void CategoryColumn::Export(const std::string& column_name, ExportedColumns& out) const {
  const std::vector<std::string> missing = AllMissingTexts();
  std::set<std::string> texts(missing.begin(), missing.end());
  texts.insert(kBooleanWords.begin(), kBooleanWords.end());
  texts.insert(categories_.other_spellings.begin(), categories_.other_spellings.end());
  for (const std::string& name : categories_.names) {
    texts.insert({name, Lowercase(name), AsciiUppercase(name)});
    if (!has_words_) texts.insert({io::CanonicalLabel(name), io::CanonicalLabel(name) + ".0"});
  }
  ExportedColumns::Category& exported = out.categories.emplace_back();
  exported = {column_name, categories_.names.size(), categories_.marks_missing,
              categories_.new_is_unusual};
  for (const std::string& text : texts) {
    const float value = ReadWord(text);
    if (value != InputColumn::kOtherText) exported.values.emplace_back(text, value);
  }
}

ColumnKindPtr LoadCategoryColumn(const Json& stored, const TensorsIn& /*tensors*/) {
  return std::make_shared<CategoryColumn>(
      Categories{.names = stored.at("categories").get<std::vector<std::string>>(),
                 .marks_missing = stored.at("marks_missing").get<bool>(),
                 .new_is_unusual = stored.value("new_is_unusual", false),
                 .merges_spellings = stored.value("merges_spellings", false),
                 .other_spellings = stored.value("other_spellings", std::vector<std::string>())});
}

}  // namespace neural::data
