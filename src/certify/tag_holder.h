#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "certify/row_holder.h"

namespace neural::metrics {

// As RowHolder, for multilabel rows: keeps each tag's scores and flags.
class TagHolder {
 public:
  // Throws Error for options that do not go with tags.
  TagHolder(const Form& form, const CertifyOptions& options);

  void Add(const PredictionBatch& batch, std::span<const std::string_view> groups,
           ThreadPool& pool);

  // Its `answer_names` are the tags, and its rows are in `tags`. Call it once.
  CertificationSample Finish(ThreadPool& pool);

 private:
  Form form_;
  std::vector<RowHolder> holders_;
  std::vector<std::string> columns_;
};

// A threshold for each tag. The tags of a row are not independent, so each gets an equal part of
// the risk, unless `each` stands alone.
ThresholdChoice ChooseForTags(std::span<const std::string> tags,
                              const std::function<Curve(size_t)>& curve_of,
                              const ThresholdTarget& target, bool each, ThreadPool& pool);

}  // namespace neural::metrics
