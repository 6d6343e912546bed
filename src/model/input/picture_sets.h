#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/raw_rows.h"
#include "neural/core/progress.h"
#include "neural/core/thread_pool.h"
#include "neural/data/pixel_range.h"
#include "read/pictures/picture_files.h"

// Many picture files at a time, decoded side by side.
namespace neural::io {

inline constexpr size_t kLongestPictureSide = 1024;  // Of what a model takes.

struct PictureReading {
  ThreadPool& pool;
  const Progress& progress;
  bool skip_invalid = false;  // Leave out a damaged picture and count it, rather than throw Error.
};

// What every picture of one model is made into.
struct PictureForm {
  data::ImageShape shape;
  std::optional<data::PixelRange> range;  // For pictures of more than 8 bits.
};

// Hands out the pictures in their order, a few megabytes at a time, each made to fit `form`.
using UsePictures =
    std::function<void(std::span<const PictureFile* const> files, std::span<const uint8_t> pixels)>;
void DecodePictures(std::span<const PictureFile> files, const PictureForm& form,
                    std::string_view activity, const PictureReading& how, const UsePictures& use);

// A folder with a subfolder for each class. Without a `size`, it is that of a typical picture, up
// to 64 pixels a side. The pictures are kept grey if all of them are.
data::RawTable ReadTrainingPictures(const std::string& folder, std::optional<data::ImageShape> size,
                                    const PictureReading& how);

// The same for a model that has its form and its classes.
data::RawRows ReadTestPictures(const std::string& folder, const PictureForm& form,
                               const std::vector<std::string>& classes, const PictureReading& how);

}  // namespace neural::io
