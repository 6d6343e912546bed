#include "program.h"

#include <algorithm>
#include <map>
#include <memory>
#include <new>
#include <sstream>
#include <string>
#include <vector>

#include "command.h"
#include "core/os/process.h"
#include "unknown_command.h"

namespace neural::cli {
namespace {

struct Command {
  const char* name;
  Runner (*define)(CLI::App&);
};

constexpr std::initializer_list<Command> kCommands = {
    {"train", DefineTrain},     {"eval", DefineEval},       {"threshold", DefineThreshold},
    {"label", DefineLabel},     {"apply", DefineApply},     {"audit", DefineAudit},
    {"compare", DefineCompare}, {"predict", DefinePredict}, {"export", DefineExport},
};

// Prints the footer as it stands. Newer versions of CLI11 would break an example's lines.
class HelpFormatter : public CLI::Formatter {
  std::string make_footer(const CLI::App* /*app*/) const override { return ""; }
  std::string make_help(const CLI::App* app, std::string name,
                        CLI::AppFormatMode mode) const override {
    std::string help = Formatter::make_help(app, std::move(name), mode);
    help.erase(help.find_last_not_of('\n') + 1);
    return help + "\n\n" + app->get_footer() + '\n';
  }
};

ExitStatus ParseAndRun(int argc, const char* const* argv, Console& console) {
  CLI::App app(
      "Train a classifier, measure any classifier, certify a decision that meets a target, ship "
      "it, and watch it.",
      "neural");
  app.formatter(std::make_shared<HelpFormatter>());
  app.set_version_flag("--version", "neural " NEURAL_VERSION);
  app.require_subcommand(0, 1);
  app.footer("neural COMMAND --help lists a command's flags, with an example.");

  size_t threads = 0;
  std::map<const CLI::App*, Runner> runners;
  std::vector<std::string> names;
  for (const Command& command : kCommands) {
    names.emplace_back(command.name);
    CLI::App* subcommand = app.add_subcommand(command.name);
    runners[subcommand] = command.define(*subcommand);
    subcommand->add_option("--threads", threads, "Default: the cores that the process may use")
        ->type_name("N")
        ->check(CLI::Range(1, 1024).description(""));
  }

  if (argc > 1 && argv[1][0] != '-' && std::ranges::count(names, argv[1]) == 0) {
    console.Note(UnknownCommandMessage(argv[1], names));
    return ExitStatus::kBadInput;
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    console.Print(text.str());
    return ExitStatus::kDone;
  } catch (const CLI::ParseError& misuse) {
    const auto chosen = app.get_subcommands();
    const std::string name = chosen.empty() ? "" : chosen.front()->get_name() + " ";
    console.Note(std::string(misuse.what()) + "\nSee neural " + name + "--help.");
    return ExitStatus::kBadInput;
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return ExitStatus::kBadInput;
  }

  ThreadPool pool(threads);
  Context context{pool, console};
  return runners.at(app.get_subcommands().front())(context);
}

}  // namespace

int RunProgram(int argc, const char* const* argv,
               const std::function<std::string(const std::exception&)>& describe) {
  PrepareForWriting();
  Console console;
  try {
    return static_cast<int>(ParseAndRun(argc, argv, console));
  } catch (const std::bad_alloc&) {
    console.Note("Out of memory.\nUse fewer rows or a smaller network; eval has --bounded.");
  } catch (const std::exception& failure) {
    console.Note(describe(failure));
  }
  return static_cast<int>(ExitStatus::kBadInput);
}

}  // namespace neural::cli
