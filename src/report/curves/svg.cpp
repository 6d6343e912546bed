#include "neural/report/svg.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/text.h"
#include "neural/core/error.h"
#include "report/curves/curve_sample.h"
#include "report/words/number_text.h"

namespace neural::report {
namespace {

constexpr size_t kSvgCurvePoints = 500;

// The frame of the curve, on a card of 640 x 380.
constexpr double kSvgLeft = 76;
constexpr double kSvgRight = 610;
constexpr double kSvgTop = 78;
constexpr double kSvgBottom = 322;

// The attributes hold the light colours, for viewers that read no styles. The card has a ground of
// its own, so either theme reads on any page.
constexpr std::string_view kSvgOpening =
    R"svg(<svg xmlns="http://www.w3.org/2000/svg" width="640" height="380" viewBox="0 0 640 380"
 role="img" font-family="system-ui, Helvetica, Arial, sans-serif" font-size="12" fill="#5a6575">
<title>Precision against recall</title>
<style>@media (prefers-color-scheme: dark) {
svg { fill: #9ca8b8 } .card { fill: #181e27; stroke: #2b3441 } .grid { stroke: #2b3441 }
.ink { fill: #e8ecf2 } .curve { stroke: #5cb3f2 } .dot { fill: #f5a04a; stroke: #181e27 }
}</style>
<rect class="card" x="0.5" y="0.5" width="639" height="379" rx="12" fill="#fff" stroke="#e3e7ed"/>
<text class="ink" x="24" y="34" font-size="16" font-weight="600" fill="#18202b">Precision and recall at every threshold</text>
<text x="343" y="364" text-anchor="middle">Recall</text>
<text transform="translate(26 200) rotate(-90)" text-anchor="middle">Precision</text>
)svg";

std::string XmlText(std::string_view printable) {
  std::string safe;
  for (size_t at = 0; at < printable.size(); ++at) {
    const std::string_view three = printable.substr(at, 3);
    if (three == "\uFFFE" || three == "\uFFFF") {  // Valid UTF-8, but XML has no place for them.
      safe += "\uFFFD";
      at += 2;
    } else if (printable[at] == '<' || printable[at] == '>' || printable[at] == '&') {
      safe += fmt::format("&#{};", static_cast<int>(printable[at]));
    } else {
      safe += printable[at];
    }
  }
  return safe;
}

// Precision runs from 1 down by a few round steps, just far enough to hold the curve.
class PrecisionFrame {
 public:
  explicit PrecisionFrame(double lowest) {
    for (const double step : {0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2}) {
      step_ = step;
      steps_ = std::max(static_cast<int>(std::ceil((1 - lowest) / step - 1e-9)), 2);
      if (steps_ <= 5) break;
    }
  }

  static double X(double recall) { return std::lerp(kSvgLeft, kSvgRight, recall); }
  double Y(double precision) const {
    return std::lerp(kSvgTop, kSvgBottom, (1 - precision) / (step_ * steps_));
  }

  std::string Grid() const {
    std::string lines;
    std::string labels;
    for (int line = 0; line <= steps_; ++line) {
      const double precision = std::max(1 - line * step_, 0.0);
      lines += fmt::format("M{} {:.1f}H{}", kSvgLeft, Y(precision), kSvgRight);
      labels += fmt::format("<text x=\"{}\" y=\"{:.1f}\" text-anchor=\"end\">{:.4g}%</text>\n",
                            kSvgLeft - 8, Y(precision) + 4, 100 * precision);
    }
    for (int percent = 0; percent <= 100; percent += 20) {
      const double x = X(percent / 100.0);
      lines += fmt::format("M{:.1f} {}V{}", x, kSvgTop, kSvgBottom);
      labels += fmt::format("<text x=\"{:.1f}\" y=\"{}\" text-anchor=\"middle\">{}%</text>\n", x,
                            kSvgBottom + 20, percent);
    }
    return fmt::format("<path class=\"grid\" stroke=\"#e3e7ed\" d=\"{}\"/>\n{}", lines, labels);
  }

 private:
  double step_ = 0;
  int steps_ = 0;
};

// In steps, as average precision adds it up.
std::string SvgCurve(const std::vector<RecallAndPrecision>& points, const PrecisionFrame& frame) {
  std::string path = fmt::format("M{} {:.1f}", kSvgLeft, frame.Y(points.front().precision));
  for (const auto& [recall, precision] : points) {
    path += fmt::format("V{:.1f}H{:.1f}", frame.Y(precision), PrecisionFrame::X(recall));
  }
  return fmt::format(
      "<path class=\"curve\" fill=\"none\" stroke=\"#0b6bb8\" stroke-width=\"2.5\" "
      "stroke-linejoin=\"round\" d=\"{}\"/>\n",
      path);
}

// A dot and a label for each threshold, but for those that would cover an earlier one.
std::string SvgThresholds(const std::vector<metrics::ThresholdFigures>& thresholds,
                          const PrecisionFrame& frame) {
  std::string marks;
  std::vector<std::pair<double, double>> taken;
  for (const metrics::ThresholdFigures& figures : thresholds) {
    if (figures.outcomes.accepted() == 0) continue;
    const double x = PrecisionFrame::X(figures.outcomes.recall());
    const double y = frame.Y(figures.outcomes.precision());
    const auto covers = [&](const auto& other) {
      return std::abs(other.first - x) < 44 && std::abs(other.second - y) < 16;
    };
    if (std::ranges::any_of(taken, covers)) continue;
    taken.emplace_back(x, y);
    const bool room_on_left = x > kSvgLeft + 60;
    marks += fmt::format(
        "<circle class=\"dot\" cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"5\" fill=\"#cf5f00\" "
        "stroke=\"#fff\" stroke-width=\"1.5\"/>\n"
        "<text class=\"ink\" x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\" fill=\"#18202b\">{}"
        "</text>\n",
        x, y, x + (room_on_left ? -9 : 9), std::min(y + 15, kSvgBottom - 4),
        room_on_left ? "end" : "start", figures.threshold);
  }
  return marks;
}

std::string SvgSubtitle(const metrics::Evaluation& evaluation) {
  // The view comes last, so that a long name can push nothing else off the card.
  const std::string view = evaluation.positive
                               ? "class " + XmlText(Quoted(*evaluation.positive))
                               : (evaluation.multilabel ? "all tags together" : "top-1 view");
  return fmt::format(
      "<text x=\"24\" y=\"54\">Dots are thresholds. Average precision {} on {} rows, {}.</text>\n",
      Decimal(evaluation.areas.average_precision), WithCommas(evaluation.rows), view);
}

}  // namespace

std::string ToSvg(const metrics::Evaluation& evaluation) {
  if (!evaluation.has_scores()) {
    throw Error("there is no curve to plot: these predictions hold no scores.",
                "Save a score or a confidence with each prediction.");
  }
  const metrics::Curve curve = evaluation.ViewCurve();
  std::vector<RecallAndPrecision> points = SamplePrecisionRecall(curve, kSvgCurvePoints);
  if (points.empty()) {
    throw Error(
        fmt::format("there is no curve to plot: {}, so recall is undefined.",
                    evaluation.positive ? "no row has the label " + Quoted(*evaluation.positive)
                                        : std::string("no answer is right")),
        "Check the labels, or choose another class with --positive.", "positive");
  }
  points.push_back({1, curve.At(curve.size() - 1).precision()});
  double lowest = std::ranges::min(points, {}, &RecallAndPrecision::precision).precision;
  for (const metrics::ThresholdFigures& figures : evaluation.thresholds) {
    lowest = std::fmin(lowest, figures.outcomes.precision());
  }
  const PrecisionFrame frame(lowest);
  return fmt::format("{}{}{}{}{}</svg>\n", kSvgOpening, SvgSubtitle(evaluation), frame.Grid(),
                     SvgCurve(points, frame), SvgThresholds(evaluation.thresholds, frame));
}

}  // namespace neural::report
