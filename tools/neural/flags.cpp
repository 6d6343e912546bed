#include "flags.h"

#include <memory>
#include <utility>

namespace neural::cli {
namespace {

using options::Count;
using options::Option;

CLI::Option* AddSwitch(CLI::App& app, const Option& option, options::Given& given) {
  const auto turn = [&given, &option](const char* value) {
    return [&given, &option, value] { given[option.name] = {value}; };
  };
  CLI::Option* flag = app.add_flag_callback("--" + option.name, turn("true"), option.help);
  if (!option.group.empty()) flag->group(option.group);
  if (option.has_opposite) {
    app.add_flag_callback("--no-" + option.name, turn("false"), "The opposite")
        ->group(flag->get_group())
        ->excludes(flag);
  }
  return flag;
}

CLI::Option* AddValueFlag(CLI::App& app, const Option& option, options::Given& given) {
  const std::string name = "--" + option.name;
  const auto take = [&given, &option](const options::Words& words) { given[option.name] = words; };
  const auto take_one = [take](const std::string& word) { take({word}); };
  // A list is one argument, and so never swallows the argument after it.
  CLI::Option* flag = option.count == Count::kOne
                          ? app.add_option_function<std::string>(name, take_one, option.help)
                          : app.add_option_function<options::Words>(name, take, option.help)
                                ->allow_extra_args(false);
  if (option.count == Count::kList) flag->delimiter(',');
  if (!option.group.empty()) flag->group(option.group);
  return flag->type_name(option.value_name);
}

}  // namespace

void AddFlagsOf(CLI::App& app, options::OptionList list) {
  struct Parsed {
    options::OptionList list;
    options::Given given;
  };
  const auto parsed = std::make_shared<Parsed>(Parsed{std::move(list), {}});
  for (const Option& option : parsed->list.all()) {
    option.kind == options::Kind::kSwitch ? AddSwitch(app, option, parsed->given)
                                          : AddValueFlag(app, option, parsed->given);
  }
  for (const Option& option : parsed->list.all()) {
    CLI::Option* flag = app.get_option("--" + option.name);
    for (const std::string& other : option.needs) flag->needs("--" + other);
    for (const std::string& other : option.excludes) flag->excludes("--" + other);
  }
  app.callback([parsed] { parsed->list.Set(parsed->given); });
}

void AddPaths(CLI::App& app, const std::string& name, std::vector<std::string>& paths,
              const std::string& help) {
  app.add_option(name, paths, help)->type_name("FILE")->required();
}

}  // namespace neural::cli
