#include "kernels/scan_cells.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <random>
#include <regex>
#include <string>
#include <vector>

#include "support/every_target.h"

namespace neural::kernels {
namespace {

// Mostly numbers of every length and form, and some with a letter changed.
std::string RandomCell(std::mt19937& random) {
  const auto digits = [&](size_t most) {
    std::string text(random() % (most + 1), '0');
    for (char& digit : text) digit += static_cast<char>(random() % 10);
    return text;
  };
  std::string cell = (random() % 3 == 0 ? "-" : "") + digits(random() % 4 == 0 ? 17 : 2);
  if (random() % 4 != 0) cell += '.' + digits(random() % 2 == 0 ? 17 : 9);
  if (random() % 4 == 0) cell += "e-" + std::to_string(random() % 2) + digits(1);
  if (random() % 8 == 0 && !cell.empty())
    cell[random() % cell.size()] = ".-e +\"/:\xB0"[random() % 9];
  return cell;
}

struct Expected {
  double number = NAN;
  size_t decimals = 0;
};

Expected ReadPlainly(const std::string& cell) {
  static const std::regex kForm(R"(-?(0|[1-9]\d*)(?:\.(\d+)(?:e-(\d\d))?)?)");
  std::smatch parts;
  if (!std::regex_match(cell, parts, kForm) || cell.size() > 15) return {};
  if (parts[3].matched && parts.length(2) + std::stoi(parts[3]) > 22) return {};
  return {std::strtod(cell.c_str(), nullptr),
          parts[3].matched ? ScannedCells::kHasExponent : static_cast<size_t>(parts.length(2))};
}

TEST(ScanCells, AgreesWithStrtodOnEveryShortDecimalAndLeavesTheRest) {
  std::mt19937 random(1);
  const auto scanned = std::make_unique<ScannedCells>();
  for (int round = 0; round < 40; ++round) {
    std::string text;
    std::vector<size_t> ends;
    std::vector<Expected> expected;
    while (text.size() < 130U * round) {
      const std::string cell = RandomCell(random);
      text += cell + ";;;\n\r"[random() % 5];
      if (text.size() > ScannedCells::kMostBytes) break;
      ends.push_back(text.size() - 1);
      expected.push_back(ReadPlainly(cell));
    }
    std::vector<size_t> breaks;
    for (size_t i = 0; i < std::min(text.size(), ScannedCells::kMostBytes); ++i) {
      if (text[i] == '"' || text[i] == '\n' || text[i] == '\r') breaks.push_back(i);
    }
    const char mark = round % 2 == 0 ? '.' : ',';
    std::ranges::replace(text, '.', mark);
    testing::OnEveryTarget([&] {
      ScanCells(text, ';', mark, *scanned);
      ASSERT_EQ(std::vector<size_t>(&scanned->ends[0], &scanned->ends[scanned->count]), ends);
      ASSERT_EQ(std::vector<size_t>(&scanned->breaks[0], &scanned->breaks[scanned->break_count]),
                breaks);
      const bool has_vectors =
          (hwy::SupportedTargets() & (HWY_SSE4 | HWY_AVX2 | HWY_AVX3 | HWY_NEON)) != 0;
      for (size_t i = 0; i < ends.size(); ++i) {
        const double found = scanned->numbers[i];
        if (std::isnan(found) && (!has_vectors || std::isnan(expected[i].number))) continue;
        ASSERT_EQ(found, expected[i].number);
        ASSERT_EQ(std::signbit(found), std::signbit(expected[i].number));
        ASSERT_EQ(scanned->decimals[i], expected[i].decimals);
      }
    });
  }
}

TEST(ScanCells, HoldsAsManyCellsAsThereAreBytes) {
  const auto scanned = std::make_unique<ScannedCells>();
  testing::OnEveryTarget([&] {
    ScanCells(std::string(5000, ','), ',', '.', *scanned);
    EXPECT_EQ(scanned->count, ScannedCells::kMostBytes);
  });
}

}  // namespace
}  // namespace neural::kernels
