#include "neural/workflows/labelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "core/iso_time.h"
#include "core/os/atomic_file.h"
#include "core/os/file_lock.h"
#include "core/text.h"
#include "neural/core/error.h"
#include "neural/metrics/threshold.h"
#include "workflows/labelling/answer_book.h"
#include "workflows/labelling/answers_file.h"
#include "workflows/labelling/asking_order.h"
#include "workflows/labelling/pool_ladders.h"
#include "workflows/labelling/shown_columns.h"
#include "workflows/output/output_guard.h"

namespace neural::workflows {
namespace {

void CheckLabellingJob(const LabellingJob& job) {
  if (static_cast<int>(job.precision.has_value()) + static_cast<int>(job.marked) +
          static_cast<int>(job.review) !=
      1) {
    throw Error("Say what the labels are for.",
                "Give exactly one of --precision, --marked and --review.", "precision");
  }
  if (job.precision) metrics::ThresholdTarget{.value = *job.precision, .level = job.level}.Check();
  if (!job.precision && !job.input.id) {
    throw Error("The answers for a log are matched to it by an id.", "Name that column with --id.",
                "id");
  }
  if (job.per_class && job.input.positive) {
    throw Error("--per-class and --positive do not combine.", "Leave one of them out.",
                "per-class");
  }
}

std::string RemedyForUnknownId(const TextColumn& ids, std::string_view id) {
  for (size_t row = 0; row < ids.rows() && !id.empty(); ++row) {
    const std::string_view own = ids[row];
    if (own.substr(std::min(own.find_first_not_of('0'), own.size())) != id) continue;
    return fmt::format(
        "The pool has {}, whose zeros a spreadsheet may have dropped. Open the sheet with its ids "
        "as text.",
        Quoted(own));
  }
  return "Give answers for this pool, with their ids as they went out.";
}

// When the file was last written and how long it is, to notice that another program has changed it.
using FileState = std::pair<std::filesystem::file_time_type, uintmax_t>;
FileState StateOfFile(const std::string& path) {
  std::error_code missing;
  return {std::filesystem::last_write_time(path, missing),
          std::filesystem::file_size(path, missing)};
}

}  // namespace

struct Labelling::State {
  State(const LabellingJob& job, ThreadPool& threads, const Progress& progress)
      : pool(ReadLabelPool(job, threads, progress)),
        shown(pool, job, threads, progress),
        terms(TermsOf(job, pool)),
        is_review(job.review),
        path(job.answers),
        book(pool, job.review) {
    pool.policy.provenance.files = job.paths;
    if (job.precision) ladders.emplace(pool, job);
    if (!job.precision) queue = RowsToWorkThrough(job, pool);
    Take({});
    if (!path) return;
    if (!HoldsContent(*path)) OutputGuard(job.paths, false).Check(path, kAnswersOutput);
    Refresh();
  }

  uint32_t RowOf(const std::string& id, const std::string& place = {}) const {
    if (const std::optional<uint32_t> row = pool.index.Find(id)) return *row;
    throw Error(fmt::format("{}no row of the pool has the id {}.",
                            place.empty() ? "There is " : place + ": ", Quoted(id)),
                RemedyForUnknownId(pool.index.ids(), id));
  }

  // As it is kept: with the pool's own spellings, and a time.
  LabelAnswer Checked(LabelAnswer answer) const {
    answer.id = pool.index.ids()[RowOf(answer.id, answer.place)];
    answer.label = book.Spelled(answer);
    answer.saw_model |= is_review;
    if (answer.time.empty()) answer.time = IsoTimeNow();
    return answer;
  }

  // The answers of a log may be about rows of other days, which stay as they are.
  void Take(std::vector<LabelAnswer> all) {
    for (LabelAnswer& answer : all) {
      if (ladders || pool.index.Find(answer.id)) answer = Checked(std::move(answer));
    }
    answers = std::move(all);
    book = BookOf(answers.size());
    if (ladders) Tell(*ladders, book);
  }

  AnswerBook BookOf(size_t first_answers) const {
    AnswerBook result(pool, is_review);
    for (const LabelAnswer& answer : std::span(answers).first(first_answers)) {
      if (const auto row = pool.index.Find(answer.id)) result.Add(*row, answer);
    }
    return result;
  }

