#include "workflows/training/plan/mirrored_embeddings.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "model/encoders/embedded_columns.h"
#include "model/encoders/square_picture.h"
#include "read/pictures/resize.h"

namespace neural::workflows {
namespace {

// Mirroring doubles the time of embedding, and the more pictures there are, the less it adds.
constexpr size_t kMostPicturesToMirror = 500;

// Of the squared distance between two classes' means, the share that a mirror may reverse.
constexpr double kLargestReversedShare = 0.1;

Tensor EmbedMirrored(const TrainingSetup& setup, ThreadPool& pool, const Progress& progress) {
  const data::Embedding& embedding = *data::EmbeddingOf(*setup.encoder.columns().front().kind);
  const data::ImageShape shape = *setup.encoder.image_shape();
  const auto picture = [&](size_t i) {
    const io::Orientation mirror{.mirrors_across = true};
    return data::SquarePicture(
        mirror.Turn(io::Picture{shape, setup.table.rows.PixelsAs(setup.split.training[i], shape)}),
        embedding.pretrained().identity().picture_side);
  };
  Tensor mirrored({setup.training.rows(), embedding.width()});
  embedding.pretrained().Embed(picture, mirrored.view(), &pool, progress);
  embedding.Standardise(mirrored.view());
  return mirrored;
}

// The mean of some embeddings.
class EmbeddingMean {
 public:
  void Add(std::span<const float> embedding) {
    sums_.resize(embedding.size());
    for (size_t i = 0; i < embedding.size(); ++i) {
      sums_[i] += embedding[i];
      squares_ += embedding[i] * embedding[i];
    }
    ++count_;
  }

  bool is_measured() const { return count_ > 1; }

  // How far it lies from the true mean by chance, squared.
  double noise() const {
    double of_mean = 0;
    for (const double sum : sums_) of_mean += sum * sum / count_;
    return (squares_ - of_mean) / (count_ - 1) / count_;
  }

  double SquaredDistance(const EmbeddingMean& other) const {
    double total = 0;
    for (size_t i = 0; i < sums_.size(); ++i) {
      total += std::pow(sums_[i] / count_ - other.sums_[i] / other.count_, 2);
    }
    return total;
  }

 private:
  std::vector<double> sums_;
  double squares_ = 0;
  double count_ = 0;
};

// Half of the way from a mirrored picture to the picture is the part of its embedding that a mirror
// reverses. Two classes such as left and right arrows differ in little else.
bool MirrorKeepsClassesApart(const data::Dataset& plain, const Tensor& mirrored, size_t classes) {
  std::vector<EmbeddingMean> whole(classes);
  std::vector<EmbeddingMean> reversed(classes);
  std::vector<float> values(plain.features());
  for (size_t row = 0; row < plain.rows(); ++row) {
    plain.CopyRow(row, values);
    whole[plain.labels()[row]].Add(values);
    for (size_t i = 0; i < values.size(); ++i) values[i] = (values[i] - mirrored(row, i)) / 2;
    reversed[plain.labels()[row]].Add(values);
  }
  for (size_t one = 0; one < classes; ++one) {
    for (size_t other = 0; other < one && whole[one].is_measured(); ++other) {
      if (!whole[other].is_measured()) continue;
      const double noise = reversed[one].noise() + reversed[other].noise();
      const double in_reversed = reversed[one].SquaredDistance(reversed[other]) - noise;
      const double in_whole =
          whole[one].SquaredDistance(whole[other]) - whole[one].noise() - whole[other].noise();
      if (in_reversed > std::max(noise, kLargestReversedShare * in_whole)) return false;
    }
  }
  return true;
}

}  // namespace

void SettleMirroredEmbeddings(TrainingSetup& setup, std::optional<bool> asked, ThreadPool& pool,
                              const Progress& progress) {
  const size_t rows = setup.training.rows();
  const size_t classes = setup.table.classes.size();
  // With a picture or two of a class, nothing can show that a mirror harms.
  if (!asked.value_or(rows <= kMostPicturesToMirror && rows >= 3 * classes)) return;
  Tensor mirrored = EmbedMirrored(setup, pool, progress);
  if (!asked && !MirrorKeepsClassesApart(setup.training, mirrored, classes)) {
    return progress.Note(
        "Some classes differ in what a mirror reverses, so the pictures are not mirrored "
        "(--flip).");
  }
  setup.options.flip = true;
  setup.mirrored = std::move(mirrored);
}

}  // namespace neural::workflows
