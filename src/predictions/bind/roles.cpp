#include "predictions/bind/roles.h"

namespace neural::io {

PredictionSchema Roles::Schema(const InputOptions& options) const {
  PredictionSchema schema{.layout = layout,
                          .score_kind = options.score_kind,
                          .classes_are_ordered = labels.are_ordered,
                          .scored_class = labels.scored_class,
                          .pools_other_classes = labels.others == OtherLabels::kFirstClass,
                          .from_confidence = turns_confidence,
                          .multilabel = tags.has_value(),
                          .logprobs = options.logprobs,
                          .renames = options.renames};
  for (const Slicing& slicing : by) {
    if (by.size() > 1) schema.slice_columns.push_back(slicing.column.name());
  }
  for (const ColumnRef& ref : scores) {
    if (ref.name() != kUnnamedScores) schema.score_columns.push_back(ref.name());
  }
  if (prediction) schema.prediction_column = prediction->name();
  if (replies) schema.replies = replies->rule;
  return schema;
}

std::vector<ColumnRef> Roles::Columns() const {
  std::vector<ColumnRef> all = truth.columns;
  all.insert(all.end(), scores.begin(), scores.end());
  for (const auto* ref : {&prediction, &weight, &unusual}) {
    if (*ref) all.push_back(**ref);
  }
  for (const Slicing& slicing : by) all.push_back(slicing.column);
  for (const auto* cells : {&tags, &predicted_tags}) {
    if (*cells) all.insert(all.end(), (*cells)->columns.begin(), (*cells)->columns.end());
  }
  if (replies) all.insert(all.end(), {replies->outcome, replies->model});
  return all;
}

}  // namespace neural::io
