#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "neural/core/progress.h"
#include "neural/core/thread_pool.h"
#include "neural/data/encoder.h"
#include "neural/nn/network.h"
#include "neural/policy/decide.h"

namespace neural::nn {

class Scorer;

// What a classifier says of one row. A row that is not accepted still has its prediction.
struct Answer {
  // An index into the classes, and its probability. In the class view both are of that class, but
  // a rejected row's prediction is the best of the others.
  size_t prediction = 0;
  double confidence = 0;
  bool accepted = true;
  // Only under a policy that can reject. A row that is neither needs review.
  bool rejected = false;
  // It holds what training never showed the model, and so needs review. Only a policy that was
  // certified without the gate decides such a row.
  bool unusual = false;
};

struct Scores {
  std::vector<double> probabilities;  // [rows][classes]
  std::vector<uint8_t> unusual;       // For each row; empty for a classifier with no gate.
};

// What a classifier remembers of its training.
struct Origin {
  std::string label_column;  // Empty where the labels were not a named column.
  size_t table_width = 0;    // The columns of the training table, used or not; 0 for no table.
  int64_t holdout_rows = 0;
  uint64_t holdout_fingerprint = 0;  // Of the labels and probabilities of those rows.
  std::optional<char> decimal_mark;  // Of the training table, where its numbers showed one.
  bool has_numbered_labels =
      false;  // In training, the label 0 stood for the first class, and so on.
  int64_t test_rows = 0;
  uint64_t test_fingerprint = 0;

  bool operator==(const Origin&) const = default;
};

// A trained model with all that it needs in use: raw rows go in, and answers come out, or
// abstentions. A row's result depends neither on the rows beside it nor on the threads.
//
// Copies share the weights, and const calls are safe from many threads at once. To store or load
// one, see neural/formats/model_file.h.
class Classifier {
 public:
  // Throws Error unless the network was built from a NetworkSpec, which is all that a model file
  // can describe, the parts fit each other and the classes are distinct.
  Classifier(data::Encoder encoder, Network network, std::vector<std::string> classes);
  Classifier(data::Encoder encoder, std::shared_ptr<const Scorer> scorer,
             std::vector<std::string> classes);

  const data::Encoder& encoder() const { return encoder_; }
  const Scorer& scorer() const { return *scorer_; }
  // Both throw Error where the scorer is not one network, as that of free text is not.
  const Network& network() const;
  const NetworkSpec& spec() const { return *network().spec(); }
  bool has_gate() const { return encoder_.has_gate(); }
  const std::vector<std::string>& classes() const { return classes_; }

  // Logits are divided by it. Throws Error unless it is finite and above 0.
  double temperature() const { return temperature_; }
  void set_temperature(double temperature);

  // Null where there is none, and every row is accepted.
  const policy::Policy* policy() const { return decider_ ? &decider_->policy() : nullptr; }
  // Throws Error unless it was made for probabilities or logits of these classes.
  void set_policy(std::optional<policy::Policy> policy);
  // A policy of this one threshold. Keeps the view and any calibration, and drops the promise,
  // which was of the old threshold. Throws Error outside 0..1.
  void set_threshold(double threshold);

  const Origin& origin() const { return origin_; }
  void set_origin(Origin origin);

  // Each takes raw rows, as data::Rows describes them, and throws Error for rows of another
  // width, or with a value that is infinite or large enough to overflow the network. Without a
  // pool the calling thread does the work.
  std::vector<Answer> Predict(data::Rows rows) const;
  std::vector<Answer> Predict(data::Rows rows, ThreadPool& pool) const;
  std::vector<double> Probabilities(data::Rows rows) const;  // [rows][classes]
  std::vector<double> Probabilities(data::Rows rows, ThreadPool& pool) const;
  // `progress` hears of a pretrained encoder's download and work.
  Scores Score(data::Rows rows, ThreadPool& pool, const Progress& progress = {}) const;

  // With each row's slice, which a policy with a threshold for each slice cannot do without.
  std::vector<Answer> Predict(data::Rows rows, std::span<const std::string> slices,
                              ThreadPool& pool) const;

  // The answer for one row of Probabilities(), which come before a policy's calibration. Of equal
  // probabilities the first wins. It cannot see whether the row is unusual.
  Answer Decide(std::span<const double> probabilities) const;
  // What Predict answers for the rows of these scores.
  std::vector<Answer> DecideEach(const Scores& scores,
                                 std::span<const std::string> slices = {}) const;

 private:
  Scores ScoreOn(ThreadPool* pool, data::Rows rows, bool with_gate,
                 const Progress& progress = {}) const;
  void ScoreBlock(data::Rows rows, MatrixView<const float> embeddings, size_t first,
                  Scores& scores) const;

  data::Encoder encoder_;
  std::shared_ptr<const Scorer> scorer_;
  std::vector<std::string> classes_;
  double temperature_ = 1;
  Origin origin_;
  std::optional<policy::Decider> decider_;
};

}  // namespace neural::nn