  static void Tell(PoolLadders& listener, const AnswerBook& source) {
    listener.ForgetAll();
    for (const uint32_t row : source.rows()) listener.Set(row, source.KnownOf(row));
  }

  // `told` must know what `source` does.
  LabellingStatus StatusOf(const AnswerBook& source, std::optional<PoolLadders>& told) const {
    using enum AnswerBook::Outcome;
    LabellingStatus status{.rows = static_cast<int64_t>(told ? pool.rows() : queue.size())};
    for (const uint32_t row : told ? source.rows() : queue) {
      const AnswerBook::Outcome outcome = source.OutcomeOf(row);
      status.answered += static_cast<int>(outcome != kOpen && outcome != kDisputed);
      status.skipped += static_cast<int>(outcome == kSkipped);
      status.disputed += static_cast<int>(outcome == kDisputed);
    }
    if (told) told->Describe(status);
    return status;
  }

  LabellingStatus StatusAfter(size_t first_answers) const {
    const AnswerBook earlier = BookOf(first_answers);
    std::optional<PoolLadders> told = ladders;
    if (told) Tell(*told, earlier);
    return StatusOf(earlier, told);
  }

  void Refresh() {
    if (!path || !HoldsContent(*path) || StateOfFile(*path) == file_state) return;
    const FileState seen = StateOfFile(*path);
    Take(ReadAnswersFile(*path, terms));
    file_state = seen;
  }

  // Makes a change while no other process can, and takes it back if it cannot be written.
  template <typename Change>
  void Write(const Change& change) {
    std::optional<FileLock> lock;
    if (path) lock.emplace(*path);
    Refresh();
    change();
    if (!path) return;
    try {
      WriteFileAtomically(*path, AnswersFileText(pool.index.ids().name(), terms, answers));
      file_state = StateOfFile(*path);
    } catch (const Error&) {
      Take(HoldsContent(*path) ? ReadAnswersFile(*path, terms) : std::vector<LabelAnswer>());
      throw;
    }
  }

  void Record(LabelAnswer answer) {
    const uint32_t row = RowOf(answer.id);
    book.Add(row, answer);
    answers.push_back(std::move(answer));
    if (ladders) ladders->Set(row, book.KnownOf(row));
  }

