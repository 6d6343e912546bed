#include "report/page/page_parts.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <string_view>
#include <unordered_map>

#include "core/score_type.h"
#include "measure/slices/part_counter.h"
#include "report/curves/curve_sample.h"
#include "report/json/gaps.h"
#include "report/words/number_text.h"

namespace neural::report {
namespace {

using metrics::Evaluation;

constexpr size_t kMostListedClasses = 1000;
constexpr size_t kMostListedSlices = 500;
constexpr size_t kMostGapColumns = 20;
constexpr size_t kMostClassesInMatrix = 20;
constexpr size_t kWorstPairs = 100;

// The classes' curves share this many points, with no more than the second for each.
constexpr size_t kClassCurvePoints = 100'000;
constexpr size_t kMostPointsOfClass = 400;

// The classes share this many steps of their counts, and so do the slices. Weights take more
// digits.
constexpr size_t kCountSteps = 150'000;
constexpr size_t kWeightedCountSteps = 60'000;

// The indices in `all` of those of `names` that are there, in the order of `names`.
template <typename Item, typename NameOf>
std::vector<size_t> IndicesOfNames(const std::vector<std::string>& names,
                                   const std::vector<Item>& all, const NameOf& name_of) {
  std::unordered_map<std::string_view, size_t> index;
  for (size_t i = 0; i < all.size(); ++i) index[std::invoke(name_of, all[i])] = i;
  std::vector<size_t> found;
  for (const std::string& name : names) {
    if (index.contains(name)) found.push_back(index[name]);
  }
  return found;
}

// Writes how a part's counts grow from stop to stop, while there is room.
class CountWriter {
 public:
  CountWriter(const Evaluation& evaluation, const Stops& stops, size_t models)
      : evaluation_(evaluation),
        room_((evaluation.weighted_rows ? kWeightedCountSteps : kCountSteps) / models) {
    if (evaluation.bounded) {
      for (size_t i = 0; i < std::min(evaluation.thresholds.size(), kMostNamedStops); ++i) {
        named_[stops.IndexOf(evaluation.thresholds[i].threshold)] = i;
      }
      for (const auto& entry : named_) stops_.push_back(entry.first);
      return;
    }
    const std::vector<double> falling = stops.Thresholds();
    counter_.emplace(evaluation, falling);
    for (size_t stop = falling.size(); stop > 0; --stop) stops_.push_back(stop - 1);
  }

  // The stops at which parts are counted, from the highest down.
  const std::vector<size_t>& stops() const { return stops_; }

  // "steps" holds a stop, then the positives and the negatives that it adds, and so on.
  Json CountsJson(const metrics::Slice& part) {
    if (room_ == 0 || stops_.empty()) return nullptr;
    std::vector<metrics::WeightedOutcomes> counts;
    if (counter_) counts = counter_->Count(part);
    for (const auto& entry : named_) counts.push_back(part.thresholds[entry.second].outcomes);
    Json steps = Json::array();
    metrics::WeightedOutcomes before;
    for (size_t i = 0; i < counts.size(); ++i) {
      if (counts[i].accepted() == before.accepted()) continue;
      steps.insert(steps.end(), {stops_[i], Rows(counts[i].true_positives - before.true_positives),
                                 Rows(counts[i].false_positives - before.false_positives)});
      before = counts[i];
    }
    room_ -= std::min(room_, steps.size() / 3);
    return {{"positives", counts[0].positives()},
            {"rows", counts[0].rows()},
            {"steps", std::move(steps)}};
  }

 private:
  Json Rows(double rows) const {
    return evaluation_.weighted_rows ? Json(WithDigits(rows, 8)) : RowsJson(rows, false);
  }

