#include "serve/desk.h"

#include <algorithm>
#include <vector>

#include "core/text.h"
#include "neural/core/error.h"

namespace neural::serve {
namespace {

using workflows::LabelAnswer;
using workflows::ShownRow;

// After this long, a row that somebody has left on their screen goes to another.
constexpr auto kLeaseTime = std::chrono::minutes(5);
constexpr size_t kMostListedAnswers = 500;
constexpr size_t kProgressStep = 50;

Desk::Json RowAsJson(const ShownRow& row) {
  Desk::Json cells = Desk::Json::array();
  for (const auto& [column, text, picture] : row.cells) {
    cells.push_back({{"column", column}, {"text", text}, {"is_picture", !picture.empty()}});
  }
  Desk::Json shortlist = Desk::Json::array();
  for (const auto& [label, confidence] : row.shortlist) {
    shortlist.push_back({{"label", label}, {"confidence", confidence}});
  }
  return {{"id", row.id}, {"cells", cells}, {"shortlist", shortlist}};
}

}  // namespace

Desk::Desk(workflows::Labelling& labelling) : labelling_(labelling) {
  if (labelling.shown_columns().empty()) {
    throw Error("The page would show nothing but ids.",
                "Name the columns to label by with --show, or their file with --data.", "show");
  }
  // An answers file that cannot be written should fail now.
  labelling.Add({});
}

Desk::Json Desk::Do(const std::string& action, const Json& request) {
  const auto labeller = request.at("labeller").get<std::string>();
  if (labeller.empty() || labeller.size() > 64) throw Error("A labeller's name has 1 to 64 bytes.");
  if (action == "answers") return AnswersOf(labeller);
  if (action == "start") {
    Json reply = Screen(labeller);
    std::vector<std::string> classes = labelling_.classes();
    // Their order of first sight would tell the first rows' predictions.
    std::ranges::sort(classes, NaturalLess);
    reply["classes"] = classes;
    reply["is_review"] = labelling_.is_review();
    return reply;
  }
  const auto id = request.at("id").get<std::string>();
  if (action == "answer") {
    labelling_.Mend({id, request.at("label").get<std::string>(), labeller});
    if (leases_.contains(labeller) && leases_[labeller].id == id) leases_.erase(labeller);
  } else if (action == "take-back") {
    labelling_.Mend({id, "", labeller});
    Lend(labeller, id);
  } else {
    throw Error("There is no such request.");
  }
  return Screen(labeller);
}

Desk::Json Desk::Screen(const std::string& labeller) {
  const std::optional<std::string> id = RowFor(labeller);
  Json reply = {{"row", id ? RowAsJson(labelling_.Show(*id)) : Json()}, {"last", nullptr}};
  size_t count = 0;
  const LabelAnswer* last = nullptr;
  for (const LabelAnswer& answer : labelling_.answers()) {
    if (answer.labeller != labeller) continue;
    ++count;
    if (labelling_.Holds(answer.id)) last = &answer;
  }
  reply["count"] = count;
  if (last != nullptr) reply["last"] = {{"id", last->id}, {"label", last->label}};
  return reply;
}

std::optional<std::string> Desk::RowFor(const std::string& labeller) {
  std::erase_if(leases_, [](const auto& entry) { return entry.second.until < Clock::now(); });
  if (!leases_.contains(labeller)) {
    std::vector<std::string> pending;
    pending.reserve(leases_.size());
    for (const auto& [other, lease] : leases_) pending.push_back(lease.id);
    for (std::vector<std::string> next;; pending.push_back(next.front())) {
      next = labelling_.Next(1, pending);
      if (next.empty()) return std::nullopt;
      // A row that is open though this labeller has answered it waits for somebody else.
      const auto is_theirs = [&](const LabelAnswer& answer) {
        return answer.id == next.front() && answer.labeller == labeller;
      };
      if (std::ranges::any_of(labelling_.answers(), is_theirs)) continue;
      Lend(labeller, next.front());
      break;
    }
  }
  return leases_[labeller].id;
}

void Desk::Lend(const std::string& labeller, const std::string& id) {
  leases_[labeller] = {id, Clock::now() + kLeaseTime};
}

Desk::Json Desk::AnswersOf(const std::string& labeller) const {
  Json list = Json::array();
  const std::vector<LabelAnswer>& answers = labelling_.answers();
  for (size_t i = answers.size(); i-- > 0 && list.size() < kMostListedAnswers;) {
    if (answers[i].labeller != labeller || !labelling_.Holds(answers[i].id)) continue;
    list.push_back(
        {{"row", RowAsJson(labelling_.Show(answers[i].id))}, {"label", answers[i].label}});
  }
  return list;
}

std::string Desk::PictureOf(const std::string& id, size_t column) const {
  const ShownRow row = labelling_.Show(id);
  return column < row.cells.size() ? row.cells[column].picture : "";
}

const Desk::Json& Desk::Progress() {
  // This also takes in answers that were added by file.
  const bool is_exhausted = labelling_.Next(1).empty();
  const size_t all = labelling_.answers().size();
  const size_t shown = is_exhausted ? all : all / kProgressStep * kProgressStep;
  if (!progress_at_ || shown > *progress_at_) {
    progress_at_ = shown;
    progress_ = Json::parse(ToJson(labelling_.Status(shown)));
    std::vector<size_t> counts;
    const size_t step = kProgressStep * (1 + shown / (100 * kProgressStep));
    for (size_t count = 0; count < shown; count += step) counts.push_back(count);
    counts.push_back(shown);
    progress_["history"] = {{"answers", counts}, {"coverage", labelling_.CoverageAfter(counts)}};
  }
  progress_["all_answers"] = all;
  return progress_;
}

}  // namespace neural::serve
