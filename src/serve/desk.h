#pragma once

#include <chrono>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "neural/workflows/labelling.h"

namespace neural::serve {

// What the pages ask for, apart from how it reaches them. It gives each labeller a row of their
// own. One thread at a time may use it.
class Desk {
 public:
  using Json = nlohmann::json;

  // Throws Error where there is nothing to show.
  explicit Desk(workflows::Labelling& labelling);

  // Does "start", "answer", "take-back" or "answers" for the `labeller` that the request names.
  // A reply tells nothing of the model's answers, unless this is a review. Throws Error.
  Json Do(const std::string& action, const Json& request);

  // The file that this cell of a row names, or empty.
  std::string PictureOf(const std::string& id, size_t column) const;

  // For the owner. It moves only every 50 answers, so that it gives no single answer away.
  const Json& Progress();

 private:
  using Clock = std::chrono::steady_clock;
  struct Lease {
    std::string id;
    Clock::time_point until;
  };

  Json Screen(const std::string& labeller);
  std::optional<std::string> RowFor(const std::string& labeller);
  Json AnswersOf(const std::string& labeller) const;
  void Lend(const std::string& labeller, const std::string& id);

  workflows::Labelling& labelling_;
  std::map<std::string, Lease> leases_;
  Json progress_;
  std::optional<size_t> progress_at_;
};

}  // namespace neural::serve
