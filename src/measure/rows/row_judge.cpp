#include "measure/rows/row_judge.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/score_checks.h"
#include "core/score_type.h"
#include "core/softmax.h"
#include "measure/rows/batch_checks.h"

namespace neural::metrics {
namespace {

// A saved prediction is the model's answer, unless it only ties for the highest score.
size_t AnswerOf(std::span<const double> scores, int32_t given) {
  const size_t top = HighestOf(scores);
  if (given < 0) return top;
  return static_cast<size_t>(given) < scores.size() && scores[given] == scores[top] ? top : given;
}

int32_t PlaceOf(size_t label, std::span<const double> scores) {
  if (label >= scores.size()) return std::numeric_limits<int32_t>::max();
  int32_t place = 0;
  for (size_t i = 0; i < scores.size(); ++i) {
    place += static_cast<int>(scores[i] > scores[label]) |
             (static_cast<int>(scores[i] == scores[label]) & static_cast<int>(i < label));
  }
  return place;
}

// Each class's logit less the logsumexp of the others, which keeps rows apart where their
// probabilities round to 1. Returns the logsumexp of all, less the highest logit.
double LogOdds(std::span<const double> logits, size_t top, std::span<double> odds) {
  constexpr double kNever = -std::numeric_limits<double>::infinity();
  double second = kNever;
  for (size_t i = 0; i < logits.size(); ++i) {
    if (i != top) second = std::max(second, logits[i]);
  }
  double others = 0;  // In units of the runner-up, so that it cannot underflow.
  for (size_t i = 0; i < logits.size(); ++i) {
    odds[i] = i == top || second == kNever ? 0 : std::exp(logits[i] - second);
    others += odds[i];
  }
  const double unit = std::exp(second - logits[top]);
  for (size_t i = 0; i < logits.size(); ++i) {
    odds[i] = logits[i] - logits[top] - std::log1p((others - odds[i]) * unit);
  }
  odds[top] = second == kNever ? -kNever : logits[top] - second - std::log(others);
  return std::log1p(others * unit);
}

double ClippedLogLoss(double probability) {
  return -std::log(std::max(probability, kLeastProbability));
}

// Judges a few rows on one thread.
class RowJudge {
 public:
  RowJudge(const ViewedForm& form, JudgedRows& out)
      : form_(form),
        out_(out),
        probabilities_(std::max<size_t>(form.scored_classes.size(), 2)),
        odds_(probabilities_.size()) {}

  // `given` is the answer that came with the row, or -1.
  void Judge(size_t row, std::span<const double> scores, int32_t given) {
    switch (form_.layout) {
      case Layout::kScorePerClass:
        return JudgeScorePerClass(row, scores, given);
      case Layout::kOneScore:
        return JudgeOneScore(row, scores[0], given);
      default:
        return JudgeGivenAnswer(row, scores, given);
    }
  }

 private:
  void JudgeScorePerClass(size_t row, std::span<const double> scores, int32_t given) {
    const size_t answer = AnswerOf(scores, given);
    const size_t label = out_.labels[row];
    out_.place[row] = given < 0 && label == answer ? 0 : PlaceOf(label, scores);
    if (form_.has_logits()) {
      RecordLogits(row, scores, answer);
    } else {
      Record(row, scores, scores, answer);
      if (!form_.has_probabilities()) return;
      out_.log_loss[row] = ClippedLogLoss(label < scores.size() ? scores[label] : 0);
    }
    const auto probabilities =
        form_.has_logits() ? std::span<const double>(probabilities_).first(scores.size()) : scores;
    double squared_error = label < scores.size() ? 0 : 1;
    double sum = 0;
    for (size_t i = 0; i < probabilities.size(); ++i) {
      const double error = probabilities[i] - static_cast<int>(i == label);
      squared_error += error * error;
      sum += probabilities[i];
    }
    out_.brier[row] = squared_error;
    // Wide enough for probabilities that were rounded to two decimals.
    out_.sums_to_one[row] = static_cast<uint8_t>(std::abs(sum - 1) < 0.05);
  }

  void JudgeOneScore(size_t row, double score, int32_t given) {
    const size_t own = form_.scored_class;
    const auto pair = [own](double own_value, double other_value) {
      std::array<double, 2> both;
      both[own] = own_value;
      both[1 - own] = other_value;
      return both;
    };
    // The other class ranks by -score: 1 - score would round small scores into ties.
    const auto ranks = pair(score, -score);
    const bool is_own = static_cast<size_t>(out_.labels[row]) == own;
    double probability = score;
    if (form_.has_logits()) {
      const auto logits = pair(score, 0);
      RecordLogits(row, logits, AnswerOf(logits, given));
      probability = probabilities_[own];
    } else if (form_.has_probabilities()) {
      const auto probabilities = pair(score, RoundTo(form_.score_type, 1 - score));
      Record(row, probabilities, ranks, AnswerOf(pair(score, 1 - score), given));
      out_.ranks[row] = out_.scores[row];
      out_.log_loss[row] = ClippedLogLoss(pair(score, 1 - score)[out_.labels[row]]);
    } else {
      return Record(row, ranks, ranks, std::max(given, 0));
    }
    const double error = probability - static_cast<int>(is_own);
    out_.brier[row] = error * error;
  }

