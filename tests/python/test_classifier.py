import pickle

import neural
import numpy as np
import onnxruntime
import pandas as pd
import polars as pl
import pytest
from sklearn.datasets import load_digits
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import check_estimator


@pytest.fixture
def table():
    random = np.random.default_rng(3)
    table = pd.DataFrame(random.integers(-40, 40, (600, 3)) / 8, columns=["a", "b", "c"])
    table["kind"] = np.where(table.a + table.b + random.normal(size=600) > 0, "up", "down")
    table.loc[::50, "c"] = np.nan
    return table


def predicted_by(command, tmp_path, model, table):
    table.to_csv(tmp_path / "new.csv", index=False)
    command("predict", model, "new.csv", "--out", "answers.csv")
    return pd.read_csv(tmp_path / "answers.csv")


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_check_estimator():
    results = check_estimator(neural.MLPClassifier(hidden=32))
    assert sum(result["status"] == "passed" for result in results) > 40


def test_it_learns_digits_with_its_defaults():
    assert cross_val_score(neural.MLPClassifier(), *load_digits(return_X_y=True), cv=3).mean() > 0.9


def test_it_trains_as_the_command_does(table, command, tmp_path):
    table.to_csv(tmp_path / "table.csv", index=False)
    flags = "--hidden", "8,4", "--epochs", 3, "--lr", 0.01, "--seed", 5, "--activation", "tanh"
    command("train", "table.csv", "--label", "kind", "--model", "mlp", "--holdout", 0, *flags)
    rows = table.drop(columns="kind")
    ours = neural.MLPClassifier((8, 4), epochs=3, learning_rate=0.01, activation="tanh")
    ours.set_params(random_state=5).fit(rows, table.kind)
    theirs = neural.MLPClassifier.load(tmp_path / "run/model.safetensors")
    np.testing.assert_array_equal(ours.predict_proba(rows), theirs.predict_proba(rows))
    assert len(ours.loss_curve_) == 3


@pytest.mark.parametrize("positive", [None, "up"])
def test_the_command_applies_a_saved_threshold(table, command, tmp_path, positive):
    rows = table.drop(columns="kind")
    model = neural.MLPClassifier(16).fit(rows[:300], table.kind[:300])
    probabilities = model.predict_proba(rows[300:])
    result = neural.evaluate(table.kind[300:], probabilities, positive=positive)
    choice = result.threshold(precision=0.93)
    model.set_threshold(choice).save(tmp_path / "model.safetensors")
    answers = predicted_by(command, tmp_path, "model.safetensors", rows[300:])
    np.testing.assert_array_equal(answers[["p_down", "p_up"]], probabilities)
    np.testing.assert_array_equal(answers.accepted == 1, model.accepts(rows[300:]))
    assert 0 < answers.accepted.sum() == choice.tp + choice.fp < 300
    assert pickle.loads(pickle.dumps(model)).threshold_ == pytest.approx(choice.threshold, abs=2e-5)
    assert model.set_threshold(None).accepts(rows).all()


def test_the_commands_model_takes_a_raw_table(table, command, tmp_path):
    table["shade"] = ["dark", " light", None, "NA", "None", "1.0"] * 100
    table["flag"] = [True, False] * 300
    table["kind"] = np.where(table.kind == "up", 10, 2)
    table.to_csv(tmp_path / "table.csv", index=False)
    command("train", "table.csv", "--label", "kind", "--hidden", 8, "--epochs", 2)
    table.loc[0, "shade"] = "unseen"
    answers = predicted_by(command, tmp_path, "run/model.safetensors", table)
    model = neural.MLPClassifier.load(tmp_path / "run/model.safetensors")
    for form in table[table.columns[::-1]], pl.from_pandas(table):
        np.testing.assert_array_equal(model.predict_proba(form), answers[["p_2", "p_10"]])
        np.testing.assert_array_equal(model.predict(form), answers.prediction)
    with pytest.raises(ValueError, match=r'missing a column.*"shade"'):
        model.predict(table.drop(columns="shade"))


def test_onnx(table, tmp_path):
    rows = table[["a", "b"]].to_numpy(np.float32)
    model = neural.MLPClassifier(8, epochs=2).fit(rows, table.kind)
    model.export_onnx(tmp_path / "model.onnx")
    session = onnxruntime.InferenceSession(tmp_path / "model.onnx")
    (probabilities,) = session.run(["probabilities"], {session.get_inputs()[0].name: rows})
    np.testing.assert_allclose(probabilities, model.predict_proba(rows), atol=1e-5)


@pytest.mark.parametrize(
    ("parameters", "error", "words"),
    [
        ({"hidden": (0,)}, ValueError, "width"),
        ({"hidden": "wide"}, TypeError, "hidden must be a whole number"),
        ({"hidden": (2**31 - 1, 2**31 - 1)}, ValueError, "."),
        ({"activation": "step"}, ValueError, "relu"),
        ({"epochs": -1}, ValueError, "epochs"),
        ({"dropout": 1}, ValueError, "(?i)dropout"),
        ({"learning_rate": 1e30, "optimizer": "sgd"}, ValueError, "diverge"),
    ],
)
def test_a_refused_fit_leaves_no_model(table, parameters, error, words):
    model = neural.MLPClassifier(**parameters)
    with pytest.raises(error, match=words):
        model.fit(table[["a", "b"]], table.kind)
    with pytest.raises(NotFittedError):
        model.predict(table[["a", "b"]])


def test_bad_thresholds_and_files(table, tmp_path):
    model = neural.MLPClassifier(4, epochs=1).fit(table[["a"]], table.kind)
    with pytest.raises(ValueError, match="not met"):
        model.set_threshold(neural.evaluate([0, 1], [0.1, 0.9]).threshold(precision=0.99))
    with pytest.raises(ValueError, match=r"1\.5"):
        model.set_threshold(1.5)
    model.save(tmp_path / "model")
    (tmp_path / "cut").write_bytes((tmp_path / "model").read_bytes()[:-1])
    with pytest.raises(ValueError, match="cut"):
        neural.MLPClassifier.load(tmp_path / "cut")


# The probabilities of "dog" are sigmoid(-1) = 0.27 and sigmoid(1.5) = 0.82.
PETS = {"size": [16.0, np.nan], "coat": ["grey", "white"]}


def test_a_number_keeps_the_view(pytestconfig):
    model = neural.MLPClassifier.load(pytestconfig.rootpath / "tests/fixtures/model-v1.safetensors")
    assert model.set_threshold(0.5).accepts(PETS).tolist() == [False, True]
    assert model.set_threshold(None).set_threshold(0.5).accepts(PETS).tolist() == [True, True]
