#include "neural/policy/decide.h"

#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

#include "neural/core/random.h"
#include "neural/policy/coverage_check.h"
#include "support/error_message.h"

namespace neural::policy {
namespace {

using enum Action;
using neural::testing::FailsSaying;
using ::testing::DoubleNear;
using ::testing::ElementsAre;

Policy PetPolicy(std::vector<Rule> rules, Split split = Split::kNone) {
  return {.scores = {.classes = {"cat", "dog", "owl"}}, .split = split, .rules = std::move(rules)};
}

Predictions PetRows(std::vector<double> scores) {
  return {.schema = {.classes = {"cat", "dog", "owl"}},
          .scores = std::move(scores),
          .score_columns = 3};
}

Decisions DecideRows(const Policy& policy, const Predictions& rows, size_t shortlist = 1) {
  ThreadPool pool(1);
  return Decider(policy).Decide(rows.Batch(), pool, shortlist);
}

TEST(Decider, AcceptsAtOrAboveTheThresholdAndTheFirstOfEqualScoresWins) {
  const Decisions out = DecideRows(PetPolicy({{.accept_from = 0.7}}),
                                   PetRows({0.7, 0.2, 0.1, 0.2, 0.4, 0.4, 0, 0.1, 0.9}));
  EXPECT_THAT(out.predictions, ElementsAre(0, 1, 2));
  EXPECT_THAT(out.confidences, ElementsAre(0.7, 0.4, 0.9));
  EXPECT_THAT(out.actions, ElementsAre(kAccept, kReview, kAccept));
}

TEST(Decider, HoldsBackUnusualRowsOnlyUnderAPolicyThatWasCertifiedSo) {
  Policy policy = PetPolicy({{.accept_from = 0.7}});
  Predictions rows = PetRows({1, 0, 0, 1, 0, 0, 0, 0, 0});
  rows.failures = {Failure::kNone, Failure::kNone, Failure::kInvalid};
  rows.unusual = {0, 1, 0};
  EXPECT_THAT(DecideRows(policy, rows).actions, ElementsAre(kAccept, kAccept, kReview));
  policy.gated = true;
  EXPECT_THAT(DecideRows(policy, rows).actions, ElementsAre(kAccept, kReview, kReview));
  EXPECT_THAT(DecideRows(policy, rows).predictions, ElementsAre(0, 0, -1));
  policy.defers = true;
  EXPECT_THAT(DecideRows(policy, rows).actions, ElementsAre(kAccept, kDefer, kDefer));
  rows.unusual.clear();
  EXPECT_TRUE(FailsSaying("unusual", [&] { DecideRows(policy, rows); }));
}

TEST(Decider, NamesTheBestOtherClassForARejectedRow) {
  Policy policy = PetPolicy({{.accept_from = 0.9, .reject_up_to = 0.5}});
  policy.positive = "cat";
  const Decisions out = DecideRows(policy, PetRows({1, 0, 0, 0.6, 0.4, 0, 0.5, 0.2, 0.3}));
  EXPECT_THAT(out.predictions, ElementsAre(0, 0, 2));
  EXPECT_THAT(out.confidences, ElementsAre(1, 0.6, 0.5));
}

// Of a policy that accepted `then` of `certified` rows, and now accepts `now` of `rows`.
bool CoverageChanged(int64_t then, int64_t certified, int now, int rows) {
  const Policy policy = PetPolicy({{.accept_from = 0.7, .rows = certified, .accepted = then}});
  Predictions batch = PetRows({});
  for (int row = 0; row < rows; ++row) {
    batch.scores.insert(batch.scores.end(), {row < now ? 1 : 0.5, row < now ? 0 : 0.5, 0});
  }
  CoverageCheck check(policy);
  check.Add(batch.Batch(), DecideRows(policy, batch));
  return check.Change().has_value();
}

TEST(CoverageCheck, NeedsManyRowsAndAChangeThatIsLargeAndBeyondChance) {
  EXPECT_TRUE(CoverageChanged(150, 300, 200, 200));
  EXPECT_TRUE(CoverageChanged(150, 300, 0, 200));
  EXPECT_FALSE(CoverageChanged(150, 300, 199, 199));
  EXPECT_FALSE(CoverageChanged(500'000, 1'000'000, 5490, 10'000));
  EXPECT_TRUE(CoverageChanged(500'000, 1'000'000, 5510, 10'000));
  // A hundred rows leave ten points of doubt, however many come later.
  EXPECT_FALSE(CoverageChanged(50, 100, 6200, 10'000));
}

TEST(CoverageCheck, IsSilentOnRowsFromTheSameSource) {
  Random random(1);
  const auto successes = [&random](int trials, double chance) {
    int count = 0;
    for (int i = 0; i < trials; ++i) count += random.Uniform() < chance ? 1 : 0;
    return count;
  };
  for (int run = 0; run < 500; ++run) {
    const double share = 0.1 + 0.89 * random.Uniform();
    EXPECT_FALSE(CoverageChanged(successes(100, share), 100, successes(300, share), 300));
  }
}

TEST(Decider, MatchesClassesByNameAndReviewsAClassWithNoRule) {
  Predictions rows = PetRows({0.6, 0.1, 0.3, 0.3, 0.6, 0.1, 0, 0, 1});
  rows.schema.classes = {"owl", "cat", "dog"};
  const Decisions out = DecideRows(PetPolicy({{"cat", 0.7}, {"owl", 0.5}}, Split::kClass), rows, 3);
  EXPECT_THAT(out.predictions, ElementsAre(2, 0, 1));
  EXPECT_THAT(out.actions, ElementsAre(kAccept, kReview, kReview));
  EXPECT_THAT(out.rules, ElementsAre(1, 0, -1));
  EXPECT_EQ(out.runners_up[0].prediction, 1);
  EXPECT_EQ(out.runners_up[1].confidence, 0.1);
}

TEST(Decider, TellsTheTwoWaysToRejectApartAndReviewsAnUnseenSlice) {
  const Policy policy{
      .scores = {.layout = Layout::kOneScore, .classes = {"good", "fraud"}},
      .positive = "fraud",
      .split = Split::kColumn,
      .by = "shop",
      .rules = {{"a", 0.9, 0.25}, {.name = "b", .accept_from = 0.9, .reject_below = 0.25}}};
  Predictions rows{.schema = {.layout = Layout::kOneScore,
                              .classes = {"good", "fraud"},
                              .slice_names = {"b", "new", "a"}},
                   .scores = {0.25, 0.25, 0.2, 1, 0.9},
                   .score_columns = 1,
                   .slices = {2, 0, 0, 1, 2}};
  EXPECT_THAT(DecideRows(policy, rows).actions,
              ElementsAre(kReject, kReview, kReject, kReview, kAccept));
  rows.slices.clear();
  EXPECT_TRUE(FailsSaying("\"shop\"", [&] { DecideRows(policy, rows); }));
}

TEST(Decider, CalibratesLogitsAndLogProbabilitiesAlike) {
  Policy policy = PetPolicy({{.accept_from = 0.5}});
  policy.calibration = {0.5, {0, std::log(8), 0}};
  // Squared, and the second times 8: 0.25, 0.5 and 0.0625.
  Predictions rows = PetRows({0.5, 0.25, 0.25});
  EXPECT_THAT(DecideRows(policy, rows).confidences, ElementsAre(DoubleNear(8.0 / 13, 1e-15)));
  policy.scores.score_kind = rows.schema.score_kind = ScoreKind::kLogit;
  rows.scores = {3 + std::numbers::ln2, 3, 3};
  EXPECT_THAT(DecideRows(policy, rows).confidences, ElementsAre(DoubleNear(8.0 / 13, 1e-15)));
}

TEST(Decider, JudgesASavedPredictionByItsOwnScoreUnlessItOnlyTies) {
  Policy policy = PetPolicy({{.accept_from = 0.4}});
  policy.scores.saved_prediction = true;
  Predictions rows = PetRows({0.7, 0.3, 0, 0.5, 0.5, 0});
  EXPECT_TRUE(FailsSaying("--prediction", [&] { DecideRows(policy, rows); }));
  rows.predictions = {1, 1};
  EXPECT_THAT(DecideRows(policy, rows).predictions, ElementsAre(1, 0));
  EXPECT_THAT(DecideRows(policy, rows).actions, ElementsAre(kReview, kAccept));
}

TEST(Decider, DecidesEachTag) {
  const Policy policy = PetPolicy({{"cat", 0.5}, {"dog"}, {"owl", 0.9, 0.1}}, Split::kTag);
  EXPECT_THAT(DecideRows(policy, PetRows({0.5, 1, 0.1, 0.4, 0, 0.9})).actions,
              ElementsAre(kAccept, kReview, kReject, kReview, kReview, kAccept));
}

TEST(Decider, RefusesOtherRowsThanItWasMadeFor) {
  const auto refused = [](std::string_view words, const Predictions& rows, size_t shortlist = 1) {
    return FailsSaying(words, [&] { DecideRows(PetPolicy({{}}), rows, shortlist); });
  };
  Predictions rows = PetRows({0.5, 0.25, 0.25});
  EXPECT_TRUE(refused("from 1 to 3", rows, 4));
  EXPECT_TRUE(refused("not a probability", PetRows({3, -1, 0})));
  EXPECT_TRUE(refused("NaN", PetRows({std::nan(""), 0, 0})));
  rows.schema.classes[2] = "fox";
  EXPECT_TRUE(refused("They lack \"owl\". It does not know \"fox\".", rows));
  rows.schema.score_kind = ScoreKind::kLogit;
  EXPECT_TRUE(refused("made for probabilities, but these rows have logits", rows));
}

TEST(PolicyFile, ReadsBackWhatWasWritten) {
  Policy policy =
      PetPolicy({{"a", 0.1 + 0.2, 1e-300, {}, 9, 5, 1, 3, 2}, {"\"\n"}}, Split::kColumn);
  policy.by = "shop";
  policy.positive = "dog";
  policy.calibration = {1.5, {0, -0.25, 1.0 / 3}};
  policy.promise = {.goal = "triage", .precision = 0.9, .npv = 0.99, .level = 0.95, .group = "id"};
  EXPECT_EQ(DeserializePolicy(SerializePolicy(policy)), policy);

  policy = PetPolicy({{.accept_from = -std::numeric_limits<double>::infinity()}});
  policy.scores.score_kind = ScoreKind::kRaw;
  EXPECT_EQ(DeserializePolicy(SerializePolicy(policy)), policy);
}

TEST(PolicyFile, NamesWhatIsWrongWithIt) {
  const std::string text = SerializePolicy(PetPolicy({{.accept_from = 0.75}}));
  const auto refused = [&text](std::string_view words, const std::string& from,
                               const std::string& to) {
    std::string changed = text;
    changed.replace(text.find(from), from.size(), to);
    return FailsSaying(words, [&] { DeserializePolicy(changed); });
  };
  EXPECT_TRUE(refused("checksum", "0.75", "0.25"));
  EXPECT_TRUE(refused("newer", "version\": 2", "version\": 3"));
  EXPECT_TRUE(refused("not a policy", "neural-policy", "other"));
  EXPECT_TRUE(refused("damaged", text.substr(100), ""));
  EXPECT_TRUE(refused("not a policy", text, "label,score"));
}

}  // namespace
}  // namespace neural::policy
