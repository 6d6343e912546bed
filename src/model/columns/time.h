#pragma once

#include <string_view>
#include <utility>

#include "model/columns/number.h"
#include "neural/data/times.h"

namespace neural::data {

// Dates or times of day: a number of seconds that is written as text.
class TimeColumn final : public NumberColumn {
 public:
  TimeColumn(NumberColumn seconds, Times times, DateOrder order)
      : NumberColumn(std::move(seconds)), times_(times), order_(order) {}

  std::string_view name() const override { return "time"; }
  CellForm form() const override { return CellForm::kWords; }
  bool takes_numbers() const override { return true; }
  float ReadWord(std::string_view text) const override;
  ColumnKindPtr ReaderOf(std::span<const std::string> words) const override;
  nlohmann::json Store(const TensorsOut& tensors) const override;
  void Export(const std::string& column_name, ExportedColumns& out) const override;

 private:
  Times times_;
  DateOrder order_;  // Unknown where no date of training left it open.
};

ColumnKindPtr LoadTimeColumn(const nlohmann::json& stored, const TensorsIn& tensors);

// Such as "day, month, year".
std::string_view InWords(DateOrder order);

}  // namespace neural::data
