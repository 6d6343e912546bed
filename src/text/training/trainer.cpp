#include "text/training/trainer.h"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

#include "core/hash.h"
#include "kernels/flush_subnormals.h"
#include "text/training/linear_training.h"

namespace neural::text {
namespace {

// Threads meet, and progress is reported, after so many rows.
constexpr size_t kRowsOfLesson = 128 * PerceptronTrainer::kBatchRows;

constexpr size_t kPassesOverValidationRows = 3;
constexpr double kRateForValidationRows = 0.4;

// The work of one thread: a perceptron, or one panel of the linear model's classes.
struct Course {
  PerceptronTrainer* perceptron = nullptr;
  size_t first_class = 0;
  Random random;
  std::vector<uint32_t> order;
  RunningFigures figures;
};

}  // namespace

Trainer::Trainer(Examples examples, TrainerOptions options, ThreadPool& pool)
    : examples_(std::move(examples)),
      options_(options),
      pool_(pool),
      members_(std::make_shared<Members>(examples_.features.features(), examples_.classes, &pool)) {
  pool.ParallelFor(perceptrons_.size(), [this](size_t i) {
    perceptrons_[i] = std::make_unique<PerceptronTrainer>(
        members_->perceptrons[i], options_.dropout, Random(options_.seed, i));
  });
}

RunningFigures Trainer::TrainEpoch(const Advance& advance) {
  const auto shuffled = [this](Random& random) {
    std::vector<uint32_t> order(examples_.training_rows);
    std::iota(order.begin(), order.end(), 0);
    random.Shuffle(std::span(order));
    return order;
  };
  const double fall = 1 / static_cast<double>(options_.epochs);
  const double left = 1 - fall * static_cast<double>(epochs_done_);
  const RunningFigures figures = Train(shuffled, left, left - fall, advance);
  ++epochs_done_;
  return figures;
}

// Beside each comes a training row, so that the model does not lean towards the rows it saw last.
void Trainer::LearnValidationRows(const Advance& advance) {
  const auto mixed = [this](Random& random) {
    std::vector<uint32_t> order;
    for (size_t pass = 0; pass < kPassesOverValidationRows; ++pass) {
      const size_t start = order.size();
      for (size_t row = examples_.training_rows; row < examples_.labels.size(); ++row) {
        order.push_back(row);
        order.push_back(random.Below(examples_.training_rows));
      }
      random.Shuffle(std::span(order).subspan(start));
    }
    return order;
  };
  Train(mixed, kRateForValidationRows, 0, advance);
}

RunningFigures Trainer::Train(const DrawOrder& draw_order, double first_rate, double last_rate,
                              const Advance& advance) {
  // Of two threads each starts with a perceptron, and the one that is free takes the next panel.
  const uint64_t seed = HashPair(options_.seed, epochs_done_);
  std::vector<Course> courses;
  members_->linear.weights.view().ForEachPanel([&](size_t column, MatrixView<float> /*panel*/) {
    courses.push_back({.first_class = column, .random = Random(seed)});
  });
  for (size_t i = 0; i < perceptrons_.size(); ++i) {
    const size_t place = i * (courses.size() + 1) / perceptrons_.size();
    courses.insert(courses.begin() + static_cast<ptrdiff_t>(place),
                   {.perceptron = perceptrons_[i].get(), .random = Random(seed, i + 1)});
  }
  pool_.ParallelFor(courses.size(),
                    [&](size_t i) { courses[i].order = draw_order(courses[i].random); });

  const size_t rows = courses.front().order.size();
  for (size_t first = 0; first < rows; first += kRowsOfLesson) {
    const size_t count = std::min(kRowsOfLesson, rows - first);
    const double fall = (first_rate - last_rate) / static_cast<double>(rows);
    pool_.ParallelFor(courses.size(), [&](size_t i) {
      const kernels::FlushSubnormals flush;
      Course& course = courses[i];
      const Lesson lesson{.features = examples_.features,
                          .labels = examples_.labels,
                          .weights = examples_.weights,
                          .order = std::span(course.order).subspan(first, count),
                          .rate_left = first_rate - fall * static_cast<double>(first),
                          .fall = fall};
      if (course.perceptron == nullptr) {
        TrainLinearPanel(lesson, course.first_class, members_->linear);
      } else {
        course.figures += course.perceptron->Train(lesson, Random(course.random.Next()));
      }
    });
    advance(static_cast<double>(first + count) / static_cast<double>(rows));
  }
  RunningFigures sum;
  for (const Course& course : courses) sum += course.figures;
  return sum;
}

MemberLogits Trainer::ValidationLogits() const {
  const auto read = [this](size_t begin, size_t end) {
    FeatureRows rows;
    std::vector<Term> terms;
    for (size_t row = begin; row < end; ++row) {
      examples_.features[examples_.training_rows + row].Unpack(terms);
      std::ranges::copy(terms, rows.Extend(terms.size()).begin());
      rows.EndRow();
    }
    return rows;
  };
  return members_->Logits(examples_.labels.size() - examples_.training_rows, read, pool_);
}

std::vector<nn::NamedMatrix<float>> Trainer::State() {
  std::vector<nn::NamedMatrix<float>> state = members_->Parameters();
  for (size_t i = 0; i < perceptrons_.size(); ++i) {
    for (auto& matrix : perceptrons_[i]->State("perceptron" + std::to_string(i + 1))) {
      state.push_back(std::move(matrix));
    }
  }
  return state;
}

}  // namespace neural::text
