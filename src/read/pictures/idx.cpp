#include "neural/io/idx.h"

#include <fmt/format.h>

#include <filesystem>
#include <string_view>

#include "core/text.h"
#include "neural/core/error.h"
#include "read/pictures/idx_file.h"
#include "read/pictures/idx_test_set.h"

namespace neural::io {
namespace {

constexpr std::string_view kIdxTrainImages = "train-images-idx3-ubyte";
constexpr std::string_view kIdxTrainLabels = "train-labels-idx1-ubyte";
constexpr std::string_view kIdxTestImages = "t10k-images-idx3-ubyte";
constexpr std::string_view kIdxTestLabels = "t10k-labels-idx1-ubyte";

std::optional<std::string> FindIdxFile(const std::string& folder, std::string_view name) {
  std::string dotted(name);
  dotted[dotted.find("-idx")] = '.';
  for (const std::string& spelling : {std::string(name), dotted}) {
    for (const char* ending : {"", ".gz"}) {
      const std::filesystem::path path = std::filesystem::path(folder) / (spelling + ending);
      // Some archives unpack to a folder of the file's name.
      std::error_code ignored;
      if (exists(path, ignored) && !is_directory(path, ignored)) return path.string();
    }
  }
  return std::nullopt;
}

ByteSource OpenIdxFile(const std::string& folder, std::string_view name) {
  if (const auto path = FindIdxFile(folder, name)) return ByteSource::Open(*path);
  std::error_code failure;
  const std::filesystem::directory_iterator listing(folder, failure);
  throw Error(
      failure ? fmt::format("Cannot open the folder {}: {}.", Printable(folder), failure.message())
              : fmt::format("{} has no file {}, plain or .gz.", Printable(folder), name),
      fmt::format("A folder of IDX files holds {} and {}, and for a test set {} and {}.",
                  kIdxTrainImages, kIdxTrainLabels, kIdxTestImages, kIdxTestLabels));
}

data::Dataset ReadIdxSet(const std::string& folder, std::string_view images_name,
                         std::string_view labels_name, size_t known_classes) {
  ByteSource images = OpenIdxFile(folder, images_name);
  return ReadIdxPair(std::move(images), OpenIdxFile(folder, labels_name), known_classes);
}

}  // namespace

IdxFolder ReadIdxFolder(const std::string& folder) {
  IdxFolder sets{ReadIdxSet(folder, kIdxTrainImages, kIdxTrainLabels, 0)};
  if (!FindIdxFile(folder, kIdxTestImages) && !FindIdxFile(folder, kIdxTestLabels)) return sets;
  sets.test = ReadIdxSet(folder, kIdxTestImages, kIdxTestLabels, sets.train.classes());
  const data::ImageShape train = *sets.train.image_shape();
  const data::ImageShape test = *sets.test->image_shape();
  if (train != test) {
    throw Error(fmt::format("{}: the images of {} are {} x {} pixels, but those of {} are {} x {}.",
                            Printable(folder), kIdxTrainImages, train.height, train.width,
                            kIdxTestImages, test.height, test.width),
                "Check that the files belong to one data set.");
  }
  return sets;
}

bool HoldsIdxImages(const std::string& folder) {
  return FindIdxFile(folder, kIdxTrainImages) || FindIdxFile(folder, kIdxTestImages);
}

data::Dataset ReadIdxTestSet(const std::string& folder) {
  return ReadIdxSet(folder, kIdxTestImages, kIdxTestLabels, 0);
}

}  // namespace neural::io
