import importlib
import json

import numpy as np
import onnx
import onnxruntime
import pytest

MODEL = "run/model.safetensors"


@pytest.fixture
def check_export(neural, tmp_path, read):
    """Checks that onnxruntime answers as `neural predict` does on `data`."""

    def check(data, make_inputs):
        neural("export", MODEL, "--onnx", "model.onnx")
        neural("predict", MODEL, data, "--out", "answers.csv")
        ours = read("answers.csv")
        onnx.checker.check_model(tmp_path / "model.onnx", full_check=True)
        runtime = onnxruntime.InferenceSession(tmp_path / "model.onnx")
        stored = runtime.get_modelmeta().custom_metadata_map
        facts = {key: json.loads(text) for key, text in stored.items()}
        names = ["probabilities", "prediction", "confidence", "accepted"]
        probabilities, prediction, confidence, accepted = runtime.run(names, make_inputs(facts))

        expected = ours[[f"p_{name}" for name in facts["classes"]]].to_numpy()
        assert np.abs(probabilities - expected).max() < 1e-5
        assert np.abs(confidence - ours.confidence).max() < 1e-5
        assert [facts["classes"][i] for i in prediction] == list(ours.prediction.astype(str))
        threshold = facts["decision"]["threshold"] if facts["decision"] else 0
        assert (accepted == ours.accepted)[np.abs(ours.confidence - threshold) > 1e-6].all()
        return accepted

    return check


def table_inputs(frame, missing=""):
    def make(facts):
        inputs = {
            "numbers": frame[facts["numbers"]].to_numpy(np.float32),
            "texts": frame[facts["texts"]].fillna(missing).to_numpy(object),
        }
        return {name: values for name, values in inputs.items() if facts[name]}

    return make


@pytest.mark.parametrize("activation", ["relu", "leaky-relu", "sigmoid", "tanh", "gelu", "silu"])
def test_each_activation(train_pets, pets, check_export, activation):
    train_pets("--activation", activation, "--hidden", "12,9")
    assert check_export("pets.csv", table_inputs(pets)).all()


@pytest.mark.parametrize("view", [[], ["--positive", "hare"]])
def test_temperature_and_threshold(neural, train_pets, pets, check_export, view):
    assert train_pets("--calibrate")["temperature"] != 1
    goal = ["--empirical", "--recall", 0.8, *view]
    neural("threshold", "run/holdout.csv", *goal, "--save-to", MODEL)
    assert 0.1 < check_export("pets.csv", table_inputs(pets)).mean() < 0.9


@pytest.mark.parametrize("missing", ["NA", "n/a", "NaN", "<NA>", "nUlL", "#DIV/0!", "None", "?"])
def test_missing_and_unseen_values(train_pets, pets, check_export, tmp_path, missing):
    train_pets()
    pets.loc[:50, "coat"] = "bald"
    pets.loc[40:90, "grams"] = np.nan
    pets.to_csv(tmp_path / "new.csv", index=False, na_rep=missing)
    check_export("new.csv", table_inputs(pets, missing))


@pytest.mark.parametrize("ignored", ["coat", "grams,ears", "coat,ears"])
def test_tables_of_one_kind_of_column(train_pets, pets, check_export, ignored):
    train_pets("--ignore", ignored)
    check_export("pets.csv", table_inputs(pets))


def test_booleans_as_a_spreadsheet_saves_them(neural, train_pets, pets, check_export, tmp_path):
    pets["tame"] = np.where(pets.kind == "hare", "False", "True")
    pets.to_csv(tmp_path / "pets.csv", index=False)
    train_pets()
    pets["tame"] = pets.tame.str.upper()
    pets.to_csv(tmp_path / "saved.csv", index=False)
    answers = [neural("predict", MODEL, name).stdout for name in ("pets.csv", "saved.csv")]
    assert answers[0] == answers[1]
    check_export("saved.csv", table_inputs(pets))


def test_images(neural, stripes, check_export):
    neural("train", "stripes", "--epochs", 3)
    pixels = stripes["x_test"].reshape(200, -1).astype(np.float32)
    check_export("stripes", lambda _: {"numbers": pixels})


def test_nothing_is_lost_when_it_fails(neural, train_pets, tmp_path, disk_full_after):
    train_pets()
    (tmp_path / "model.onnx").write_text("old")
    flags = ["--onnx", "model.onnx", "--overwrite"]
    neural("export", MODEL, *flags, status=2, **disk_full_after(100))
    assert "not a safetensors" in neural.error("export", "pets.csv", *flags)
    assert (tmp_path / "model.onnx").read_text() == "old"
    assert "is an input" in neural.error("export", MODEL, "--onnx", MODEL)


def test_json_names_the_file_and_its_threshold(neural, train_pets, pytestconfig):
    train_pets()
    with_threshold = pytestconfig.rootpath / "tests/fixtures/model-v1.safetensors"
    for model, threshold in ((MODEL, None), (with_threshold, 0.1 + 0.2)):
        found = neural.json("export", model, "--onnx", "m.onnx")
        assert found == {"format_version": 1, "onnx": "m.onnx", "threshold": threshold}


@pytest.fixture
def openvino(monkeypatch):
    monkeypatch.setenv("CI", "true")  # Or its import would send usage figures.
    return importlib.import_module("openvino")


@pytest.mark.parametrize("model", ["mlp", "ensemble", "cnn"])
def test_openvino_in_float32(neural, pets, stripes, openvino, read, tmp_path, model):
    if model == "cnn":
        data, flags, numbers = "stripes", [], stripes["x_test"].reshape(200, -1)
    else:
        data, flags = "pets.csv", ["--label", "kind", "--ignore", "coat"]
        numbers = pets[["grams", "ears"]].to_numpy()
    neural("train", data, *flags, "--model", model, "--epochs", 5)
    neural("threshold", "run/holdout.csv", "--coverage", 0.5, "--save-to", MODEL)
    neural("export", MODEL, "--onnx", "model.onnx")
    neural("predict", MODEL, data, "--out", "answers.csv")
    ours = read("answers.csv")
    exact = {"INFERENCE_PRECISION_HINT": "f32"}
    runtime = openvino.Core().compile_model(tmp_path / "model.onnx", "CPU", exact)
    theirs = runtime({"numbers": numbers.astype(np.float32)})
    assert np.abs(theirs["probabilities"] - ours.filter(regex="^p_").to_numpy()).max() < 1e-4
    is_clear = np.abs(ours.confidence - ours.confidence[ours.accepted == 1].min()) > 1e-4
    assert (theirs["accepted"] == ours.accepted)[is_clear].all()


def test_openvino_takes_no_text_column(neural, train_pets, openvino, tmp_path):
    train_pets()
    neural("export", MODEL, "--onnx", "model.onnx")
    with pytest.raises(RuntimeError, match="LabelEncoder"):
        openvino.Core().read_model(tmp_path / "model.onnx")
