// Training, prediction and the model file.

#include "neural/formats/model_file.h"
#include "neural/formats/onnx.h"
#include "neural/workflows/train.h"
#include "support.h"

namespace neural::python {
namespace {

using nn::Classifier;
using workflows::TrainingOptions;
using Rows = nb::ndarray<const float, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

// A row's pass through a network costs as much as sorting hundreds of scores.
constexpr size_t kValuesInARow = 500;

MatrixView<const float> ViewOfRows(const Rows& rows) {
  return {rows.data(), rows.shape(0), rows.shape(1)};
}

auto FitClassifier(const Rows& rows, const Column<int32_t>& labels,
                   const std::vector<std::string>& classes,
                   const std::vector<std::string>& feature_names, const TrainingOptions& options,
                   size_t threads) {
  std::vector<std::string> notes;
  ThreadPool pool(threads);
  workflows::TrainingResult result =
      workflows::Fit({ViewOfRows(rows), SpanOf(labels), classes, feature_names}, options, pool,
                     InterruptibleProgress(notes));
  std::vector<double> losses;
  losses.reserve(result.epochs.size());
  for (const workflows::EpochSummary& epoch : result.epochs) losses.push_back(epoch.loss);
  return std::tuple(std::move(result.classifier), losses, notes);
}

NewArray<double> ProbabilitiesOfRows(const Classifier& classifier, const Rows& rows,
                                     size_t threads) {
  return ToArray(RunWithoutGil([&] {
    ThreadPool pool = PoolFor(rows.shape(0) * kValuesInARow, threads);
    return classifier.Probabilities(ViewOfRows(rows), pool);
  }));
}

NewArray<uint8_t> AcceptedRows(const Classifier& classifier, const Rows& rows, size_t threads) {
  return ToArray(RunWithoutGil([&] {
    ThreadPool pool = PoolFor(rows.shape(0) * kValuesInARow, threads);
    std::vector<uint8_t> accepted;
    for (const nn::Answer& answer : classifier.Predict(ViewOfRows(rows), pool)) {
      accepted.push_back(answer.accepted ? 1 : 0);
    }
    return accepted;
  }));
}

// A copy, since another thread may be predicting with the original. They share the weights.
Classifier WithDecision(Classifier classifier, std::optional<nn::Decision> decision) {
  classifier.set_decision(std::move(decision));
  return classifier;
}

// A field of the options that Python gives by name.
template <typename Enum>
auto SetByName(Enum TrainingOptions::* field, Enum (*parse)(std::string_view)) {
  return [=](TrainingOptions& options, const std::string& name) { options.*field = parse(name); };
}

void BindTraining(nb::module_& module) {
  nb::class_<TrainingOptions>(module, "TrainingOptions")
      .def(nb::init())
      .def("set_activation", SetByName(&TrainingOptions::activation, nn::ParseActivation))
      .def("set_optimizer", SetByName(&TrainingOptions::optimizer, train::ParseOptimizer))
      .def("set_schedule", SetByName(&TrainingOptions::schedule, train::ParseSchedule))
      .def_rw("hidden", &TrainingOptions::hidden)
      .def_rw("dropout", &TrainingOptions::dropout)
      .def_rw("learning_rate", &TrainingOptions::learning_rate)
      .def_rw("weight_decay", &TrainingOptions::weight_decay)
      .def_rw("epochs", &TrainingOptions::epochs)
      .def_rw("batch_size", &TrainingOptions::batch_size)
      .def_rw("balance", &TrainingOptions::balance)
      .def_rw("patience", &TrainingOptions::patience)
      .def_rw("calibrate", &TrainingOptions::calibrate)
      .def_rw("holdout", &TrainingOptions::holdout)
      .def_rw("seed", &TrainingOptions::seed);
  module.def("fit", FitClassifier, WithoutGil());
}

void BindDecision(nb::module_& module) {
  using MaybeNumber = std::optional<double>;
  nb::class_<nn::Promise>(module, "Promise")
      .def(nb::init<std::string, MaybeNumber, MaybeNumber, bool, int64_t>(), nb::arg("goal"),
           nb::arg("target").none(), nb::arg("level").none(), nb::arg("guaranteed"),
           nb::arg("rows"));
  nb::class_<nn::Decision>(module, "Decision")
      .def(nb::init<double, std::optional<std::string>, std::optional<nn::Promise>>(),
           nb::arg("threshold"), nb::arg("positive").none(), nb::arg("promise").none())
      .def_ro("threshold", &nn::Decision::threshold)
      .def_ro("positive", &nn::Decision::positive);
}

}  // namespace

void BindClassifier(nb::module_& module) {
  BindTraining(module);
  BindDecision(module);
  nb::class_<data::InputColumn>(module, "InputColumn")
      .def_ro("name", &data::InputColumn::name)
      .def_ro("is_text", &data::InputColumn::is_text)
      .def("value_of", [](const data::InputColumn& self, const std::string& text) {
        return self.ValueOf(text);
      });
  nb::class_<Classifier>(module, "Classifier")
      .def_prop_ro("classes", &Classifier::classes)
      .def_prop_ro("inputs", [](const Classifier& self) { return self.encoder().inputs(); })
      .def_prop_ro("columns", [](const Classifier& self) { return self.encoder().columns(); })
      .def_prop_ro("hidden", [](const Classifier& self) { return self.spec().hidden; })
      .def_prop_ro("activation",
                   [](const Classifier& self) { return std::string(Name(self.spec().activation)); })
      .def_prop_ro("decision", [](const Classifier& self) { return self.decision(); })
      .def("with_decision", WithDecision, nb::arg("decision").none())
      .def("probabilities", ProbabilitiesOfRows)
      .def("accepted", AcceptedRows)
      .def("to_onnx", [](const Classifier& self) { return BytesOf(formats::ToOnnx(self)); })
      .def("to_bytes",
           [](const Classifier& self) { return BytesOf(formats::SerializeModel(self)); })
      .def_static("from_bytes", [](const nb::bytes& file) {
        return formats::DeserializeModel({file.c_str(), file.size()});
      });
  module.def(
      "load_model", [](const std::filesystem::path& path) { return formats::LoadModel(path); },
      WithoutGil());
}

}  // namespace neural::python
