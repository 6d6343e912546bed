#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>

#include "core/os/atomic_file.h"
#include "neural/workflows/choose_threshold.h"
#include "neural/workflows/compare.h"
#include "neural/workflows/evaluate.h"

namespace neural::workflows {
namespace {

// Nothing in the file says whose score it holds. Spam has the scores 0.9 and 0.4.
class JobTest : public ::testing::Test {
 protected:
  JobTest() { WriteFileAtomically(path_, "label,score\nspam,0.9\nham,0.6\nspam,0.4\nham,0.1\n"); }
  ~JobTest() override { std::filesystem::remove(path_); }

  std::string path_ = ::testing::TempDir() + "neural-job-" + std::to_string(getpid());
  metrics::EvaluationOptions of_spam_{.positive = "spam"};
  ThreadPool pool_{1};
};

TEST_F(JobTest, EachReadsThePositiveClassOfItsEvaluation) {
  EXPECT_EQ(Evaluate({{path_}, {}, of_spam_}, pool_).evaluation.areas.roc_auc, 0.75);
  EXPECT_EQ(ChooseThreshold({{path_}, {}, of_spam_, {metrics::Goal::kBestF1}}, pool_).threshold,
            0.4);
  EXPECT_EQ(
      CompareAndCheck({path_, path_, {}, {of_spam_}}, pool_).comparison.b.evaluation.areas.roc_auc,
      0.75);
}

TEST_F(JobTest, ABoundedEvaluationCountsAtItsGates) {
  of_spam_.bounded = true;
  const EvaluationResult result =
      Evaluate({{path_}, {}, of_spam_, {"tp@0.33>=2", "fp@0.33<=0"}}, pool_);
  EXPECT_TRUE(result.verdicts[0].holds);
  EXPECT_FALSE(result.gates_hold());
}

}  // namespace

}  // namespace neural::workflows
