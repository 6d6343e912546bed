#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/columns/column_kind.h"
#include "model/columns/fitting.h"
#include "read/table/dictionary.h"

namespace neural::data {

// A column keeps this many of its commonest texts, of those that occur at least twice.
inline constexpr size_t kMostCategories = 100;

struct Categories {
  std::vector<std::string> names;  // In byte order. Each has a feature that is 1 for it and else 0.
  bool marks_missing = false;      // Whether one more feature is 1 where the value is missing.
  // The gate: a text that is none of them is unusual if this is set, and a gap unless gaps are
  // marked.
  bool new_is_unusual = false;
  bool merges_spellings = false;             // See SpellingKey.
  std::vector<std::string> other_spellings;  // Those that training saw.
};

// A raw value is the index of a category, or InputColumn::kOtherText.
class CategoryColumn final : public ColumnKind {
 public:
  // Throws Error unless the names are distinct and in order.
  explicit CategoryColumn(Categories categories);

  std::string_view name() const override { return "category"; }
  CellForm form() const override { return CellForm::kWords; }
  bool may_be_absent() const override { return categories_.marks_missing; }
  float ReadWord(std::string_view text) const override;
  std::vector<FeaturePart> parts() const override;
  void Encode(Cells cells, const FeatureWriter& out) const override;
  void FlagUnusual(Cells cells, std::span<uint8_t> flags) const override;
  void CountOddities(Cells cells, Oddities& counts) const override;
  nlohmann::json Store(const TensorsOut& tensors) const override;
  void Export(const std::string& column_name, ExportedColumns& out) const override;

 private:
  std::string KeyOf(std::string_view text) const;
  size_t features() const { return categories_.names.size() + (categories_.marks_missing ? 1 : 0); }
  bool IsUnseenGap(float value) const;

  Categories categories_;
  bool has_words_ = false;
  bool has_only_booleans_ = false;
  io::Dictionary by_name_;
  std::unordered_map<std::string, float> by_key_;
};

// Equal for texts that differ only in letter case, in runs of spaces and in a full stop at the end,
// as "SOUTH" and "south." do. In a code of one or two letters, such as "Aa", letter case counts.
std::string SpellingKey(std::string_view text);

// Takes every text column that is left.
void FitCategoryColumns(Fitting& fitting);
ColumnKindPtr LoadCategoryColumn(const nlohmann::json& stored, const TensorsIn& tensors);

}  // namespace neural::data
