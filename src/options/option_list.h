#pragma once

#include <concepts>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "core/whole_number.h"

// An option is declared once, beside the field that it sets. The command makes a flag and a line of
// help from it, and Python a keyword and a line of its docstring.
namespace neural::options {

// Both hand over a value as words: one for most options, any number for a list.
using Words = std::vector<std::string>;

enum class Kind { kSwitch, kText, kPath, kNumber, kWholeNumber };
enum class Count {
  kOne,
  kList,      // --scores a,b
  kRepeated,  // --by a --by b, for values that may hold a comma.
};

struct Option {
  std::string name;        // The flag without its dashes, as in "skip-invalid".
  std::string value_name;  // What the help calls its value, as in "COLUMN".
  std::string help;
  Kind kind = Kind::kText;
  Count count = Count::kOne;
  std::function<void(const Words&)> set;  // Throws Error for a bad value.

  std::string keyword;  // In Python, as in "skip_invalid". Empty if it is the command's alone.
  std::string group;    // The heading that it stands under in the help.
  Words choices;
  bool has_opposite = false;  // A switch whose default depends on the data has a --no- form.
  Words needs;                // Flags without which, or beside which, the command refuses it.
  Words excludes;

  Option& Keyword(std::string other);
  Option& CommandOnly() { return Keyword(""); }
  Option& Repeated();
  Option& OneOf(Words allowed);
  Option& Needs(std::string flag);
  Option& Excludes(Words flags);
};

// The options of one job. The fields that they set must outlive the list.
class OptionList {
 public:
  // Later options stand under this heading.
  void Group(std::string heading) { group_ = std::move(heading); }

  // The field's type says what the option takes: a string or a number, an optional one, or a vector
  // of them. A `value_name` that starts with FILE, FOLDER, MODEL or POLICY is a path.
  template <typename Field>
  Option& Add(const std::string& name, const std::string& value_name, Field& field,
              const std::string& help) {
    return AddTyped(name, value_name, field, help, std::type_identity<Field>());
  }

  // For text that `parse` turns into the field's value, or refuses with an Error.
  template <typename Field, typename Parse>
  Option& Add(const std::string& name, const std::string& value_name, Field& field, Parse parse,
              const std::string& help) {
    return Push({name, value_name, help, Kind::kText, Count::kOne,
                 [&field, parse](const Words& words) { field = parse(words.front()); }});
  }

  Option& Switch(const std::string& name, bool& field, const std::string& help);
  Option& Switch(const std::string& name, std::optional<bool>& field, const std::string& help);
  Option& Switch(const std::string& name, std::function<void()> when_on, const std::string& help);

  // For options that mean something only together: a place for their values, and what to do with
  // them once all are set.
  template <typename Values>
  Values& Gather(const std::function<void(const Values&)>& finish) {
    const auto values = std::make_shared<Values>();
    finishers_.emplace_back([values, finish] { finish(*values); });
    return *values;
  }

  // Sets the options named in `given`, by their flags, and ignores other names. Throws Error.
  void Set(const std::map<std::string, Words>& given) const;

  const std::deque<Option>& all() const { return options_; }

 private:
  Option& Push(Option option);

  template <typename Value>
  static constexpr Kind KindOf() {
    if constexpr (std::floating_point<Value>) return Kind::kNumber;
    return std::integral<Value> ? Kind::kWholeNumber : Kind::kText;
  }

  template <typename Value>
  static Value Parsed(const std::string& name, const std::string& word) {
    if constexpr (std::floating_point<Value>) {
      return NumberFrom(name, word);
    } else if constexpr (std::integral<Value>) {
      const std::optional<Value> value = WholeTextAsInteger<Value>(word);
      if (!value || word.starts_with('-')) RefuseAsWholeNumber(name, word);
      return *value;
    } else {
      return word;
    }
  }
  static double NumberFrom(const std::string& name, const std::string& word);
  [[noreturn]] static void RefuseAsWholeNumber(const std::string& name, const std::string& word);

  template <typename Field, typename Value>
  Option& AddTyped(const std::string& name, const std::string& value_name, Field& field,
                   const std::string& help, std::type_identity<Value> /*type*/) {
    return Push({name, value_name, help, KindOf<Value>(), Count::kOne,
                 [&field, name](const Words& words) { field = Parsed<Value>(name, words[0]); }});
  }
  template <typename Field, typename Value>
  Option& AddTyped(const std::string& name, const std::string& value_name, Field& field,
                   const std::string& help, std::type_identity<std::optional<Value>> /*type*/) {
    return AddTyped(name, value_name, field, help, std::type_identity<Value>());
  }
  template <typename Field, typename Value>
  Option& AddTyped(const std::string& name, const std::string& value_name, Field& field,
                   const std::string& help, std::type_identity<std::vector<Value>> /*type*/) {
    const auto set = [&field, name](const Words& words) {
      std::vector<Value> values;
      values.reserve(words.size());
      for (const std::string& word : words) values.push_back(Parsed<Value>(name, word));
      field = std::move(values);
    };
    return Push({name, value_name, help, KindOf<Value>(), Count::kList, set});
  }

  std::deque<Option> options_;
  std::vector<std::function<void()>> finishers_;
  std::string group_;
};

}  // namespace neural::options
