#pragma once

#include <cstddef>
#include <vector>

#include "model/columns/column_kind.h"
#include "model/columns/fitting.h"
#include "text/vocabulary.h"

namespace neural::data {

// A column of free text. Its features are its known n-grams.
class FreeTextColumn : public ColumnKind {
 public:
  // What is usual: see text/familiarity.h.
  struct Gate {
    double least_known_share = 0;
    bool may_be_empty = false;
  };

  FreeTextColumn(text::Vocabulary vocabulary, Gate gate);

  std::string_view name() const override { return "text"; }
  CellForm form() const override { return CellForm::kStrings; }
  bool may_be_absent() const override { return gate_.may_be_empty; }
  std::vector<FeaturePart> parts() const override;
  void Encode(Cells cells, const FeatureWriter& out) const override;
  void FlagUnusual(Cells cells, std::span<uint8_t> flags) const override;
  void CountOddities(Cells cells, Oddities& counts) const override;
  nlohmann::json Store(const TensorsOut& tensors) const override;

 private:
  text::Vocabulary vocabulary_;
  Gate gate_;
};

void FitFreeTextColumns(Fitting& fitting);
ColumnKindPtr LoadFreeTextColumn(const nlohmann::json& stored, const TensorsIn& tensors);

}  // namespace neural::data
