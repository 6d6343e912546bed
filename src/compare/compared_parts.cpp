#include "compare/compared_parts.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <unordered_map>

namespace neural::metrics {
namespace {

// For each of `names`, its index among `parts`, or -1.
std::vector<int32_t> PartsNamed(std::span<const std::string> names,
                                std::span<const ComparedPart> parts) {
  std::unordered_map<std::string_view, int32_t> index;
  for (size_t i = 0; i < parts.size(); ++i) index[parts[i].name] = static_cast<int32_t>(i);
  std::vector<int32_t> found;
  for (const std::string& name : names) {
    const auto entry = index.find(name);
    found.push_back(entry == index.end() ? -1 : entry->second);
  }
  return found;
}

std::vector<ComparedPart> ListSlices(const Comparison& whole, std::span<const double> thresholds) {
  const Evaluation& a = whole.a.evaluation;
  const Evaluation& b = whole.b.evaluation;
  std::vector<ComparedPart> parts;
  for (size_t i = 0; i < a.slices.size(); ++i) {
    const Slice& of_a = a.slices[i];
    const Slice& of_b = b.slices[i];
    std::vector<Difference> differences = {
        {a.multilabel ? "subset_accuracy" : "accuracy", true, of_a.accuracy, of_b.accuracy},
        {"average_precision", true, of_a.areas.average_precision, of_b.areas.average_precision},
        {"roc_auc", true, of_a.areas.roc_auc, of_b.areas.roc_auc}};
    std::erase_if(differences, [&](const Difference& one) {
      return std::ranges::count(whole.differences, one.metric, &Difference::metric) == 0;
    });
    parts.push_back({of_a.name, static_cast<double>(of_a.rows), std::move(differences)});
  }
  for (const double threshold : thresholds) {
    const std::vector<ThresholdFigures> of_a = a.At(threshold, a.slices);
    const std::vector<ThresholdFigures> of_b = b.At(threshold, b.slices);
    for (size_t i = 0; i < parts.size(); ++i) AddRatesAt(of_a[i], of_b[i], parts[i].differences);
  }
  return parts;
}

// The size up to which slices are resampled: the smallest, which need it most, share the work that
// one bootstrap may take.
size_t LargestResampled(const std::vector<std::vector<size_t>>& members) {
  std::vector<size_t> sizes;
  sizes.reserve(members.size());
  for (const std::vector<size_t>& rows : members) sizes.push_back(rows.size());
  std::ranges::sort(sizes);
  size_t total = 0;
  for (const size_t size : sizes) {
    total += size;
    if (total > kMostBootstrapRows) return size - 1;
  }
  return kMostBootstrapRows;
}

std::vector<ComparedPart> ListClasses(const Evaluation& a, const Evaluation& b) {
  std::unordered_map<std::string_view, const ClassFigures*> in_b;
  for (size_t i = 0; i < b.classes.size(); ++i) in_b[b.classes[i]] = &b.per_class[i];
  std::vector<ComparedPart> parts;
  for (size_t i = 0; i < a.classes.size(); ++i) {
    if (!in_b.contains(a.classes[i])) continue;
    const ClassFigures& of_a = a.per_class[i];
    const ClassFigures& of_b = *in_b[a.classes[i]];
    parts.push_back({a.classes[i],
                     of_a.support,
                     {{"precision", true, of_a.precision, of_b.precision},
                      {"recall", true, of_a.recall, of_b.recall},
                      {"f1", true, of_a.f1, of_b.f1},
                      {"average_precision", true, of_a.average_precision, of_b.average_precision},
                      {"roc_auc", true, of_a.roc_auc, of_b.roc_auc}}});
  }
  return parts;
}

}  // namespace

std::vector<ComparedPart> CompareSlices(const Comparison& whole, const PredictionBatch& batch,
                                        const PairedRows* rows, std::span<const double> thresholds,
                                        ThreadPool& pool) {
  std::vector<ComparedPart> parts = ListSlices(whole, thresholds);
  if (rows == nullptr || parts.empty()) return parts;
  const std::vector<int32_t> part_of = PartsNamed(batch.schema->slice_names, parts);
  std::vector<std::vector<size_t>> members(parts.size());
  const size_t columns = batch.slices.size() / batch.rows();
  for (size_t i = 0; i < batch.slices.size(); ++i) {
    members[part_of[batch.slices[i]]].push_back(i / columns);
  }
  const size_t largest_resampled = LargestResampled(members);
  pool.ParallelFor(parts.size(), [&](size_t i) {
    TestDifferences(rows->Subset(members[i]), thresholds, members[i].size() <= largest_resampled,
                    parts[i].differences, pool);
  });
  return parts;
}

std::vector<ComparedPart> CompareClasses(const Comparison& whole, const PredictionBatch& a,
                                         const PredictionBatch& b, const PairedRows* rows) {
  std::vector<ComparedPart> parts = ListClasses(whole.a.evaluation, whole.b.evaluation);
  if (rows == nullptr || parts.empty()) return parts;
  const auto& [of_a, of_b] = rows->models;
  if (of_a.correct.empty() || of_b.correct.empty()) return parts;
  const std::vector<int32_t> part_in_a = PartsNamed(a.schema->classes, parts);
  const std::vector<int32_t> part_in_b = PartsNamed(b.schema->classes, parts);
  std::vector<RateTally> recalls(parts.size(), RateTally(*rows));
  std::vector<RateTally> precisions = recalls;
  for (size_t row = 0; row < a.rows(); ++row) {
    const RateRole role_a = RoleOf(true, of_a.correct[row] != 0);
    const RateRole role_b = RoleOf(true, of_b.correct[row] != 0);
    const int32_t label = part_in_a[a.labels[row]];
    const int32_t answer_a = part_in_a[of_a.predictions[row]];
    const int32_t answer_b = part_in_b[of_b.predictions[row]];
    const bool agree = answer_a == answer_b;
    if (label >= 0) recalls[label].Add(row, role_a, role_b);
    if (answer_a >= 0) precisions[answer_a].Add(row, role_a, agree ? role_b : kOutside);
    if (answer_b >= 0 && !agree) precisions[answer_b].Add(row, kOutside, role_b);
  }
  for (size_t i = 0; i < parts.size(); ++i) {
    precisions[i].Test("precision", parts[i].differences);
    recalls[i].Test("recall", parts[i].differences);
  }
  return parts;
}

}  // namespace neural::metrics
