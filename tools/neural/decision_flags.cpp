#include "decision_flags.h"

#include "core/keep_inputs.h"
#include "core/os/atomic_file.h"
#include "core/os/process.h"
#include "core/text.h"
#include "input_flags.h"
#include "interrupt.h"

namespace neural::cli {
namespace {

// A file or a pipe gets names as they are; a terminal must not act on escapes in them.
void PrintCsvLines(std::string_view text, Console& console) {
  if (!OutputIsTerminal()) return console.Print(text);
  for (size_t end = 0; (end = text.find('\n')) != std::string_view::npos;) {
    console.Print(Printable(text.substr(0, end)) + '\n');
    text.remove_prefix(end + 1);
  }
}

}  // namespace

void AddDecisionFlags(CLI::App& app, std::vector<std::string>& keep,
                      workflows::ReviewOptions& review, DecisionOutput& output) {
  AddListFlag(app, "--keep", keep, "Columns to write as they came")->type_name("A,B");
  app.add_option("--shortlist", review.shortlist, "List this many of the best classes")
      ->type_name("K")
      ->check(CLI::Range(1, 1'000'000).description(""));
  app.add_option("--audit", review.audit,
                 "Mark this share of the rows decided unseen, for checking")
      ->type_name("SHARE");
  app.add_option("--seed", review.seed, "Picks those rows; default 0")->type_name("N");
  app.add_option("--out", output.out, "Default: standard output")->type_name("FILE.csv");
  app.add_flag("--json", output.json, "Print the counts as one JSON document")->needs("--out");
}

void WriteDecisions(const DecisionOutput& output, const std::vector<std::string>& inputs,
                    Console& console,
                    const std::function<void(const WriteText&, const Progress&)>& job) {
  if (!output.out) {
    return job([&console](std::string_view text) { PrintCsvLines(text, console); },
               console.progress());
  }
  RefuseToReplace(*output.out, inputs);
  RunInterruptibly(console, "Stopped; nothing was written.", [&](const Progress& progress) {
    AtomicFile file(*output.out);
    job([&file](std::string_view text) { file.Write(text); }, progress);
    file.Commit();
  });
}

}  // namespace neural::cli
