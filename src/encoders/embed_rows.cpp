#include "encoders/embed_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "core/text.h"
#include "encoders/networks/parallel.h"
#include "neural/core/error.h"
#include "neural/core/tensor.h"

namespace neural::encoders {
namespace {

// What a thread takes in a round: at first a few rows, and then as many as hold so many tokens.
constexpr size_t kFirstRoundRows = 8;
constexpr size_t kRoundTokens = 3072;

std::string RoughTime(double seconds) {
  if (seconds < 90) return fmt::format("{:.0f} s", std::ceil(seconds));
  return seconds < 5400 ? fmt::format("{:.0f} min", seconds / 60)
                        : fmt::format("{:.1f} h", seconds / 3600);
}

class RowEmbedder {
 public:
  RowEmbedder(const Backbone& backbone, MatrixView<float> out, const EmbeddingMeans& means)
      : backbone_(backbone), out_(out), means_(means) {}

  void Run(const std::function<std::string(size_t)>& input) {
    for (size_t begin = 0, end = 0; begin < out_.rows(); begin = end) {
      const size_t each = tokens_ == 0 ? kFirstRoundRows : 1 + kRoundTokens * made_ / tokens_;
      end = std::min(out_.rows(), begin + each * ThreadsOf(means_.pool));
      if (end - begin < out_.rows()) Report(begin);
      const auto start = std::chrono::steady_clock::now();
      std::vector<std::string> inputs(end - begin);
      std::vector<InputKey> keys(inputs.size());
      ForEachTask(means_.pool, inputs.size(), [&](size_t i) {
        inputs[i] = input(begin + i);
        keys[i] = KeyOf(inputs[i]);
      });
      if (!EmbedRound(begin, inputs, keys)) continue;
      seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
      timed_rows_ += end - begin;
    }
  }

 private:
  // False if all of them were known.
  bool EmbedRound(size_t first, std::span<const std::string> inputs,
                  std::span<const InputKey> keys) {
    std::vector<size_t> fresh;
    std::vector<std::string_view> fresh_inputs;
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (!first_row_.emplace(keys[i], first + i).second) continue;
      if (means_.cache && means_.cache->Find(keys[i], out_.Row(first + i))) continue;
      fresh.push_back(i);
      fresh_inputs.emplace_back(inputs[i]);
    }
    Tensor made({fresh.size(), out_.columns()});
    if (!fresh.empty()) tokens_ += backbone_.Embed(fresh_inputs, made.view(), means_.pool);
    made_ += fresh.size();
    if (!std::ranges::all_of(made.values(), [](float value) { return std::isfinite(value); })) {
      throw Error("The encoder gives a NaN or an infinity.", "Choose another encoder.");
    }
    for (size_t i = 0; i < fresh.size(); ++i) {
      std::ranges::copy(made.view().Row(i), out_.Row(first + fresh[i]).begin());
      if (means_.cache) means_.cache->Add(keys[fresh[i]], made.view().Row(i));
    }
    for (size_t i = 0; i < inputs.size(); ++i) {
      const size_t original = first_row_.at(keys[i]);
      if (original != first + i) std::ranges::copy(out_.Row(original), out_.Row(first + i).begin());
    }
    return !fresh.empty();
  }

  void Report(size_t done) {
    if (cache_worked_ && !means_.cache->failure().empty()) {
      cache_worked_ = false;
      means_.progress.Note(CacheFailureNote(*means_.cache));
    }
    const auto rows = static_cast<double>(out_.rows());
    const double share = static_cast<double>(done) / rows;
    const std::string activity =
        fmt::format("Embedding {} {}", WithCommas(static_cast<int64_t>(out_.rows())),
                    backbone_.picture_side() == 0 ? "texts" : "pictures");
    if (seconds_ < 1) return means_.progress.Advance(activity, share);
    const double left = seconds_ / static_cast<double>(timed_rows_) * rows * (1 - share);
    // A bar is not shown in a log, where a long silence needs a reason too.
    if (left > 30 && !has_warned_) {
      has_warned_ = true;
      means_.progress.Note(fmt::format("{} will take about {}.", activity, RoughTime(left)));
    }
    means_.progress.Advance(fmt::format("{}, {} left", activity, RoughTime(left)), share);
  }

  const Backbone& backbone_;
  MatrixView<float> out_;
  const EmbeddingMeans& means_;
  std::map<InputKey, size_t> first_row_;
  size_t made_ = 0;
  size_t tokens_ = 0;
  double seconds_ = 0;  // Of the rounds that had something to embed.
  size_t timed_rows_ = 0;
  bool has_warned_ = false;
  bool cache_worked_ = means_.cache && means_.cache->failure().empty();
};

}  // namespace

void EmbedRows(const Backbone& backbone, const std::function<std::string(size_t row)>& input,
               MatrixView<float> out, const EmbeddingMeans& means) {
  RowEmbedder(backbone, out, means).Run(input);
}

std::string CacheFailureNote(const EmbeddingCache& cache) {
  return fmt::format(
      "Embeddings cannot be kept for the next run: {} Set NEURAL_CACHE to another folder, or to "
      "off.",
      cache.failure());
}

}  // namespace neural::encoders
