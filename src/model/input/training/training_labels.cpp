#include "model/input/training/training_labels.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"
#include "neural/core/error.h"
#include "predictions/labels/class_matcher.h"
#include "predictions/labels/label_cache.h"
#include "predictions/labels/lookalikes.h"
#include "read/bytes/input_limits.h"

namespace neural::io {
namespace {

constexpr const char* kChooseFewerClasses =
    "Name the column of classes with --label, or group a measurement into ranges.";

Error MissingLabel(const std::string& place) {
  return Error(place + ": the label is missing.",
               "Fill it in, or leave such rows out with --skip-invalid.", "skip-invalid");
}

}  // namespace

void TrainingLabels::Add(const Chunk& chunk) {
  const InputOptions& reading = input_.location().reading;
  const Table& table = columns_.TableIn(chunk);
  Column scratch;
  const Column& labels = columns_.LabelsIn(chunk, scratch);
  LabelCache cache(labels);
  for (size_t row = 0; row < chunk.rows(); ++row) {
    rows_.push_back(cache.At(row, [&] {
      const std::string label = labels.Text(row);
      if (label.empty() && !reading.skip_invalid) throw MissingLabel(table.Place(row));
      if (label.empty() || IsIgnoredLabel(label, reading.ignore_labels)) return -1;
      const int32_t index = spelled_.Intern(label);
      if (spelled_.size() > kMostClasses) {
        throw Error(fmt::format("{}: over {} different classes, which is the limit.",
                                table.Place(row), WithCommas(kMostClasses)),
                    kChooseFewerClasses, "label");
      }
      if (canonical_.size() < spelled_.size()) {
        canonical_.push_back(labels.Label(row));
        places_.push_back(IsMissing(label) ? table.Place(row) : "");
      }
      return index;
    }));
  }
}

TrainingLabels::Classes TrainingLabels::Finish() && {
  const std::vector<std::string>& spelled = spelled_.words();
  NamedClasses named = NameClasses(spelled, canonical_);
  const ClassTable& seen = named.classes;
  std::vector<int32_t>& seen_as = named.of_spelling;
  for (size_t i = 0; i < spelled.size(); ++i) {
    if (seen_as[i] < 0 && !input_.location().reading.skip_invalid) throw MissingLabel(places_[i]);
    // Among words, None or NA may well be a class.
    if (seen_as[i] >= 0 && !places_[i].empty()) {
      input_.progress().Note(fmt::format("{}: the label {} is taken as a class, not as missing.",
                                         places_[i], Quoted(spelled[i])));
    }
  }
  Classes classes{seen.names(), std::move(rows_)};
  std::ranges::sort(classes.names, NaturalLess);
  const ClassTable sorted(classes.names);
  for (int32_t& index : seen_as) index = index < 0 ? -1 : sorted.Find(seen.names()[index]);
  for (int32_t& label : classes.of_rows) label = label < 0 ? -1 : seen_as[label];

  const int64_t rows = std::ssize(classes.of_rows) - std::ranges::count(classes.of_rows, -1);
  if (rows == 0)
    throw Error(input_.name() + (classes.of_rows.empty() ? ": there are no rows."
                                                         : ": there are no rows with a label."));
  if (seen.size() > 20 && std::cmp_greater(2 * seen.size(), rows)) {
    throw Error(fmt::format("{}: {} rows have {} different labels, too many to be classes.",
                            input_.name(), WithCommas(rows), WithCommas(std::ssize(classes.names))),
                kChooseFewerClasses, "label");
  }
  if (const auto warning = LookalikeWarning(seen.names())) input_.progress().Note(*warning);
  return classes;
}

}  // namespace neural::io
