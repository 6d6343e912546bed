#include "text/join.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/sparse.h"
#include "neural/nn/padded_matrix.h"

namespace neural::text {
namespace {

constexpr int kMostNewtonSteps = 30;
constexpr int kMostHalvings = 10;
constexpr int kSweeps = 500;
constexpr double kSmallestMove = 1e-3;  // As a share of a member's spread.

// The objective at some weights, with its first and second derivatives.
struct JoinPoint {
  std::vector<double> weights;
  double value = 0;
  std::vector<double> slope;
  std::vector<std::vector<double>> curvature;
};

JoinPoint PenaltyAt(std::span<const JoinedMember> members, std::vector<double> weights) {
  const std::vector<double> zeros(members.size());
  JoinPoint point{std::move(weights), 0, zeros, {members.size(), zeros}};
  for (size_t i = 0; i < members.size(); ++i) {
    const double off = point.weights[i] - members[i].usual_weight;
    point.curvature[i][i] = 1 / (members[i].spread * members[i].spread);
    point.slope[i] = point.curvature[i][i] * off;
    point.value += point.slope[i] * off / 2;
  }
  return point;
}

// The log loss's slope is the mean of a member's logits under the probabilities, less the label's.
// Its curvature is their covariance.
void AddRowLoss(std::span<const JoinedMember> members, size_t row, int32_t label, double weight,
                MatrixView<float> scratch, std::span<double> means, JoinPoint& point) {
  const std::span<float> joined = scratch.Row(0);
  std::ranges::fill(joined, 0);
  for (size_t i = 0; i < members.size(); ++i) {
    AddWeighted(static_cast<float>(point.weights[i]), members[i].logits.Rows(row, row + 1),
                scratch);
  }
  const float of_label = joined[label];
  point.value += weight * (kernels::SoftmaxInPlace(joined) - of_label);
  for (size_t i = 0; i < members.size(); ++i) {
    const std::span<const float> own = members[i].logits.Row(row);
    double mean = 0;
    for (size_t j = 0; j < own.size(); ++j) mean += joined[j] * (own[j] - own[label]);
    means[i] = mean;
    point.slope[i] += weight * mean;
    for (size_t k = 0; k <= i; ++k) {
      const std::span<const float> other = members[k].logits.Row(row);
      double product = 0;
      for (size_t j = 0; j < own.size(); ++j) {
        product += joined[j] * (own[j] - own[label]) * (other[j] - other[label]);
      }
      point.curvature[i][k] += weight * (product - mean * means[k]);
      point.curvature[k][i] = point.curvature[i][k];
    }
  }
}

// The lowest point, with no weight below 0, of the parabola that fits the objective at `point`.
std::vector<double> NewtonTarget(const JoinPoint& point) {
  std::vector<double> target = point.weights;
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (size_t i = 0; i < target.size(); ++i) {
      double slope = point.slope[i];
      for (size_t k = 0; k < target.size(); ++k) {
        slope += point.curvature[i][k] * (target[k] - point.weights[k]);
      }
      target[i] = std::max(0.0, target[i] - slope / point.curvature[i][i]);
    }
  }
  return target;
}

}  // namespace

std::vector<float> FitJoin(std::span<const JoinedMember> members, std::span<const int32_t> labels,
                           std::span<const float> row_weights) {
  nn::PaddedMatrix scratch(1, members.front().logits.columns());
  std::vector<double> means(members.size());
  const auto evaluate = [&](std::vector<double> weights) {
    JoinPoint point = PenaltyAt(members, std::move(weights));
    for (size_t row = 0; row < labels.size(); ++row) {
      AddRowLoss(members, row, labels[row], row_weights.empty() ? 1 : row_weights[row],
                 scratch.view(), means, point);
    }
    return point;
  };
  std::vector<double> usual;
  for (const JoinedMember& member : members) usual.push_back(member.usual_weight);
  JoinPoint best = evaluate(std::move(usual));
  for (int step = 0; step < kMostNewtonSteps; ++step) {
    std::vector<double> target = NewtonTarget(best);
    double move = 0;
    for (size_t i = 0; i < target.size(); ++i) {
      move = std::max(move, std::abs(target[i] - best.weights[i]) / members[i].spread);
    }
    if (move < kSmallestMove) break;
    JoinPoint next = evaluate(target);
    for (int halving = 0; halving < kMostHalvings && !(next.value < best.value); ++halving) {
      for (size_t i = 0; i < target.size(); ++i) target[i] = (target[i] + best.weights[i]) / 2;
      next = evaluate(target);
    }
    if (!(next.value < best.value)) break;
    best = std::move(next);
  }
  return {best.weights.begin(), best.weights.end()};
}

void AddWeighted(float weight, MatrixView<const float> logits, MatrixView<float> sum) {
  for (size_t row = 0; row < sum.rows(); ++row) {
    for (size_t i = 0; i < sum.columns(); ++i) sum(row, i) += weight * logits(row, i);
  }
}

}  // namespace neural::text
