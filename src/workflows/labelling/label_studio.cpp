#include "workflows/labelling/label_studio.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/os/input_file.h"
#include "core/text.h"
#include "core/votes.h"
#include "neural/core/error.h"

namespace neural::workflows {
namespace {

using Task = nlohmann::ordered_json;

std::string TextOfValue(const Task& value) {
  if (value.is_null()) return "";
  return value.is_string() ? value.get<std::string>() : value.dump();
}

std::string AnnotatorOf(const Task& annotator) {
  const bool is_expanded = annotator.is_object();
  return std::string(kAnnotatorMark) +
         TextOfValue(is_expanded ? annotator.value("id", Task()) : annotator);
}

std::string OnlyChoice(const Task& choices, const std::string& place) {
  if (choices.size() > 1) {
    throw Error(fmt::format("{} has {} choices, and a row has one class.", place, choices.size()),
                R"(Set choice="single" in the project's Choices.)");
  }
  return choices.empty() ? "" : TextOfValue(choices.front());
}

[[noreturn]] void RefuseSeveralQuestions(const std::string& place) {
  throw Error(fmt::format("{} answers several questions, and none is named \"label\".", place),
              R"(Give the Choices of the class the name "label".)");
}

void AddAnnotation(const Task& annotation, LabelAnswer answer, std::vector<LabelAnswer>& answers) {
  answer.labeller = AnnotatorOf(annotation.value("completed_by", Task()));
  std::vector<const Task*> questions;
  for (const Task& result : annotation.at("result")) {
    if (result.value("type", "") != "choices") continue;
    if (result.value("from_name", "") == "label") {
      questions = {&result};
      break;
    }
    questions.push_back(&result);
  }
  if (annotation.value("was_cancelled", false)) {
    answer.label = kSkippedLabel;
  } else if (!questions.empty()) {
    if (questions.size() > 1) RefuseSeveralQuestions(answer.place);
    answer.label = OnlyChoice(questions.front()->at("value").at("choices"), answer.place);
    answer.saw_model = questions.front()->value("origin", "").starts_with("prediction");
  }
  answers.push_back(std::move(answer));
}

// JSON-MIN has the data, the tool's own keys, and the answer under the name of its question.
LabelAnswer AnswerOfFlatTask(const Task& task, const std::string& place, bool others_have_labels) {
  LabelAnswer answer{.id = TextOfValue(task.at(kTaskIdKey)),
                     .labeller = AnnotatorOf(task.value("annotator", Task())),
                     .place = place};
  if (!task.contains("label")) {
    if (others_have_labels || task.value("annotation_id", Task()).is_null()) return answer;
    throw Error(fmt::format("{} has no key \"label\".", place),
                R"(Give the Choices of the class the name "label", or export as JSON.)");
  }
  const Task& label = task["label"];
  answer.label = label.is_object() ? OnlyChoice(label.at("choices"), place) : TextOfValue(label);
  return answer;
}

}  // namespace

std::string LabelStudioTasks(std::span<const ShownRow> rows) {
  Task tasks = Task::array();
  for (const ShownRow& row : rows) {
    Task data = {{kTaskIdKey, row.id}};
    for (const ShownRow::Cell& cell : row.cells) data[cell.column] = cell.text;
    tasks.push_back({{"data", data}});
  }
  return tasks.dump(1, ' ', false, Task::error_handler_t::replace) + '\n';
}

std::optional<std::vector<LabelAnswer>> ReadLabelStudioExport(const std::string& path) {
  if (!Lowercase(path).ends_with(".json")) return std::nullopt;
  const std::string text = ReadFileStart(path);
  if (text.find(fmt::format("\"{}\"", kTaskIdKey)) == std::string::npos) return std::nullopt;
  std::vector<LabelAnswer> answers;
  std::string place = Printable(path);
  try {
    const auto limit_depth = [&](int depth, Task::parse_event_t, Task&) {
      if (depth > 64) throw Error(place + " is nested too deeply for an export of Label Studio.");
      return true;
    };
    size_t number = 0;
    const Task tasks = Task::parse(text, limit_depth);
    const bool has_labels = std::any_of(tasks.begin(), tasks.end(),
                                        [](const Task& task) { return task.contains("label"); });
    for (const Task& task : tasks) {
      place = fmt::format("{}, task {}", Printable(path), ++number);
      if (task.contains(kTaskIdKey)) {
        answers.push_back(AnswerOfFlatTask(task, place, has_labels));
        continue;
      }
      const LabelAnswer row{.id = TextOfValue(task.at("data").at(kTaskIdKey)), .place = place};
      for (const Task& annotation : task.value("annotations", Task::array())) {
        AddAnnotation(annotation, row, answers);
      }
    }
  } catch (const Task::exception& failure) {
    throw Error(
        fmt::format("{} is not as Label Studio exports it: {}", place, Printable(failure.what())),
        "Export the project again, as JSON or JSON-MIN.");
  }
  return answers;
}

}  // namespace neural::workflows
