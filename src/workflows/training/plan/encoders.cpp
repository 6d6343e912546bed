#include "workflows/training/plan/encoders.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "core/text.h"
#include "data/picture_arrays.h"
#include "model/encoders/embedded_columns.h"
#include "model/encoders/square_picture.h"
#include "model/scorers/network_scorer.h"
#include "neural/core/error.h"

namespace neural::workflows {
namespace {

void SettlePicturesToEmbed(data::RawTable& table, TrainingOptions& options) {
  const auto flags = std::to_array<std::pair<bool, const char*>>({
      {options.size && !table.rows.files.empty(), "--size"},
      {options.augment, "--augment"},
      {options.shift.value_or(0) > 0, "--shift"},
      {!options.blocks.empty(), "--blocks"},
  });
  for (const auto& [is_given, flag] : flags) {
    if (!is_given) continue;
    throw Error(
        fmt::format("An encoder takes each picture whole and at its own size, with no {}.", flag),
        fmt::format("Leave out {} or --encoder.", flag), "encoder");
  }
  const data::ImageShape shape = data::PictureShapeOf(table, options.size);
  data::CheckEncoderTakes(shape);
  data::KeepAsImagesIfBytes(table, shape);
  if (!table.rows.are_images()) {
    throw Error("An encoder takes pixels that are whole numbers from 0 to 255.",
                "Give them as uint8.");
  }
  if (options.model == Model::kCnn) options.model = Model::kMlp;
}

}  // namespace

std::shared_ptr<const encoders::Pretrained> OpenEncoderOfRun(data::RawTable& table,
                                                             TrainingOptions& options,
                                                             const Progress& progress) {
  if (!options.encoder) return nullptr;
  const bool are_texts = options.model == Model::kText;
  if (!are_texts && !table.rows.are_images() && table.sides.size() < 2 && !options.size) {
    throw Error("An encoder reads free text or pictures, and this model has neither.",
                "Name a column of text with --text and leave out --model, or leave out --encoder.",
                "text");
  }
  if (!are_texts) SettlePicturesToEmbed(table, options);
  auto pretrained = std::make_shared<const encoders::Pretrained>(*options.encoder, progress);
  if (are_texts == (pretrained->identity().picture_side == 0)) return pretrained;
  throw Error(fmt::format("The encoder {} cannot read {}.", Quoted(*options.encoder),
                          are_texts ? "texts" : "pictures"),
              are_texts ? "Try --encoder minilm for English, or else multilingual."
                        : "Try --encoder dinov2.",
              "encoder");
}

void SuggestEncoder(const data::RawTable& table, const TrainingOptions& options,
                    const Progress& progress) {
  constexpr size_t kFewPicturesOfClass = 400;
  const size_t each = table.rows.rows() / table.classes.size();
  if (options.encoder || table.rows.files.empty() || each >= kFewPicturesOfClass) return;
  progress.Note(fmt::format(
      "With about {} pictures a class, a network that starts from nothing learns little.\n"
      "For photos, try --encoder dinov2, which downloads a pretrained one (88 MB).",
      each));
}

void FillPictureHeadDefaults(TrainingOptions& options, size_t rows) {
  const auto fill = [](auto& option, const auto& value) { option = option.value_or(value); };
  fill(options.hidden, std::vector<size_t>());
  fill(options.batch_size, std::clamp<size_t>(rows / 8, 16, 128));
  fill(options.epochs, size_t{100});
  if (options.optimizer != train::Optimizer::kAdamW) return;
  fill(options.learning_rate, 0.001);
  // The fewer the rows, the more easily a model of so many features fits their noise.
  const double decay = std::clamp(3000 / static_cast<double>(rows), 0.5, 10.0);
  fill(options.weight_decay, std::min(decay, 0.01 / *options.learning_rate));
}

std::string DescribeEmbeddings(const data::Encoder& encoder) {
  const std::filesystem::path source = data::PretrainedOf(encoder)->source;
  return "the embeddings of " + Printable(source.filename().string());
}

data::Dataset DatasetOfEmbeddings(Tensor embeddings, const data::RawRows& rows,
                                  const data::Encoder& encoder, size_t classes) {
  if (encoder.features() > 0) {
    Tensor dense({rows.rows(), encoder.features()});
    encoder.EncodeDense(rows.view(), dense.view());
    embeddings = nn::BesideEmbedding(embeddings, dense);
  }
  return {std::move(embeddings), rows.labels, classes};
}

}  // namespace neural::workflows
