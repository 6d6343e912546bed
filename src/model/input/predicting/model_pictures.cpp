#include "model/input/predicting/model_pictures.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "model/input/picture_sets.h"
#include "predictions/labels/class_matcher.h"

namespace neural::io {
namespace {

std::vector<PictureFile> PicturesAt(const std::vector<std::string>& paths,
                                    const Progress& progress) {
  std::vector<PictureFile> files;
  for (const std::string& path : paths) {
    std::error_code absent;
    if (!std::filesystem::is_directory(path, absent)) {
      files.push_back({path});
      continue;
    }
    const PictureParts parts = FindPictureParts(path);
    std::ranges::move(ListPictures(parts.test.value_or(parts.training), progress),
                      std::back_inserter(files));
  }
  return files;
}

}  // namespace

bool ArePictures(const std::vector<std::string>& paths) {
  return std::ranges::all_of(paths, [](const std::string& path) {
    return IsPictureFolder(path, true) ? !IsFolderOfTables(path) : IsPictureName(path);
  });
}

PictureForm PictureFormFor(const data::Encoder& encoder, std::string_view source) {
  const std::optional<data::ImageShape> shape = encoder.image_shape();
  if (shape && (shape->channels == 1 || shape->channels == 3))
    return {*shape, encoder.pixel_range()};
  throw Error(
      fmt::format("{}: the model was not trained on grey or colour pictures of 0 to 255.", source),
      "Give rows like those that it was trained on.");
}

void ReadModelPictures(const DataLocation& location, const ModelInput& model, ThreadPool& pool,
                       const Progress& progress, const std::function<void(const ModelRows&)>& use) {
  const PictureForm form = PictureFormFor(model.encoder, NameOfInput(location.paths));
  const data::ImageShape shape = form.shape;
  const std::vector<PictureFile> files = PicturesAt(location.paths, progress);
  const ClassMatcher classes(KnownClasses(model.classes, model.has_numbered_labels));
  // Subfolders that name no class merely sort the pictures.
  const bool has_labels = std::ranges::any_of(
      files, [&](const PictureFile& file) { return classes.Find(file.label) >= 0; });
  // `pixels` are those of the files, or none for files that could not be read.
  const auto hand_on = [&](std::span<const PictureFile> some, std::span<const uint8_t> pixels) {
    std::vector<float> values(pixels.begin(), pixels.end());
    values.resize(some.size() * shape.values());
    const std::vector<uint8_t> invalid(some.size(), pixels.empty() ? 1 : 0);
    std::vector<int32_t> labels;
    ModelRows rows{.values = MatrixView<const float>(values.data(), some.size(), shape.values()),
                   .has_labels = has_labels,
                   .ids = TextColumn("file"),
                   .invalid = invalid};
    for (const PictureFile& file : some) {
      labels.push_back(std::max(classes.Find(file.label), -1));
      rows.other_labels.Add(labels.back() < 0 ? file.label : "");
      rows.ids->Add(file.path);
    }
    rows.labels = labels;
    use(rows);
  };
  const PictureFile* next = files.data();
  const auto pass_damaged_up_to = [&](const PictureFile* end) {
    for (; next != end; ++next) {
      if (location.keeps_invalid) hand_on({next, 1}, {});
    }
  };
  const auto hand_on_runs = [&](std::span<const PictureFile* const> sound,
                                std::span<const uint8_t> pixels) {
    for (size_t first = 0, end = 0; first < sound.size(); first = end) {
      pass_damaged_up_to(sound[first]);
      for (; end < sound.size() && sound[end] == next; ++end) ++next;
      hand_on({sound[first], end - first},
              pixels.subspan(first * shape.values(), (end - first) * shape.values()));
    }
  };
  hand_on({}, {});
  DecodePictures(files, form, "Predicting", {pool, progress, location.reading.skip_invalid},
                 hand_on_runs);
  pass_damaged_up_to(files.data() + files.size());
}

}  // namespace neural::io
