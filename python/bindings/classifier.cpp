// Prediction and the model file.

#include "model/columns/array_form.h"
#include "model/columns/column_kind.h"
#include "model/encoders/embedded_columns.h"
#include "model/input/predicting/model_rows.h"
#include "model/model_policy.h"
#include "model/stored/policy_json.h"
#include "neural/formats/model_file.h"
#include "neural/formats/onnx.h"
#include "tables.h"
#include "workflows/deciding/deciding.h"
#include "workflows/model_input.h"

namespace neural::python {
namespace {

using nn::Classifier;

// A row's pass through a network costs as much as sorting hundreds of scores.
constexpr size_t kValuesInARow = 500;

data::Rows RawRowsOf(const FloatRows& rows) { return ViewOfRows(rows); }
data::Rows RawRowsOf(const data::OwnedRows& rows) { return rows; }

// A pretrained encoder has work for all threads in one row.
ThreadPool PoolToScore(const Classifier& classifier, data::Rows rows, size_t threads) {
  return PoolFor(
      classifier.encoder().embedding_width() > 0 ? SIZE_MAX : rows.size() * kValuesInARow, threads);
}

// It can also take minutes, which Ctrl-C must be able to end.
nn::Scores ScoreInterruptibly(const Classifier& classifier, data::Rows rows, ThreadPool& pool) {
  Words notes;
  return classifier.Score(rows, pool, InterruptibleProgress(notes));
}

template <typename Rows>
NewArray<double> ProbabilitiesOfRows(const Classifier& classifier, const Rows& rows,
                                     size_t threads) {
  return ToArray(RunWithoutGil([&] {
    ThreadPool pool = PoolToScore(classifier, RawRowsOf(rows), threads);
    if (classifier.encoder().embedding_width() == 0)
      return classifier.Probabilities(RawRowsOf(rows), pool);
    return ScoreInterruptibly(classifier, RawRowsOf(rows), pool).probabilities;
  }));
}

// With the warnings that `neural predict` would give.
template <typename Rows>
auto AcceptedRows(const Classifier& classifier, const Rows& rows, size_t threads) {
  std::vector<uint8_t> flags;
  const auto note = [&flags](const workflows::DecidedBatch& decided) {
    for (const policy::Action action : decided.decisions.actions) {
      flags.push_back(action == policy::Action::kAccept ? 1 : 0);
    }
  };
  const workflows::DecisionCounts counts = RunWithoutGil([&] {
    ThreadPool pool = PoolToScore(classifier, RawRowsOf(rows), threads);
    nn::Scores scores = ScoreInterruptibly(classifier, RawRowsOf(rows), pool);
    const Predictions scored{.schema = {.classes = classifier.classes()},
                             .labels = std::vector<int32_t>(RawRowsOf(rows).size(), -1),
                             .scores = std::move(scores.probabilities),
                             .score_columns = classifier.classes().size(),
                             .unusual = std::move(scores.unusual)};
    workflows::Deciding deciding(nn::PolicyOf(classifier), {}, note);
    deciding.Add(scored.Batch(), pool);
    return deciding.Finish(std::nullopt, {}, pool);
  });
  return std::tuple(ToArray(std::move(flags)), WarningsOf(counts));
}

template <typename Rows>
NewArray<uint8_t> UnusualRows(const Classifier& classifier, const Rows& rows, size_t threads) {
  return ToArray(RunWithoutGil([&] {
    ThreadPool pool = PoolToScore(classifier, RawRowsOf(rows), threads);
    std::vector<uint8_t> flags = ScoreInterruptibly(classifier, RawRowsOf(rows), pool).unusual;
    flags.resize(RawRowsOf(rows).size());
    return flags;
  }));
}

// A copy, since another thread may be predicting with the original. They share the weights.
Classifier WithPolicy(Classifier classifier, std::optional<policy::Policy> policy) {
  classifier.set_policy(std::move(policy));
  return classifier;
}

Classifier WithThreshold(Classifier classifier, double threshold) {
  classifier.set_threshold(threshold);
  return classifier;
}

Classifier WithStoredDecision(Classifier classifier, const std::string& description) {
  ReadJson(description, "choice", [&classifier](const Json& stored) {
    classifier.set_policy(formats::ReadPolicy(stored, classifier.classes()));
  });
  return classifier;
}

// The raw rows of a frame, read as `neural predict` reads a file, and the notes on them.
auto RowsOfFrame(const Classifier& classifier, nb::handle table, size_t threads) {
  Words notes;
  const auto values = nb::cast<size_t>(table.attr("values"));
  io::DataInput input(TableOf(table), "X", {}, InterruptibleProgress(notes));
  data::OwnedRows rows{.width = classifier.encoder().inputs()};
  RunWithoutGil([&] {
    ThreadPool pool = PoolFor(values, threads);
    io::ReadModelRows(input, workflows::InputOfModel(classifier), {}, false, pool,
                      [&rows](const io::ModelRows& more) { rows.Append(more.values); });
  });
  return std::tuple(std::move(rows), notes);
}

void CheckPictures(const Classifier& classifier, const FloatRows& rows, std::vector<size_t> sides) {
  std::erase(sides, 1);
  data::CheckPictureSides(classifier.encoder(), sides, "X");
  data::CheckPictureValues(classifier.encoder(), ViewOfRows(rows), "X");
}

}  // namespace

void BindClassifier(nb::module_& module) {
  nb::class_<data::InputColumn>(module, "InputColumn")
      .def_ro("name", &data::InputColumn::name)
      .def_ro("origin", &data::InputColumn::origin)
      .def_prop_ro("is_number", [](const data::InputColumn& self) {
        return self.kind->form() == data::CellForm::kNumbers;
      });
  const nb::class_<data::OwnedRows> rows_of_a_frame(module, "ModelRows");
  nb::class_<Classifier>(module, "Classifier")
      .def_prop_ro("classes", &Classifier::classes)
      .def_prop_ro("inputs", [](const Classifier& self) { return self.encoder().inputs(); })
      .def_prop_ro("columns", [](const Classifier& self) { return self.encoder().columns(); })
      .def_prop_ro("encoder",
                   [](const Classifier& self) -> std::optional<std::string> {
                     const encoders::Identity* pretrained = data::PretrainedOf(self.encoder());
                     if (pretrained == nullptr) return std::nullopt;
                     return pretrained->source;
                   })
      .def_prop_ro("hidden", [](const Classifier& self) { return self.spec().hidden; })
      .def_prop_ro("activation",
                   [](const Classifier& self) { return std::string(Name(self.spec().activation)); })
      .def_prop_ro("threshold",
                   [](const Classifier& self) {
                     return self.policy() != nullptr ? self.policy()->threshold() : std::nullopt;
                   })
      .def("with_policy", WithPolicy, nb::arg("policy").none())
      .def("with_threshold", WithThreshold)
      .def("with_stored_decision", WithStoredDecision)
      .def("rows_of_frame", RowsOfFrame)
      .def("check_pictures", CheckPictures)
      .def_prop_ro("takes_pictures",
                   [](const Classifier& self) {
                     return self.encoder().image_shape() || self.encoder().array_form();
                   })
      .def("probabilities", ProbabilitiesOfRows<data::OwnedRows>)
      .def("probabilities", ProbabilitiesOfRows<FloatRows>)
      .def("accepted", AcceptedRows<data::OwnedRows>)
      .def("accepted", AcceptedRows<FloatRows>)
      .def("unusual", UnusualRows<data::OwnedRows>)
      .def("unusual", UnusualRows<FloatRows>)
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