  const Evaluation& evaluation_;
  size_t room_;
  std::vector<size_t> stops_;
  std::optional<metrics::PartCounter> counter_;
  std::map<size_t, size_t, std::greater<>> named_;  // If bounded: from a stop to its threshold.
};

Json ClassCurveJson(const Evaluation& evaluation, size_t index, size_t most) {
  const auto short_form = [](double share) { return std::round(share * 1e5) / 1e5; };
  std::vector<double> recall;
  std::vector<double> precision;
  for (const auto& point : SamplePrecisionRecall(evaluation.ClassCurve(index), most)) {
    recall.push_back(short_form(point.recall));
    precision.push_back(short_form(point.precision));
  }
  return {{"recall", recall}, {"precision", precision}};
}

// The fullest first: all that are not 0, or of many classes the worst mistakes.
std::vector<metrics::ConfusionCell> CellsToShow(const Evaluation& evaluation) {
  std::vector<metrics::ConfusionCell> cells = evaluation.confusion;
  std::ranges::stable_sort(cells, std::greater(), &metrics::ConfusionCell::rows);
  if (evaluation.classes.size() > kMostClassesInMatrix) {
    std::erase_if(cells, [](const auto& cell) { return cell.label == cell.prediction; });
    cells.resize(std::min(cells.size(), kWorstPairs));
  }
  return cells;
}

void AddListedClasses(const Evaluation& evaluation, const ListedParts& listed,
                      std::optional<CountWriter> counts, Json& model) {
  std::vector<size_t> indices = IndicesOfNames(listed.classes, evaluation.classes, std::identity());
  for (size_t i = 0; i < evaluation.classes.size() && indices.size() < kMostListedClasses; ++i) {
    if (std::ranges::count(indices, i) == 0) indices.push_back(i);  // Those that only B has.
  }
  const std::vector<metrics::ConfusionCell> cells = CellsToShow(evaluation);
  for (const metrics::ConfusionCell& cell : cells) {
    indices.insert(indices.end(),
                   {static_cast<size_t>(cell.label), static_cast<size_t>(cell.prediction)});
  }
  std::unordered_map<std::string_view, const metrics::Slice*> views;
  for (const metrics::Slice& view : evaluation.by_class) views[view.name] = &view;
  const size_t points =
      std::min(kClassCurvePoints / listed.models /
                   std::clamp<size_t>(evaluation.classes.size(), 1, kMostListedClasses),
               kMostPointsOfClass);

  std::map<size_t, Json> entries;
  for (const size_t index : indices) {
    if (entries.contains(index)) continue;
    Json& entry = entries[index] = ClassJson(evaluation, index);
    entry.erase("class");
    entry.erase("thresholds");
    entry["curve"] = ClassCurveJson(evaluation, index, points);
    if (!counts || views.empty()) continue;
    const auto view = views.find(evaluation.classes[index]);
    entry["counts"] = view != views.end()
                          ? counts->CountsJson(*view->second)
                          : Json{{"positives", 0}, {"rows", 0}, {"steps", Json::array()}};
  }
  Json& figures = model["evaluation"];
  std::map<int32_t, size_t> places;
  for (auto& [index, entry] : entries) {
    places.emplace(static_cast<int32_t>(index), places.size());
    figures["classes"].push_back(Abridged(evaluation.classes[index]));
    figures["per_class"].push_back(std::move(entry));
  }
  Json list = Json::array();
  for (const auto& [label, predicted, rows] : cells)
    list.push_back({places[label], places[predicted], rows});
  model["confusion"] =
      evaluation.confusion.empty()
          ? Json()
          : Json{{"whole", evaluation.classes.size() <= kMostClassesInMatrix}, {"cells", list}};
}

Json GapsForPage(const Evaluation& evaluation, std::optional<double> threshold) {
  Json columns = GapsAt(evaluation, threshold);
  if (columns.size() > kMostGapColumns)
    columns.erase(columns.begin() + kMostGapColumns, columns.end());
  AbridgeTexts(columns);
  return columns;
}

void AddListedSlices(const Evaluation& evaluation, const ListedParts& listed,
                     std::optional<CountWriter> counts, Json& model) {
  std::map<size_t, Json> entries;
  for (const size_t index :
       IndicesOfNames(listed.slices, evaluation.slices, &metrics::Slice::name)) {
    Json& entry = entries[index] = SliceJson(evaluation, evaluation.slices[index]);
    entry.erase("thresholds");
    AbridgeTexts(entry);
    if (counts) entry["counts"] = counts->CountsJson(evaluation.slices[index]);
  }
  for (auto& entry : entries) model["evaluation"]["slices"].push_back(std::move(entry.second));
}

}  // namespace

ListedParts ListedParts::Of(const Evaluation& evaluation, const std::vector<size_t>& classes,
                            const std::vector<size_t>& slices, size_t models) {
  ListedParts listed = {.models = models};
  for (size_t i = 0; i < std::min(classes.size(), kMostListedClasses); ++i) {
    listed.classes.push_back(evaluation.classes[classes[i]]);
  }
  for (size_t i = 0; i < std::min(slices.size(), kMostListedSlices); ++i) {
    listed.slices.push_back(evaluation.slices[slices[i]].name);
  }
  return listed;
}

void AddParts(const Evaluation& evaluation, const ListedParts& listed, const Stops* stops,
              Json& model) {
  std::optional<CountWriter> counts;
  if (stops != nullptr) counts.emplace(evaluation, *stops, listed.models);
  AddListedClasses(evaluation, listed, counts, model);
  AddListedSlices(evaluation, listed, counts, model);
  model["class_count"] = evaluation.classes.size();
  model["slice_count"] = evaluation.slices.size();
  model["gaps"] = GapsForPage(evaluation, std::nullopt);
  if (stops == nullptr) return;
  if (evaluation.bounded) model["counted_stops"] = counts->stops();
  if (!evaluation.bounded ||
      std::ranges::count(counts->stops(), stops->IndexOf(stops->start())) > 0) {
    model["gaps_at_start"] = GapsForPage(evaluation, stops->start());
  }
}

}  // namespace neural::report
