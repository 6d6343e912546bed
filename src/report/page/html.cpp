#include "neural/report/html.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "compare/verdict.h"
#include "neural/core/error.h"
#include "report/json/comparison_json.h"
#include "report/json/json.h"
#include "report/page/page.h"
#include "report/page/page_model.h"
#include "report/page/page_texts.h"
#include "report/slices/selection.h"
#include "report/words/comparison_words.h"
#include "report/words/file_names.h"
#include "report/words/number_text.h"

namespace neural::report {
namespace {

constexpr size_t kLongestTitle = 1000;
constexpr size_t kLongestPictureSide = 96;

// The mean of the square of pixels at (left, top), as far as it lies in the image.
size_t MeanLevel(const GreyImage& image, size_t channel, size_t left, size_t top, size_t side) {
  const size_t right = std::min(left + side, image.width);
  const size_t bottom = std::min(top + side, image.height);
  size_t sum = 0;
  for (size_t y = top; y < bottom; ++y) {
    for (size_t x = left; x < right; ++x)
      sum += image.pixels[(y * image.width + x) * image.channels + channel];
  }
  return sum / ((right - left) * (bottom - top));
}

// A large image is shrunk to about the size at which the page shows it.
Json PictureJson(const GreyImage& image) {
  const size_t pixels = image.pixels.size() / (image.channels == 3 ? 3 : 1);
  if (pixels == 0 || pixels * image.channels != image.pixels.size() || image.width == 0 ||
      pixels % image.width != 0 || pixels / image.width != image.height) {
    throw Error(fmt::format("an image of {} x {} for the report has {} pixels.", image.width,
                            image.height, pixels));
  }
  const auto parts = [](size_t length, size_t part) { return (length + part - 1) / part; };
  const size_t side = parts(std::max(image.width, image.height), kLongestPictureSide);
  std::string levels;
  for (size_t top = 0; top < image.height; top += side) {
    for (size_t left = 0; left < image.width; left += side) {
      for (size_t channel = 0; channel < image.channels; ++channel) {
        levels += fmt::format("{:02x}", MeanLevel(image, channel, left, top, side));
      }
    }
  }
  Json picture = {{"width", parts(image.width, side)},
                  {"height", parts(image.height, side)},
                  {image.channels == 1 ? "grey" : "colour", levels}};
  if (!image.name.empty()) picture["name"] = image.name;
  return picture;
}

Json PicturesJson(const std::vector<GreyImage>& images, size_t mistakes) {
  if (!images.empty() && images.size() != mistakes) {
    throw Error(fmt::format("the report got {} images for {} mistakes.", images.size(), mistakes),
                "Give one for each mistake, or none.");
  }
  Json pictures = Json::array();
  for (const GreyImage& image : images) pictures.push_back(PictureJson(image));
  return pictures;
}

Json PageHistoryJson(const std::vector<HistoryEpoch>& history) {
  Json epochs = Json::array();
  for (const HistoryEpoch& epoch : history) {
    epochs.push_back({{"loss", epoch.loss},
                      {"validation_loss", epoch.validation_loss},
                      {"accuracy", epoch.accuracy},
                      {"test_accuracy", epoch.test_accuracy}});
  }
  return epochs;
}

Json PageFrameJson(const HtmlOptions& options) {
  Json gates = Json::array();
  for (const Gate::Verdict& gate : options.gates) {
    gates.push_back({{"holds", gate.holds}, {"explanation", gate.explanation}});
  }
  return {{"title", Abridged(options.title, kLongestTitle)},
          {"description", options.description},
          {"history", PageHistoryJson(options.history)},
          {"gates", std::move(gates)}};
}

// The test of one figure on the parts where the models differ most clearly, and who wins how many.
Json PartVerdictsJson(std::span<const metrics::ComparedPart> parts, const metrics::PartWins& wins) {
  constexpr size_t kMostVerdicts = 200;
  Json listed = Json::array();
  for (const size_t i : PartsByConcern(parts, wins.metric)) {
    const metrics::Difference* one = metrics::FindDifference(parts[i].differences, wins.metric);
    if (one == nullptr || std::isnan(one->difference()) || listed.size() == kMostVerdicts) continue;
    listed.push_back(DifferenceJson(*one));
    listed.back().update({{"name", Abridged(parts[i].name)}, {"rows", parts[i].rows}});
  }
  Json verdicts = PartWinsJson(wins);
  verdicts.update({{"all", parts.size()}, {"listed", listed}});
  return verdicts;
}

}  // namespace

std::string ToHtml(const metrics::Evaluation& evaluation, const HtmlOptions& options) {
  const metrics::Curve curve = evaluation.ViewCurve();
  std::vector<double> precisions;
  if (curve.size() > 0) precisions = HeadlinePrecisions(curve, PrecisionInReach(curve));
  Json model = PageModelJson(
      evaluation, curve, precisions,
      ListedParts::Of(evaluation, ClassesByConcern(evaluation), SlicesByConcern(evaluation), 1));
  model["images"] = PicturesJson(options.mistake_images, evaluation.mistakes.size());
  AddTexts(options, evaluation.mistakes.size(), model);
  Json page = PageFrameJson(options);
  page["models"].push_back(std::move(model));
  return PageAround(page);
}

std::string ToHtml(const metrics::Comparison& comparison) { return ToHtml(comparison, {}); }

std::string ToHtml(const metrics::Comparison& comparison, const HtmlOptions& options) {
  const metrics::Evaluation& a = comparison.a.evaluation;
  const std::array curves = {a.ViewCurve(), comparison.b.evaluation.ViewCurve()};
  const metrics::Curve& scored = curves[a.has_scores() ? 0 : 1];
  std::vector<double> precisions;
  if (scored.size() > 0) {
    precisions = HeadlinePrecisions(
        scored, std::max(PrecisionInReach(curves[0]), PrecisionInReach(curves[1])));
  }
  if (comparison.precision != metrics::ComparisonOptions().precision &&
      std::ranges::count(precisions, comparison.precision) == 0) {
    precisions.insert(std::ranges::upper_bound(precisions, comparison.precision),
                      comparison.precision);
  }
  const ListedParts listed = ListedParts::Of(a, ClassesByConcern(a), SlicesByConcern(a), 2);
  const auto names = WithoutCommonFolder({comparison.a.name, comparison.b.name});
  Json page = PageFrameJson(options);
  if (options.title.empty()) page["title"] = names[0] + " and " + names[1];
  for (size_t i = 0; i < 2; ++i) {
    const metrics::ComparedModel& model = i == 0 ? comparison.a : comparison.b;
    page["models"].push_back(PageModelJson(model.evaluation, curves[i], precisions, listed));
    page["models"].back()["name"] = names[i];
  }
  page["differences"] = Json::array();
  for (const metrics::Difference& one : comparison.differences) {
    page["differences"].push_back(DifferenceJson(one));
  }
  const metrics::ComparisonVerdict& verdict = comparison.verdict;
  const auto called = [](const char* letter, const std::string& name) {
    return name.empty() || name == letter ? letter : fmt::format("{} ({})", letter, Abridged(name));
  };
  page["verdict"] = VerdictSentence(verdict, called("A", names[0]), called("B", names[1]));
  page["deciding_metrics"] = verdict.metrics;
  page["groups"] = GroupsSentence(comparison);
  page["slice_verdicts"] = PartVerdictsJson(comparison.slices, verdict.slices);
  if (!verdict.classes.metric.empty()) {
    page["class_verdicts"] = PartVerdictsJson(comparison.per_class, verdict.classes);
  }
  page["warnings"] = comparison.warnings;
  return PageAround(page);
}

}  // namespace neural::report
