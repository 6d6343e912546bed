#include "neural/report/html.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>

#include "neural/core/error.h"
#include "report/comparison_json.h"
#include "report/file_names.h"
#include "report/json.h"
#include "report/page.h"
#include "report/page_model.h"

namespace neural::report {
namespace {

constexpr std::array kHeadlinePrecisions = {0.9, 0.99, 0.999};
constexpr size_t kLongestPictureSide = 96;

// The mean of the square of pixels at (left, top), as far as it lies in the image.
size_t MeanGrey(const GreyImage& image, size_t left, size_t top, size_t side) {
  const size_t right = std::min(left + side, image.width);
  const size_t bottom = std::min(top + side, image.height);
  size_t sum = 0;
  for (size_t y = top; y < bottom; ++y) {
    for (size_t x = left; x < right; ++x) sum += image.pixels[y * image.width + x];
  }
  return sum / ((right - left) * (bottom - top));
}

// A large image is shrunk to about the size at which the page shows it.
Json PictureJson(const GreyImage& image) {
  const size_t pixels = image.pixels.size();
  if (pixels == 0 || image.width == 0 || pixels % image.width != 0 ||
      pixels / image.width != image.height) {
    throw Error(fmt::format("an image of {} x {} for the report has {} pixels.", image.width,
                            image.height, pixels));
  }
  const auto parts = [](size_t length, size_t part) { return (length + part - 1) / part; };
  const size_t side = parts(std::max(image.width, image.height), kLongestPictureSide);
  std::string grey;
  for (size_t top = 0; top < image.height; top += side) {
    for (size_t left = 0; left < image.width; left += side) {
      grey += fmt::format("{:02x}", MeanGrey(image, left, top, side));
    }
  }
  return {
      {"width", parts(image.width, side)}, {"height", parts(image.height, side)}, {"grey", grey}};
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

}  // namespace

std::string ToHtml(const metrics::Evaluation& evaluation, const HtmlOptions& options) {
  Json model = PageModelJson(evaluation, kHeadlinePrecisions);
  model["images"] = PicturesJson(options.mistake_images, evaluation.mistakes.size());
  return PageAround({{"title", options.title},
                     {"description", options.description},
                     {"models", Json::array({std::move(model)})},
                     {"history", PageHistoryJson(options.history)}});
}

std::string ToHtml(const metrics::Comparison& comparison) {
  std::vector<double> precisions;
  std::ranges::set_union(kHeadlinePrecisions, std::array{comparison.precision},
                         std::back_inserter(precisions));
  const auto names = WithoutCommonFolder({comparison.a.name, comparison.b.name});
  Json models = Json::array();
  for (const metrics::ComparedModel* model : {&comparison.a, &comparison.b}) {
    models.push_back(PageModelJson(model->evaluation, precisions));
    models.back()["name"] = names[models.size() - 1];
  }
  return PageAround({{"title", names[0] + " and " + names[1]},
                     {"models", std::move(models)},
                     {"differences", DifferencesJson(comparison)},
                     {"warnings", comparison.warnings}});
}

}  // namespace neural::report
