#include "report/text_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/text.h"

namespace neural::report {

TextTable::TextTable(std::vector<std::string> headings, size_t left_aligned)
    : left_aligned_(left_aligned) {
  AddRow(std::move(headings));
}

void TextTable::AddRow(std::vector<std::string> cells) {
  for (std::string& cell : cells) cell = Printable(cell);
  rows_.push_back(std::move(cells));
}

std::string TextTable::ToString() const {
  std::vector<size_t> widths;
  for (const auto& row : rows_) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], DisplayWidth(row[i]));
  }
  std::string text;
  for (const auto& row : rows_) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - DisplayWidth(row[i]), ' ');
      line += i < left_aligned_ ? "  " + row[i] + padding : "  " + padding + row[i];
    }
    line.erase(line.find_last_not_of(' ') + 1);
    if (!line.empty()) text += line + '\n';
  }
  return text;
}

std::string Percent(double share) {
  if (std::isnan(share)) return "n/a";
  if (share > 0.9999 && share < 1) return ">99.99%";
  if (share > 0 && share < 0.0001) return "<0.01%";
  return fmt::format("{:.2f}%", 100 * share);
}

std::string Decimal(double value) {
  return std::isnan(value) ? "n/a" : fmt::format("{:.4f}", value);
}

std::string Count(double rows) {
  const bool whole = rows == std::floor(rows) && std::abs(rows) < 0x1p53;
  return whole ? WithCommas(static_cast<int64_t>(rows)) : fmt::format("{:.6g}", rows);
}

}  // namespace neural::report
