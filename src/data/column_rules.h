#pragma once

namespace neural::data {

// How a table's columns are understood. A new run has every rule. One that an earlier release began
// lacks those that came later, since its weights were trained on the columns as they were read
// then.
struct ColumnRules {
  bool reads_times = true;    // Dates are no categories, and narrow numbers get an origin.
  bool reads_periods = true;  // Weeks and quarters are dates.
  bool tames_outliers = true;
  bool merges_spellings = true;     // "SOUTH" and "south." are one category.
  bool reads_words_as_gaps = true;  // As "unknown" among numbers.
  bool finds_free_text = true;
  bool leaves_out_ids = true;  // Without it only an ensemble does, and ascending numbers are ids.
  bool refuses_hindsight = true;  // A column that is known only after the fact.
  bool tames_long_tails = true;

  bool operator==(const ColumnRules&) const = default;
};

}  // namespace neural::data