  void JudgeGivenAnswer(size_t row, std::span<const double> scores, int32_t given) {
    const bool has_classes = form_.layout != Layout::kCorrectness;
    out_.predictions[row] = has_classes ? given : -1;
    out_.positive[row] = static_cast<uint8_t>(out_.labels[row] == (has_classes ? given : 1));
    out_.correct[row] = out_.positive[row];
    if (scores.empty()) return;
    double confidence = scores[0];
    if (form_.has_logits()) {
      Softmax(std::array{0.0, scores[0]}, probabilities_);
      confidence = probabilities_[1];
    }
    out_.ranks[row] = scores[0];
    out_.scores[row] = out_.confidence[row] = confidence;
  }

  void RecordLogits(size_t row, std::span<const double> logits, size_t answer) {
    const size_t top = HighestOf(logits);
    const auto probabilities = std::span(probabilities_).first(logits.size());
    const auto odds = std::span(odds_).first(logits.size());
    Softmax(logits, probabilities);
    const double log_sum = LogOdds(logits, top, odds);
    Record(row, probabilities, odds, answer);
    const size_t label = out_.labels[row];
    out_.log_loss[row] =
        label < logits.size() ? log_sum + (logits[top] - logits[label]) : ClippedLogLoss(0);
  }

  // Takes the view of a row with this answer. One that has no score gets the lowest there is.
  void Record(size_t row, std::span<const double> scores, std::span<const double> ranks,
              size_t answer) {
    constexpr double kNever = -std::numeric_limits<double>::infinity();
    const double no_score = form_.has_probabilities() ? 0 : kNever;
    const size_t label = out_.labels[row];
    const size_t viewed = form_.view == View::kTop1 ? answer : form_.positive_class;
    out_.scores[row] = viewed < scores.size() ? scores[viewed] : no_score;
    out_.ranks[row] =
        viewed < ranks.size() ? ranks[viewed] : (form_.has_logits() ? kNever : no_score);
    out_.positive[row] = static_cast<uint8_t>(label == viewed);
    for (size_t i = 0; i < ranks.size(); ++i) out_.class_ranks[i * out_.count + row] = ranks[i];
    out_.predictions[row] = form_.has_answers ? static_cast<int32_t>(answer) : -1;
    if (!form_.has_answers) return;
    out_.correct[row] = static_cast<uint8_t>(label == answer);
    out_.confidence[row] = answer < scores.size() ? scores[answer] : no_score;
  }

  const ViewedForm& form_;
  JudgedRows& out_;
  std::vector<double> probabilities_;
  std::vector<double> odds_;
};

void MakeRoom(const ViewedForm& form, JudgedRows& out) {
  const auto rows_if = [&out](bool given) { return given ? out.count : 0; };
  const bool per_class = form.layout == Layout::kScorePerClass;
  const bool has_losses = form.has_probabilities() && !form.scored_classes.empty();
  out.scores.resize(rows_if(form.has_scores));
  out.ranks.resize(rows_if(form.has_scores));
  out.positive.resize(out.count);
  out.predictions.resize(out.count);
  out.correct.resize(rows_if(form.has_answers));
  out.confidence.resize(rows_if(form.has_scores && form.has_answers));
  out.place.resize(rows_if(per_class));
  out.log_loss.resize(rows_if(has_losses));
  out.brier.resize(rows_if(has_losses));
  out.sums_to_one.resize(rows_if(has_losses && per_class));
  out.class_ranks.resize(form.scored_classes.size() * out.count);
}

}  // namespace

void JudgeRange(const PredictionBatch& batch, size_t begin, size_t end, const ViewedForm& form,
                ThreadPool& pool, JudgedRows& out) {
  out.count = end - begin;
  out.labels = batch.labels.subspan(begin, out.count);
  out.weights = form.has_weights ? batch.weights.subspan(begin, out.count) : batch.weights;
  MakeRoom(form, out);
  const size_t columns = batch.scores.columns;
  const size_t step = std::max<size_t>(64, 2048 / std::max<size_t>(columns, 1) / 64 * 64);
  pool.ParallelFor((out.count + step - 1) / step, [&](size_t task) {
    const size_t first = task * step;
    const size_t rows = std::min(step, out.count - first);
    std::vector<double> copy;
    const auto scores = RowsAsDoubles(batch.scores, begin + first, begin + first + rows, copy);
    RowJudge judge(form, out);
    for (size_t i = 0; i < rows; ++i) {
      judge.Judge(first + i, scores.subspan(i * columns, columns),
                  batch.predictions.empty() ? -1 : batch.predictions[begin + first + i]);
    }
  });
}

RowVerdicts JudgeRows(const PredictionBatch& batch, const EvaluationOptions& options) {
  ThreadPool one_thread(1);
  CheckBatch(batch, one_thread);
  JudgedRows judged;
  JudgeRange(batch, 0, batch.rows(), ViewedForm(Form::Of(batch), options), one_thread, judged);
  return std::move(static_cast<RowVerdicts&>(judged));
}

}  // namespace neural::metrics