  LabelPool pool;
  ShownColumns shown;
  AnswerTerms terms;
  bool is_review;
  std::optional<std::string> path;
  FileState file_state;
  std::vector<LabelAnswer> answers;
  AnswerBook book;
  std::optional<PoolLadders> ladders;  // For a precision,
  std::vector<uint32_t> queue;         // or else all the rows to label.
};

Labelling::Labelling(const LabellingJob& job, ThreadPool& pool, const Progress& progress) {
  CheckLabellingJob(job);
  state_ = std::make_unique<State>(job, pool, progress);
}
Labelling::Labelling(Labelling&& other) noexcept = default;
Labelling& Labelling::operator=(Labelling&& other) noexcept = default;
Labelling::~Labelling() = default;

const std::string& Labelling::id_column() const { return state_->pool.index.ids().name(); }
const std::vector<std::string>& Labelling::classes() const { return state_->pool.classes; }
std::vector<std::string> Labelling::shown_columns() const { return state_->shown.names(); }
bool Labelling::is_review() const { return state_->is_review; }
const std::vector<LabelAnswer>& Labelling::answers() const { return state_->answers; }

bool Labelling::Holds(const std::string& id) const {
  return state_->pool.index.Find(id).has_value();
}

ShownRow Labelling::Show(const std::string& id) const {
  return state_->shown.Show(state_->RowOf(id));
}

std::vector<std::string> Labelling::Next(size_t count, std::span<const std::string> pending) {
  State& state = *state_;
  state.Refresh();
  std::vector<uint32_t> taken;
  for (const std::string& id : pending) {
    if (const auto row = state.pool.index.Find(id)) taken.push_back(*row);
  }
  std::ranges::sort(taken);
  std::vector<uint32_t> rows;
  if (state.ladders) rows = state.ladders->Next(count, taken);
  for (const uint32_t row : state.queue) {
    if (rows.size() == count) break;
    const bool is_open = state.book.KnownOf(row) == metrics::Known::kOpen;
    if (is_open && !std::ranges::binary_search(taken, row)) rows.push_back(row);
  }
  std::vector<std::string> ids;
  ids.reserve(rows.size());
  for (const uint32_t row : rows) ids.emplace_back(state.pool.index.ids()[row]);
  return ids;
}

void Labelling::Add(std::span<const LabelAnswer> answers) {
  State& state = *state_;
  std::vector<LabelAnswer> checked;
  for (const LabelAnswer& answer : answers) {
    if (!Trimmed(answer.label).empty()) checked.push_back(state.Checked(answer));
  }
  state.Write([&] {
    for (LabelAnswer& answer : checked) {
      if (state.book.IsNews(state.RowOf(answer.id), answer)) state.Record(std::move(answer));
    }
  });
}

void Labelling::Mend(const LabelAnswer& answer) {
  State& state = *state_;
  const uint32_t row = state.RowOf(answer.id);
  const auto checked = answer.label.empty() ? std::nullopt : std::optional(state.Checked(answer));
  state.Write([&] {
    std::erase_if(state.answers, [&](const LabelAnswer& old) {
      return old.id == state.pool.index.ids()[row] && old.labeller == answer.labeller;
    });
    state.book.Remove(row, answer.labeller);
    if (checked && state.book.IsNews(row, *checked)) state.Record(*checked);
    if (state.ladders) state.ladders->Set(row, state.book.KnownOf(row));
  });
}

LabellingStatus Labelling::Status(std::optional<size_t> first_answers) {
  State& state = *state_;
  state.Refresh();
  const size_t count = std::min(first_answers.value_or(SIZE_MAX), state.answers.size());
  LabellingStatus status = count == state.answers.size() ? state.StatusOf(state.book, state.ladders)
                                                         : state.StatusAfter(count);
  status.is_exhausted = Next(1).empty();
  if (!state.ladders || !status.met()) return status;
  status.policy->provenance.made_at = IsoTimeNow();
  // Further labels add less than the later half did. The factor is fitted to simulations.
  const double at_half = CoverageAfter(std::vector{count / 2}).front();
  if (at_half > 0 && count > 0) {
    status.gain = std::clamp(60 * (status.coverage - at_half) / count, 0.0, 1 - status.coverage);
  }
  return status;
}

std::vector<double> Labelling::CoverageAfter(std::span<const size_t> answer_counts) const {
  const State& state = *state_;
  if (!state.ladders) return {};
  PoolLadders ladders = *state.ladders;
  AnswerBook book = state.BookOf(0);
  State::Tell(ladders, book);
  std::vector<double> coverages;
  size_t told = 0;
  for (const size_t count : answer_counts) {
    for (; told < std::min(count, state.answers.size()); ++told) {
      const uint32_t row = state.RowOf(state.answers[told].id);
      book.Add(row, state.answers[told]);
      ladders.Set(row, book.KnownOf(row));
    }
    coverages.push_back(ladders.Coverage());
  }
  return coverages;
}

void Labelling::Save(const std::string& path, bool overwrite) const {
  const State& state = *state_;
  // An earlier file of this attempt gives way if none of its answers would be lost.
  const auto is_outdated = [&] {
    try {
      const std::vector<LabelAnswer> old = ReadAnswersFile(path, state.terms);
      return std::ranges::equal(
          old, std::span(state.answers).first(std::min(old.size(), state.answers.size())),
          [](const auto& a, const auto& b) { return a.id == b.id && a.label == b.label; });
    } catch (const Error&) {
      return false;
    }
  };
  OutputGuard(state.pool.policy.provenance.files, overwrite || is_outdated())
      .Check(path, kAnswersOutput);
  WriteFileAtomically(path, AnswersFileText(id_column(), state.terms, state.answers));
}

void Labelling::Load(const std::string& path) {
  std::vector<LabelAnswer> answers = ReadAnswersFile(path, state_->terms);
  state_->Write([&] { state_->Take(std::move(answers)); });
}

}  // namespace neural::workflows
