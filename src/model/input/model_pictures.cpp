#include "model/input/model_pictures.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "model/input/picture_sets.h"
#include "predictions/labels/class_table.h"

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

data::ImageShape PictureShapeFor(const data::Encoder& encoder, std::string_view source) {
  const std::optional<data::ImageShape>& shape = encoder.image_shape();
  if (shape && (shape->channels == 1 || shape->channels == 3)) return *shape;
  throw Error(
      fmt::format("{}: the model was not trained on grey or colour pictures of 0 to 255.", source),
      "Give rows like those that it was trained on.");
}

void ReadModelPictures(const DataLocation& location, const ModelInput& model, ThreadPool& pool,
                       const Progress& progress, const std::function<void(const ModelRows&)>& use) {
  const data::ImageShape shape = PictureShapeFor(model.encoder, NameOfInput(location.paths));
  const std::vector<PictureFile> files = PicturesAt(location.paths, progress);
  const ClassTable classes(model.classes);
  // Subfolders that name no class merely sort the pictures.
  const bool has_labels = std::ranges::any_of(
      files, [&](const PictureFile& file) { return classes.Find(file.label) >= 0; });
  const auto hand_on = [&](std::span<const PictureFile* const> some,
                           std::span<const uint8_t> pixels) {
    const std::vector<float> values(pixels.begin(), pixels.end());
    std::vector<int32_t> labels;
    ModelRows rows{.values = {values.data(), some.size(), shape.values()},
                   .has_labels = has_labels,
                   .ids = TextColumn("file")};
    for (const PictureFile* file : some) {
      labels.push_back(classes.Find(file->label));
      rows.other_labels.Add(labels.back() < 0 ? file->label : "");
      rows.ids->Add(file->path);
    }
    rows.labels = labels;
    use(rows);
  };
  if (files.empty()) hand_on({}, {});
  DecodePictures(files, shape, "Predicting", {pool, progress, location.reading.skip_invalid},
                 hand_on);
}

}  // namespace neural::io
