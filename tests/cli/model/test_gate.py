"""A model knows what training never showed it, and says the same by every route."""

import json

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
from neural import CNNClassifier, EnsembleClassifier, MLPClassifier

MODEL = "run/model.safetensors"
pytestmark = pytest.mark.filterwarnings("ignore:X.*of its (values|pictures)")


def runtime_of(path):
    onnx.checker.check_model(path, full_check=True)
    return onnxruntime.InferenceSession(path)


def calls(rows, random):
    return pd.DataFrame(
        {
            "minutes": random.normal(180, 50, rows).round(1),
            "rating": np.where(random.random(rows) < 0.1, -9999, random.normal(3, 1, rows)),
            "income": np.where(random.random(rows) < 0.1, np.nan, random.normal(50, 9, rows)),
            "plan": random.choice(["yes", "no"], rows),
            "town": [f"town {number}" for number in random.zipf(1.5, rows)],
            "day": random.choice(pd.date_range("2024-01-01", "2024-03-01"), rows),
        }
    )


@pytest.mark.parametrize("model", ["mlp", "ensemble"])
def test_the_command_python_and_onnx_flag_the_same_rows(neural, tmp_path, model):
    random = np.random.default_rng(1)
    old = calls(600, random)
    old.assign(label=old.minutes > 180).to_csv(tmp_path / "old.csv", index=False)
    neural("train", "old.csv", "--model", model, "--hidden", 8, "--epochs", 3)
    changes = [
        ("minutes", 250, False),
        ("minutes", 250 * 60, True),
        ("minutes", np.nan, True),
        ("rating", -9999, False),
        ("rating", -500, True),
        ("income", np.nan, False),
        ("plan", "YES", False),
        ("plan", "Y", True),
        ("plan", "", True),
        ("town", "never seen", False),
        ("day", pd.Timestamp("2030-01-01"), False),
        ("day", pd.Timestamp("1970-01-01"), True),
    ]
    new = old[: len(changes)].copy()
    for row, (column, value, _) in enumerate(changes):
        new.loc[row, column] = value
    expected = np.array([unusual for _, _, unusual in changes])

    new.to_csv(tmp_path / "new.csv", index=False)
    notes = neural("predict", MODEL, "new.csv", "--out", "answers.csv").stderr
    answers = pd.read_csv(tmp_path / "answers.csv")
    assert list(answers.unusual) == list(expected)
    assert list(answers.decision == "review") == list(expected)
    assert 'column "minutes": 1 of its values was far outside' in notes

    loaded = MLPClassifier.load(tmp_path / MODEL)
    assert list(loaded.unusual(new)) == list(expected)
    assert list(loaded.accepts(new)) == list(~expected)

    neural("export", MODEL, "--onnx", "model.onnx")
    runtime = runtime_of(tmp_path / "model.onnx")
    facts = runtime.get_modelmeta().custom_metadata_map
    new["day"] = (new.day - pd.Timestamp("1970-01-01")).dt.total_seconds()
    inputs = {
        "numbers": new[json.loads(facts["numbers"])].to_numpy(np.float64),
        "texts": new[json.loads(facts["texts"])].to_numpy(object),
    }
    unusual, accepted = runtime.run(["unusual", "accepted"], inputs)
    assert list(unusual) == list(expected) and list(accepted) == list(~expected)


@pytest.mark.parametrize("scale", [1, 1 / 256])
def test_a_blank_picture_is_unusual(tmp_path, scale):
    pictures = np.random.default_rng(1).integers(0, 256, (40, 4, 4, 3)) * scale
    model = CNNClassifier(epochs=1).fit(pictures, np.arange(40) % 2)
    new = pictures[:3].copy()
    new[1], new[2] = 0, np.array([200, 30, 30]) * scale
    assert list(model.unusual(new)) == [False, True, True]
    model.export_onnx(tmp_path / "model.onnx")
    inputs = {"numbers": new.reshape(3, -1).astype(np.float32)}
    [unusual] = runtime_of(tmp_path / "model.onnx").run(["unusual"], inputs)
    assert list(unusual) == [False, True, True]


@pytest.mark.parametrize("name", ["adult", "churn", "electricity", "hotel", "letter", "spam"])
def test_it_takes_under_half_a_percent_of_ordinary_rows(shared, name):
    rows = pd.read_csv(shared / f"data/tables/{name}.csv.gz")
    labels = rows.pop("label")
    for_test = np.arange(len(rows)) % 5 == 4
    model = EnsembleClassifier(hidden=2, members=1, epochs=1)
    model.fit(rows[~for_test], labels[~for_test])
    assert model.unusual(rows[for_test]).mean() < 0.005


def test_it_catches_changed_units_a_failed_join_and_new_spellings(shared):
    rows = pd.read_csv(shared / "data/tables/churn.csv.gz")
    labels, new = rows.pop("label"), rows[3500:]
    model = EnsembleClassifier(hidden=2, members=1, epochs=1).fit(rows[:3500], labels[:3500])
    assert model.unusual(new.assign(total_day_minutes=60 * new.total_day_minutes)).mean() > 0.99
    assert model.unusual(new.assign(area_code=None)).all()
    assert model.unusual(new.replace({"yes": "Y", "no": "N"})).all()
