#include <gtest/gtest.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <stdexcept>

#include "core/os/atomic_file.h"
#include "neural/formats/model_file.h"
#include "neural/workflows/predict.h"
#include "neural/workflows/train.h"
#include "support/error_message.h"

namespace neural::workflows {
namespace {

using testing::FailsSaying;

// Two classes that no line parts, in columns of very different size, with a few gaps.
class FitTest : public ::testing::Test {
 protected:
  FitTest() {
    Random random(1);
    for (size_t row = 0; row < rows_.rows(); ++row) {
      labels_.push_back(static_cast<int32_t>((row + row / 2) % 2));
      rows_(row, 0) = static_cast<float>(row % 2 * 9000 + random.Below(1000));
      rows_(row, 1) = static_cast<float>(row / 2 % 2);
      rows_(row, 2) = row % 5 == 0 ? NAN : 3;
    }
  }

  Examples Rows() const { return {rows_, labels_, {"even", "odd"}, {"a", "b", "c"}}; }

  // Makes a folder that holds the same rows as rows.csv.
  std::string FolderWithRows() const {
    std::string folder = ::testing::TempDir() + "neural-fit-" + std::to_string(getpid());
    std::filesystem::create_directory(folder);
    std::string text = "a,b,c,label\n";
    for (size_t row = 0; row < rows_.rows(); ++row) {
      for (const float value : rows_.view().Row(row)) text += std::to_string(value) + ",";
      text += labels_[row] == 0 ? "even\n" : "odd\n";
    }
    WriteFileAtomically(folder + "/rows.csv", text);
    return folder;
  }

  Tensor rows_{{200, 3}};
  std::vector<int32_t> labels_;
  TrainingOptions options_{.hidden = {{16}}, .learning_rate = 0.03, .epochs = 15};
  ThreadPool pool_{2};
};

TEST_F(FitTest, LearnsUnscaledRows) {
  const TrainingResult result = Fit(Rows(), options_, pool_);
  EXPECT_EQ(result.train_rows, 140U);
  EXPECT_EQ(result.holdout->accuracy, 1);
  EXPECT_EQ(result.classifier.Predict(Tensor({1, 3}, {9500, 0, NAN}))[0].prediction, 1U);
}

TEST_F(FitTest, GivesTheModelThatAFileOfTheSameRowsGives) {
  const std::string folder = FolderWithRows();
  Train({.data = {folder + "/rows.csv"}, .out = folder}, options_, pool_);
  const nn::Classifier loaded = formats::LoadModel(folder + "/model.safetensors");
  const PredictionCounts counts = PredictFile(
      loaded, {.data = {folder + "/rows.csv"}}, [](std::string_view /*text*/) {}, pool_);
  std::filesystem::remove_all(folder);

  EXPECT_EQ(loaded.Probabilities(rows_),
            Fit(Rows(), options_, pool_).classifier.Probabilities(rows_));
  EXPECT_EQ(counts.accepted_and_right, 200);
}

TEST_F(FitTest, KeepsTemperatureOneWhenValidationShowsNoMistake) {
  options_.calibrate = true;
  std::string notes;
  const TrainingResult result =
      Fit(Rows(), options_, pool_, {.on_note = [&](std::string_view note) { notes += note; }});
  EXPECT_EQ(result.classifier.temperature(), 1);
  EXPECT_NE(notes.find("too few mistakes"), std::string::npos);
}

TEST_F(FitTest, HoldsOutWholeGroups) {
  std::vector<int64_t> groups(200);
  for (size_t row = 0; row < groups.size(); ++row) groups[row] = row / 25;
  Examples examples = Rows();
  examples.groups = groups;
  options_.independent = true;
  // Of the 60 rows that are asked for, two groups fit.
  EXPECT_EQ(Fit(examples, options_, pool_).holdout->rows, 50);
  options_.group = "a";
  EXPECT_TRUE(FailsSaying("come with groups", [&] { Fit(examples, options_, pool_); }));
}

TEST_F(FitTest, HoldsOutTheLatestRowsByAColumnWithNoName) {
  for (size_t row = 0; row < rows_.rows(); ++row) rows_(row, 2) = std::floor(row / 70.0);
  options_.time = "3";
  const TrainingResult result = Fit({rows_, labels_, {"even", "odd"}}, options_, pool_);
  EXPECT_EQ(result.split.time, "3");
  EXPECT_EQ(result.holdout->rows, 60);
}

TEST_F(FitTest, StopsWhenProgressThrows) {
  const Progress stop{
      [](std::string_view /*activity*/, double /*share*/) { throw std::domain_error("stop"); }};
  EXPECT_THROW(Fit(Rows(), options_, pool_, stop), std::domain_error);
}

TEST_F(FitTest, KeepsTheCheckpointUnlessTrainingDiverges) {
  const std::string folder = FolderWithRows();
  const auto train_with = [&](const Progress& progress) {
    Train({.data = {folder + "/rows.csv"}, .out = folder}, options_, pool_, progress);
  };
  const Progress stop{[](std::string_view activity, double /*share*/) {
    if (activity.starts_with("Epoch 2")) throw Error("cancelled");
  }};
  EXPECT_TRUE(FailsSaying("cancelled", [&] { train_with(stop); }));
  EXPECT_TRUE(std::filesystem::remove(folder + "/checkpoint.safetensors"));

  options_.optimizer = train::Optimizer::kSgd;
  options_.learning_rate = 1e30;
  EXPECT_TRUE(FailsSaying("diverged", [&] { train_with({}); }));
  EXPECT_FALSE(std::filesystem::exists(folder + "/checkpoint.safetensors"));
  std::filesystem::remove_all(folder);
}

TEST_F(FitTest, RefusesBadRows) {
  const auto fit = [this] { Fit(Rows(), options_, pool_); };
  rows_(4, 1) = INFINITY;
  EXPECT_TRUE(FailsSaying("Row 5 holds inf", fit));
  labels_[2] = 2;
  EXPECT_TRUE(FailsSaying("Row 3 has the label 2", fit));
  labels_.pop_back();
  EXPECT_TRUE(FailsSaying("199 labels", fit));
}

}  // namespace
}  // namespace neural::workflows
