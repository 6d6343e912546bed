#include "report/text/terminal_plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace neural::report {
namespace {

// A grid of Braille characters, each two dots wide and four high.
class BrailleCanvas {
 public:
  static constexpr int kColumns = 60;
  static constexpr int kRows = 11;

  // Marks the line between two points; x and y run from 0 to 1, y upward.
  void Line(double from_x, double from_y, double to_x, double to_y) {
    const int steps =
        1 +
        static_cast<int>(2 * kColumns * std::max(std::abs(to_x - from_x), std::abs(to_y - from_y)));
    for (int step = 0; step <= steps; ++step) {
      const double along = static_cast<double>(step) / steps;
      Dot(std::lerp(from_x, to_x, along), std::lerp(from_y, to_y, along));
    }
  }

  std::string Row(int row) const {
    std::string text;
    for (const unsigned dots : cells_[row]) {
      // U+2800 plus the dots, in UTF-8.
      text += dots == 0 ? std::string(" ")
                        : std::string{'\xE2', static_cast<char>(0xA0U | dots >> 6U),
                                      static_cast<char>(0x80U | (dots & 0x3FU))};
    }
    return text.erase(text.find_last_not_of(' ') + 1);
  }

 private:
  void Dot(double x, double y) {
    constexpr std::array<std::array<unsigned, 2>, 4> kDotBits = {
        {{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}};
    const auto across = std::lround(std::clamp(x, 0.0, 1.0) * (2 * kColumns - 1));
    const auto down = std::lround(std::clamp(1 - y, 0.0, 1.0) * (4 * kRows - 1));
    cells_[down / 4][across / 2] |= kDotBits[down % 4][across % 2];
  }

  std::array<std::array<unsigned, kColumns>, kRows> cells_{};
};

// A good model's whole curve lies in the top few percent, so the axis starts just under it.
double PrecisionAxisFloor(const metrics::Curve& curve) {
  double lowest = 1;
  for (size_t point = 0; point < curve.size(); ++point) {
    lowest = std::min(lowest, curve.At(point).precision());
  }
  for (const double floor : {0.99, 0.98, 0.95, 0.9, 0.8, 0.5}) {
    if (lowest >= floor) return floor;
  }
  return 0;
}

}  // namespace

std::string TerminalPlot(const metrics::Evaluation& evaluation) {
  const metrics::Curve curve = evaluation.ViewCurve();
  if (curve.positives() == 0) return "No row is positive, so there is no precision-recall curve.\n";
  const double floor = PrecisionAxisFloor(curve);
  const auto height = [&](size_t point) {
    return (curve.At(point).precision() - floor) / (1 - floor);
  };
  BrailleCanvas canvas;
  double recall = 0;
  for (size_t point = 0; point < curve.size(); ++point) {
    // Steps, as average precision counts them.
    canvas.Line(recall, height(point == 0 ? 0 : point - 1), recall, height(point));
    canvas.Line(recall, height(point), curve.At(point).recall(), height(point));
    recall = curve.At(point).recall();
  }

  std::string text = "precision\n";
  constexpr int kLastRow = BrailleCanvas::kRows - 1;
  for (int row = 0; row <= kLastRow; ++row) {
    const double precision = std::lerp(1.0, floor, static_cast<double>(row) / kLastRow);
    text += row % (kLastRow / 2) == 0 ? fmt::format("{:7.1f}% ┤", 100 * precision) : "         │";
    text += canvas.Row(row) + '\n';
  }
  return text + fmt::format("         └{:─<{}}\n          0%{:^{}}100%\n", "",
                            BrailleCanvas::kColumns, "recall", BrailleCanvas::kColumns - 6);
}

}  // namespace neural::report
