#include "model/input/picture_sets.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include "core/os/input_file.h"
#include "core/os/machine.h"
#include "core/text.h"
#include "neural/core/error.h"
#include "read/bytes/input_limits.h"
#include "read/pictures/picture.h"

namespace neural::io {
namespace {

constexpr size_t kLargestPictureFile = 512 * kMebibyte;
constexpr size_t kLongestDefaultSide = 64;
constexpr const char* kSubfolderForEachClass =
    "Put the pictures of each class in a subfolder of its name.";

// Calls use(the file's bytes), and puts the file's name and a remedy to any Error of that.
template <typename Use>
auto WithPictureBytes(const std::string& path, const Use& use) {
  const InputFile file(path);
  try {
    if (file.size() > kLargestPictureFile) {
      throw Error(
          fmt::format("a picture may take at most {} MiB.", kLargestPictureFile / kMebibyte));
    }
    std::string bytes(file.size().value_or(0), '\0');
    if (!bytes.empty()) bytes.resize(file.ReadAt(0, bytes));
    return use(bytes);
  } catch (const Error& fault) {
    throw Error(fmt::format("{}: {}", file.name(), fault.cause()),
                fault.remedy().empty() ? "Replace it, or leave it out with --skip-invalid."
                                       : std::string(fault.remedy()),
                fault.option());
  }
}

bool HasColour(std::span<const uint8_t> pixels) {
  for (size_t i = 0; i < pixels.size(); i += 3) {
    if (pixels[i] != pixels[i + 1] || pixels[i] != pixels[i + 2]) return true;
  }
  return false;
}

// By the brightness that the eye sees (ITU-R BT.601).
void MakeGrey(std::vector<uint8_t>& pixels) {
  for (size_t i = 0; i < pixels.size() / 3; ++i) {
    pixels[i] =
        (299 * pixels[3 * i] + 587 * pixels[3 * i + 1] + 114 * pixels[3 * i + 2] + 500) / 1000;
  }
  pixels.resize(pixels.size() / 3);
}

// The median height and width of some of the pictures.
data::ImageShape TypicalShape(std::span<const PictureFile> files) {
  std::vector<size_t> heights;
  std::vector<size_t> widths;
  for (size_t i = 0; i < files.size(); i += 1 + files.size() / 100) {
    try {
      const data::ImageShape shape = WithPictureBytes(files[i].path, PictureShape);
      heights.push_back(shape.height);
      widths.push_back(shape.width);
    } catch (const Error&) {
      continue;  // It is reported when its turn comes.
    }
  }
  if (heights.empty()) return {kLongestDefaultSide, kLongestDefaultSide};
  std::ranges::sort(heights);
  std::ranges::sort(widths);
  const size_t height = heights[heights.size() / 2];
  const size_t width = widths[widths.size() / 2];
  const size_t longest = std::max({height, width, kLongestDefaultSide});
  const auto fit = [longest](size_t side) {
    return std::max(std::min<size_t>(side, 8),
                    (side * kLongestDefaultSide + longest / 2) / longest);
  };
  return {fit(height), fit(width)};
}

// By some of the pictures, among them the first of each class.
std::optional<data::PixelRange> RangeInUse(std::span<const PictureFile> files) {
  PixelRangeFinder finder;
  for (size_t i = 0; i < files.size() && !finder.has_shallow_picture(); ++i) {
    if (i % (1 + files.size() / 200) != 0 && files[i].label == files[i - 1].label) continue;
    try {
      WithPictureBytes(files[i].path, [&finder](std::string_view bytes) { finder.Add(bytes); });
    } catch (const Error&) {
      continue;  // It is reported when its turn comes.
    }
  }
  return finder.range();
}

std::vector<PictureFile> ListLabelledPictures(const std::string& folder, const Progress& progress) {
  std::vector<PictureFile> files = ListPictures(folder, progress);
  const size_t loose = std::erase_if(files, [](const auto& file) { return file.label.empty(); });
  if (files.empty()) {
    throw Error(Printable(folder) + ": no picture lies in a subfolder, so none has a class.",
                kSubfolderForEachClass);
  }
  if (loose > 0) {
    progress.Note(fmt::format("{}: pictures that lie in no class's subfolder are skipped: {}.",
                              Printable(folder), WithCommas(loose)));
  }
  return files;
}

// The pixels of all the files that can be read, which `files` is cut down to.
std::vector<uint8_t> KeepPictures(const std::string& folder, std::vector<PictureFile>& files,
                                  const PictureForm& form, const PictureReading& how) {
  const data::ImageShape shape = form.shape;
  const uint64_t bytes = files.size() * shape.values();
  if (const uint64_t most = MemorySize() / 4 * 3; bytes > most) {
    throw Error(
        fmt::format("{}: {} pictures of {} x {} take {:.1f} GB, and there is room for {:.1f}.",
                    Printable(folder), WithCommas(files.size()), shape.height, shape.width,
                    bytes / 1e9, most / 1e9),
        "Make them smaller with --size, or give fewer.", "size");
  }
  std::vector<uint8_t> all;
  all.reserve(bytes);
  std::vector<PictureFile> kept;
  DecodePictures(files, form, "Reading pictures", how, [&](auto some, auto pixels) {
    for (const PictureFile* file : some) kept.push_back(*file);
    all.insert(all.end(), pixels.begin(), pixels.end());
  });
  if (kept.empty()) throw Error(Printable(folder) + ": none of the pictures can be read.");
  files = std::move(kept);
  return all;
}

std::vector<int32_t> LabelsOfPictures(std::span<const PictureFile> files,
                                      const std::vector<std::string>& classes) {
  std::map<std::string_view, int32_t> indices;
  for (const std::string& name : classes) indices.emplace(name, indices.size());
  std::vector<int32_t> labels;
  for (const PictureFile& file : files) {
    if (!indices.contains(file.label)) {
      throw Error(fmt::format("{}: no training row has the label {}.", Printable(file.path),
                              Quoted(file.label)),
                  "Rename or remove its folder, or train on pictures of that class too.");
    }
    labels.push_back(indices.at(file.label));
  }
  return labels;
}

data::RawRows RowsOfPictures(const std::string& folder, std::span<const PictureFile> files,
                             std::vector<uint8_t> pixels, const PictureForm& form,
                             const std::vector<std::string>& classes) {
  data::RawRows rows{.labels = LabelsOfPictures(files, classes)};
  rows.images = data::Dataset(std::move(pixels), form.shape, rows.labels, classes.size());
  const size_t folder_letters = (std::filesystem::path(folder) / "").string().size();
  for (const PictureFile& file : files) rows.files.push_back(file.path.substr(folder_letters));
  rows.read_picture = [folder, range = form.range](const std::string& file, data::ImageShape size) {
    const auto decode = [&](std::string_view bytes) { return DecodePicture(bytes, size, range); };
    return WithPictureBytes(std::filesystem::path(folder) / file, decode).pixels;
  };
  return rows;
}

}  // namespace

void DecodePictures(std::span<const PictureFile> files, const PictureForm& form,
                    std::string_view activity, const PictureReading& how, const UsePictures& use) {
  struct Outcome {
    std::vector<uint8_t> pixels;
    bool lost_colour = false;
    std::optional<Error> fault;
  };
  const data::ImageShape shape = form.shape;
  const size_t at_once =
      std::max(how.pool.threads(), std::min<size_t>(kMebibyte / shape.values(), 256));
  std::vector<std::string> faults;
  size_t lost_colour = 0;
  for (size_t done = 0; done < files.size(); done += at_once) {
    std::vector<Outcome> outcomes(std::min(at_once, files.size() - done));
    how.pool.ParallelFor(outcomes.size(), [&](size_t i) {
      Outcome& outcome = outcomes[i];
      try {
        const auto decode = [&](std::string_view bytes) {
          return DecodePicture(bytes, shape, form.range);
        };
        outcome.pixels = WithPictureBytes(files[done + i].path, decode).pixels;
      } catch (const Error& fault) {
        outcome.fault = fault;
      }
      if (shape.channels != 1) return;
      outcome.lost_colour = HasColour(outcome.pixels);
      MakeGrey(outcome.pixels);
    });
    std::vector<const PictureFile*> sound;
    std::vector<uint8_t> pixels;
    for (size_t i = 0; i < outcomes.size(); ++i) {
      if (const std::optional<Error>& fault = outcomes[i].fault) {
        if (!how.skip_invalid) throw Error(*fault);
        faults.emplace_back(fault->cause());
        continue;
      }
      sound.push_back(&files[done + i]);
      pixels.insert(pixels.end(), outcomes[i].pixels.begin(), outcomes[i].pixels.end());
      lost_colour += outcomes[i].lost_colour ? 1 : 0;
    }
    use(sound, pixels);
    how.progress.Advance(activity, static_cast<double>(done + outcomes.size()) / files.size());
  }
  if (!faults.empty()) {
    std::string note = "Pictures left out: " + WithCommas(faults.size()) + ".";
    for (size_t i = 0; i < std::min<size_t>(faults.size(), 5); ++i) note += "\n" + faults[i];
    how.progress.Note(note);
  }
  if (lost_colour > 0) {
    how.progress.Note(fmt::format("The model takes grey pictures. Colour ones made grey: {}.",
                                  WithCommas(lost_colour)));
  }
}

data::RawTable ReadTrainingPictures(const std::string& folder, std::optional<data::ImageShape> size,
                                    const PictureReading& how) {
  std::vector<PictureFile> files = ListLabelledPictures(folder, how.progress);
  data::ImageShape shape = size ? *size : TypicalShape(files);
  shape.channels = 3;
  const std::optional<data::PixelRange> range = RangeInUse(files);
  if (range) {
    how.progress.Note(
        fmt::format("The pictures have more than 8 bits. {} becomes black, and {} white.",
                    range->black, range->white));
  }
  std::vector<uint8_t> pixels = KeepPictures(folder, files, {shape, range}, how);
  if (!HasColour(pixels)) {
    MakeGrey(pixels);
    shape.channels = 1;
  }
  data::RawTable table;
  table.pixel_range = range;
  for (const PictureFile& file : files) table.classes.push_back(file.label);
  std::ranges::sort(table.classes, NaturalLess);
  table.classes.erase(std::ranges::unique(table.classes).begin(), table.classes.end());
  if (table.classes.size() < 2) {
    throw Error(fmt::format("{}: all pictures are of the one class {}.", Printable(folder),
                            Quoted(table.classes.front())),
                kSubfolderForEachClass);
  }
  table.rows =
      RowsOfPictures(folder, files, std::move(pixels), {shape, table.pixel_range}, table.classes);
  table.place = [files = std::move(files)](size_t row) { return Printable(files[row].path); };
  return table;
}

data::RawRows ReadTestPictures(const std::string& folder, const PictureForm& form,
                               const std::vector<std::string>& classes, const PictureReading& how) {
  std::vector<PictureFile> files = ListLabelledPictures(folder, how.progress);
  LabelsOfPictures(files, classes);  // A stray class is refused before the long wait.
  std::vector<uint8_t> pixels = KeepPictures(folder, files, form, how);
  return RowsOfPictures(folder, files, std::move(pixels), form, classes);
}

}  // namespace neural::io
