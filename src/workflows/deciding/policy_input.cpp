#include "workflows/deciding/policy_input.h"

#include <array>
#include <filesystem>
#include <fstream>
#include <utility>

#include "core/safetensors.h"
#include "core/stored_errors.h"
#include "model/model_policy.h"
#include "neural/formats/model_file.h"
#include "neural/workflows/apply.h"
#include "policy/matched_batch.h"

namespace neural::workflows {
namespace {

// A pipe can be read only once, so it is taken for a policy.
bool IsModelFile(const std::string& path) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(path, absent)) return false;
  std::array<char, 9> start{};
  std::ifstream(path, std::ios::binary).read(start.data(), start.size());
  // The upper bytes of a header's length are 0, which no JSON text has.
  return formats::BeginsLikeSafetensors({start.data(), start.size()}) && start[7] == 0;
}

}  // namespace

policy::Policy LoadPolicyOrModel(const std::string& path) {
  if (!IsModelFile(path)) return policy::LoadPolicy(path);
  const nn::Classifier model = formats::LoadModel(path);
  if (model.policy() == nullptr) {
    throw Error(Printable(path) + ": the model has no threshold.",
                "Store one with neural threshold --save-to.", "save-to");
  }
  return *model.policy();
}

io::InputOptions InputForPolicy(const policy::Policy& policy, io::InputOptions input) {
  if (input.score_kind == ScoreKind::kProbability) input.score_kind = policy.scores.score_kind;
  if (policy.split == policy::Split::kColumn && input.by.empty()) input.by = {policy.by};
  input.like = policy.scores;
  input.multilabel = policy.split == policy::Split::kTag;
  input.bounded = true;
  return input;
}

void CheckRowsFit(const policy::Policy& policy, const PredictionBatch& batch,
                  bool kind_is_in_doubt) {
  const auto check = [&] {
    const policy::MatchedBatch checked(policy.scores, batch);
    policy::CheckGateGiven(policy, batch);
    if (kind_is_in_doubt) policy::RefuseProbabilities(policy, batch.scores);
  };
  if (batch.source.empty()) return check();
  NamingFile(batch.source, "", check);
}

void ReadForPolicy(const policy::Policy& policy, const RowReader& read,
                   const io::InputOptions& input, const BatchConsumer& consume) {
  bool kind_is_in_doubt = input.score_kind == ScoreKind::kProbability;
  read(InputForPolicy(policy, input), [&](const PredictionBatch& batch) {
    if (batch.rows() > 0) CheckRowsFit(policy, batch, std::exchange(kind_is_in_doubt, false));
    consume(batch);
  });
}

}  // namespace neural::workflows
