#include "workflows/training/plan/pictures.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "core/text.h"
#include "core/whole_number.h"
#include "data/picture_arrays.h"
#include "model/input/picture_sets.h"
#include "neural/core/error.h"

namespace neural::workflows {
namespace {

bool AsksForAugmentation(const TrainingOptions& options) {
  return options.augment || options.shift.value_or(0) > 0 || options.flip.value_or(false);
}

// Halves the picture until it is at most 8 pixels long, and once more at the full width. Colour,
// which mostly means photographs, gets twice the width and one more block.
std::vector<nn::Block> DefaultBlocks(data::ImageShape shape) {
  using enum nn::Block::Kind;
  const bool is_grey = shape.channels == 1;
  const size_t widest = is_grey ? 64 : 128;
  const auto [shorter, longer] = std::minmax(shape.height, shape.width);
  size_t halvings = 0;
  while (longer >> halvings > 8 && shorter >> halvings >= 2) ++halvings;
  std::vector<nn::Block> blocks;
  for (size_t left = halvings; left > 0; --left) {
    blocks.push_back({kMaxPooled, std::max<size_t>(widest >> left, is_grey ? 32 : 16)});
  }
  const bool can_pool = shorter >> halvings >= 2;
  blocks.push_back({can_pool ? kMaxPooled : kConvolution, widest});
  if (!is_grey) blocks.push_back({kConvolution, widest});
  return blocks;
}

// Whether the outermost pixels are nearly all alike, as around handwriting.
bool HasBlankMargin(const data::Dataset& images) {
  const auto [height, width, channels] = *images.image_shape();
  size_t looked_at = 0;
  size_t marked = 0;
  for (size_t row = 0; row < images.rows(); row += 1 + images.rows() / 1000) {
    const std::span<const uint8_t> pixels = images.Pixels(row);
    const auto look = [&](size_t pixel) {
      ++looked_at;
      marked += std::abs(pixels[pixel * channels] - pixels[0]) > 16 ? 1 : 0;
    };
    for (size_t x = 0; x < 2 * width; ++x) look(x % 2 * (height - 1) * width + x / 2);
    for (size_t y = 0; y < 2 * height; ++y) look(y / 2 * width + y % 2 * (width - 1));
  }
  return marked * 50 < looked_at;
}

// Grey pictures that fill their frame are mostly aligned, and a short run fits them better unmoved.
size_t DefaultShift(const TrainingOptions& options, const data::Dataset& images) {
  if (!images.image_shape() || options.augment) return 0;
  const auto [height, width, channels] = *images.image_shape();
  const bool helps = channels > 1 || *options.epochs >= 20 || HasBlankMargin(images);
  return helps ? std::min(height, width) / 14 : 0;
}

}  // namespace

data::ImageShape ParsePictureSize(std::string_view text) {
  const size_t cross = text.find('x');
  const auto side = [text](std::string_view digits) {
    const size_t length = WholeTextAsInteger<size_t>(digits).value_or(0);
    if (length == 0) {
      throw Error(fmt::format("{} is not a size.", Quoted(text)),
                  "Give --size the pixels of a side, like 64, or height and width, like 48x64.",
                  "size");
    }
    return length;
  };
  return {side(text.substr(0, cross)), side(cross == text.npos ? text : text.substr(cross + 1))};
}

bool AsksForPictures(const TrainingOptions& options) {
  return options.size || AsksForAugmentation(options);
}

void CheckPictureSize(const TrainingOptions& options) {
  const auto [height, width, channels] = options.size.value_or(data::ImageShape{1, 1});
  if (std::min(height, width) == 0 || std::max(height, width) > io::kLongestPictureSide) {
    throw Error(fmt::format("--size takes 1 to {} pixels a side, not {} x {}.",
                            io::kLongestPictureSide, height, width),
                {}, "size");
  }
}

void SettlePictures(data::RawTable& table, const TrainingOptions& options) {
  CheckPictureSize(options);
  const bool is_cnn = options.model == Model::kCnn;
  if (!is_cnn && !options.blocks.empty()) {
    throw Error("Only a convolutional network has blocks.",
                "Add --model cnn, or leave out --blocks.", "model");
  }
  if (!is_cnn && !AsksForPictures(options)) return;
  if (options.augment && !options.size && !table.rows.are_images() && table.sides.size() < 2) {
    throw Error(
        "--augment distorts images, and these rows are not such.",
        "Leave it out, or give a folder of pictures or an integer array [rows, height, width].",
        "augment");
  }
  data::KeepAsImagesIfBytes(table, data::PictureShapeOf(table, options.size));
  if (table.rows.are_images()) return;
  if (AsksForAugmentation(options)) {
    throw Error("Only pixels that are whole numbers from 0 to 255 can be distorted.",
                "Save them as uint8, or leave out --augment, --shift and --flip.", "augment");
  }
  const MatrixView<const float> values = table.rows.values();
  for (size_t row = 0; row < values.rows() && is_cnn; ++row) {
    if (std::ranges::none_of(values.Row(row), [](float value) { return std::isnan(value); }))
      continue;
    throw Error(data::PlaceOfRow(table, row) + ": a pixel is missing.",
                "Fill it in, or delete the row.");
  }
}

void FillCnnDefaults(TrainingOptions& options, const data::RawTable& table, size_t rows) {
  const data::ImageShape shape = data::PictureShapeOf(table, options.size);
  const auto fill = [](auto& option, const auto& value) { option = option.value_or(value); };
  const bool is_grey = shape.channels == 1;
  // On grey pictures, a hidden layer did more for its cost than a further block.
  fill(options.hidden, std::vector<size_t>(is_grey && options.blocks.empty() ? 1 : 0, 256));
  if (options.blocks.empty()) options.blocks = DefaultBlocks(shape);
  // With four times the rows, half the epochs.
  const double epochs = (is_grey ? 10 : 15) * std::sqrt(50'000.0 / rows);
  fill(options.epochs, std::clamp<size_t>(std::lround(epochs), 5, 60));
  const size_t largest_batch = is_grey && rows >= 30'000 ? 128 : 64;
  fill(options.batch_size, std::clamp<size_t>(std::bit_floor(rows / 16), 16, largest_batch));
  fill(options.warm_up, 0.15);
  fill(options.dropout, 0.2);
  fill(options.shift, DefaultShift(options, table.rows.images));
  if (options.optimizer != train::Optimizer::kAdamW) return;
  fill(options.learning_rate, 0.005);
  fill(options.weight_decay, std::min(is_grey ? 0.2 : 0.1, 0.01 / *options.learning_rate));
}

bool IsWorthMirroring(const data::RawTable& table, const TrainingOptions& options) {
  return options.model == Model::kCnn && !options.augment && table.rows.are_images() &&
         table.rows.images.image_shape()->channels > 1;
}

std::optional<data::Augmentation> AugmentationOf(const TrainingOptions& options) {
  if (options.encoder || !AsksForAugmentation(options)) return std::nullopt;
  data::Augmentation limits;
  if (!options.augment) limits = {.shift = 0, .rotation_degrees = 0, .scale = 0, .elastic = 0};
  limits.shift_pixels = *options.shift;
  limits.flip = *options.flip;
  return limits;
}

std::string DescribeAugmentation(const TrainingOptions& options) {
  std::vector<std::string> ways;
  if (*options.shift > 0) {
    ways.push_back(fmt::format("shifted by up to {} pixel{} (--shift)", *options.shift,
                               *options.shift == 1 ? "" : "s"));
  }
  if (*options.flip) ways.emplace_back("mirrored (--no-flip)");
  if (ways.empty()) return "";
  return fmt::format("In training, pictures are {}.", fmt::join(ways, " and "));
}

}  // namespace neural::workflows
