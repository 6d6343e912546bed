#include "text/members.h"

#include <algorithm>
#include <string>

#include "kernels/elementwise.h"
#include "kernels/multiply.h"
#include "text/join.h"

namespace neural::text {
namespace {

template <typename T, typename Self>
std::vector<nn::NamedMatrix<T>> ParametersOf(Self& members) {
  std::vector<nn::NamedMatrix<T>> all;
  for (size_t i = 0; i < members.perceptrons.size(); ++i) {
    auto& perceptron = members.perceptrons[i];
    const std::string name = "perceptron" + std::to_string(i + 1);
    all.push_back({name + ".layer1.weight", perceptron.hidden_weights.view()});
    all.push_back({name + ".layer1.bias", perceptron.hidden_bias.view()});
    all.push_back({name + ".layer2.weight", perceptron.output_weights.view()});
    all.push_back({name + ".layer2.bias", perceptron.output_bias.view()});
  }
  if (LinearModel::Columns(members.classes()) > 0) {
    all.push_back({"linear.weight", members.linear.weights.view()});
    all.push_back({"linear.bias", members.linear.bias.view()});
  }
  return all;
}

}  // namespace

Perceptron::Perceptron(size_t features, size_t classes)
    : hidden_weights({features, kHiddenUnits}),
      hidden_bias({1, kHiddenUnits}),
      output_weights(kHiddenUnits, classes),
      output_bias(1, classes) {}

void Perceptron::Hidden(std::span<const Term> terms, std::span<float> out) const {
  kernels::GatherRows(terms, hidden_weights, hidden_bias.values().data(), out.data());
  const MatrixView<float> row(out.data(), 1, kHiddenUnits);
  kernels::Activate({kernels::Nonlinearity::kRelu}, row, row);
}

void Perceptron::Logits(MatrixView<const float> hidden, MatrixView<float> out) const {
  kernels::Multiply({hidden}, {output_weights.view()}, output_bias.view().data(), out);
}

LinearModel::LinearModel(size_t features, size_t classes)
    : weights(features, Columns(classes)), bias(1, Columns(classes)) {}

Members::Members(size_t features, size_t classes, ThreadPool* pool) {
  const auto make = [&](size_t index) {
    if (index < kPerceptrons) {
      perceptrons[index] = Perceptron(features, classes);
    } else {
      linear = LinearModel(features, classes);
    }
  };
  if (pool != nullptr) {
    pool->ParallelFor(kPerceptrons + 1, make);
  } else {
    for (size_t index = 0; index <= kPerceptrons; ++index) make(index);
  }
}

// One table of weights at a time, so that its common rows stay in the cache.
MemberLogits Members::Logits(const FeatureRows& rows) const {
  MemberLogits out{Tensor({rows.size(), classes()}), Tensor({rows.size(), classes()})};
  nn::PaddedMatrix hidden(rows.size(), Perceptron::kHiddenUnits);
  nn::PaddedMatrix logits(rows.size(), classes());
  for (const Perceptron& perceptron : perceptrons) {
    for (size_t i = 0; i < rows.size(); ++i) perceptron.Hidden(rows[i], hidden.view().Row(i));
    perceptron.Logits(hidden.view(), logits.view());
    AddWeighted(1.0F / kPerceptrons, logits.view(), out.perceptrons.view());
  }
  linear.weights.view().ForEachPanel([&](size_t column, MatrixView<const float> panel) {
    for (size_t i = 0; i < rows.size(); ++i) {
      float* const sums = logits.view().data();
      kernels::GatherRows(rows[i], panel, &linear.bias.view()(0, column), sums);
      std::copy_n(sums, panel.columns(), &out.linear(i, column));
    }
  });
  return out;
}

MemberLogits Members::Logits(size_t rows, const FeatureSource& source, ThreadPool& pool) const {
  constexpr size_t kRowsOfBlock = 64;
  MemberLogits all{Tensor({rows, classes()}), Tensor({rows, classes()})};
  pool.ParallelFor((rows + kRowsOfBlock - 1) / kRowsOfBlock, [&](size_t block) {
    const size_t first = block * kRowsOfBlock;
    const MemberLogits some = Logits(source(first, std::min(first + kRowsOfBlock, rows)));
    std::ranges::copy(some.perceptrons.values(), &all.perceptrons(first, 0));
    std::ranges::copy(some.linear.values(), &all.linear(first, 0));
  });
  return all;
}

std::vector<nn::NamedMatrix<float>> Members::Parameters() { return ParametersOf<float>(*this); }

std::vector<nn::NamedMatrix<const float>> Members::Parameters() const {
  return ParametersOf<const float>(*this);
}

}  // namespace neural::text
