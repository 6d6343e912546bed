#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "neural/policy/decide.h"

namespace neural::policy {

// A policy decides another share of some rows than of those that it was certified on.
struct CoverageChange {
  std::optional<std::string> slice;
  Action action = Action::kAccept;
  int64_t rows = 0;  // Of that slice, but for those that were held back.
  double share = 0;
  double certified_share = 0;
};

// Notices, with no labels, that a policy meets another model's scores or another kind of row.
class CoverageCheck {
 public:
  // `policy` must outlive it.
  explicit CoverageCheck(const Policy& policy);

  void Add(const PredictionBatch& batch, const Decisions& decisions);

  // The clearest change of over five points among 200 rows or more, if chance cannot explain it.
  std::optional<CoverageChange> Change() const;

 private:
  struct Counts {
    int64_t rows = 0;
    int64_t accepted = 0;
    int64_t rejected = 0;
  };

  const Policy& policy_;
  std::vector<Counts> of_rule_;
};

}  // namespace neural::policy
