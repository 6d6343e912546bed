#include <gtest/gtest.h>

#include <filesystem>
#include <sstream>
#include <string>

#include "core/os/atomic_file.h"
#include "neural/workflows/predict.h"
#include "support/tiny_classifier.h"

namespace neural::workflows {
namespace {

TEST(Routes, TheClassifierAnswersAsPredictWrites) {
  nn::Classifier model = testing::TinyClassifier();
  model.set_policy(policy::Policy{.scores = {.classes = model.classes()},
                                  .positive = "dog",
                                  .rules = {{.accept_from = 0.45, .reject_up_to = 0.2}}});
  const std::string path = ::testing::TempDir() + "routes.csv";
  WriteFileAtomically(path, "size,coat\n12,grey\n13,grey\n16,grey\n");
  ThreadPool pool(1);
  std::stringstream csv;
  PredictFile(model, {.data = {path}}, [&csv](std::string_view text) { csv << text; }, pool);
  std::filesystem::remove(path);

  std::string line;
  std::getline(csv, line);
  std::string decisions;
  for (const nn::Answer& answer : model.Predict(Tensor({3, 2}, {12, 0, 13, 0, 16, 0}))) {
    const std::string decision =
        answer.accepted ? "accept" : (answer.rejected ? "reject" : "review");
    std::getline(csv, line);
    EXPECT_TRUE(line.starts_with(model.classes()[answer.prediction] + ',')) << line;
    EXPECT_TRUE(line.ends_with(decision)) << line;
    decisions += decision + ' ';
  }
  // The dog's probabilities are 1 / (1 + exp(x)), for an x of 0, 0.5 and 2.
  EXPECT_EQ(decisions, "accept review reject ");
}

}  // namespace
}  // namespace neural::workflows
