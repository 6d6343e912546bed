#include "decision_flags.h"

#include "core/os/process.h"
#include "core/text.h"
#include "interrupt.h"
#include "workflows/output/decisions_file.h"

namespace neural::cli {
void PrintLines(std::string_view text, Console& console) {
  if (!OutputIsTerminal()) return console.Print(text);
  for (size_t end = 0; (end = text.find('\n')) != std::string_view::npos;) {
    console.Print(Printable(text.substr(0, end)) + '\n');
    text.remove_prefix(end + 1);
  }
}

void AddDecisionFlags(CLI::App& app, DecisionOutput& output) {
  app.add_option("--out", output.out, "Default: standard output")->type_name("FILE.csv");
  app.add_flag("--json", output.json, "Print the counts as one JSON document")->needs("--out");
  AddOverwriteFlag(app, output.overwrite);
}

void AddOverwriteFlag(CLI::App& app, bool& overwrite) {
  app.add_flag("--overwrite", overwrite, "Replace a file that would otherwise be refused");
}

void WriteDecisions(const DecisionOutput& output, const std::vector<std::string>& inputs,
                    Console& console,
                    const std::function<void(const WriteText&, const Progress&)>& job) {
  if (!output.out) {
    return job([&console](std::string_view text) { PrintLines(text, console); },
               console.progress());
  }
  RunInterruptibly(console, "Stopped; nothing was written.", [&](const Progress& progress) {
    workflows::DecisionsFile file(*output.out, workflows::OutputGuard(inputs, output.overwrite));
    job([&file](std::string_view text) { file.Write(text); }, progress);
    file.Commit();
  });
}

ExitStatus Conclude(const workflows::DecisionCounts& counts, Console& console) {
  for (const std::string& warning : WarningsOf(counts)) console.Note("Warning: " + warning);
  return counts.coverage_change ? ExitStatus::kNotMet : ExitStatus::kDone;
}

}  // namespace neural::cli
