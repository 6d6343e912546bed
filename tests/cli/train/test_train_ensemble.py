"""`neural train --model ensemble`: what it learns, and that it ships like any other model."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import onnxruntime
import pandas as pd
import pytest
from safetensors import safe_open

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
MODEL = "run/model.safetensors"
ENSEMBLE = ["--model", "ensemble"]


@pytest.fixture
def visits(tmp_path):
    """Writes visits.csv, with a column of each kind, and returns its rows."""
    random = np.random.default_rng(4)
    minutes = pd.to_timedelta(random.integers(0, 4 * 525_600, 500), "min")
    rows = pd.DataFrame(
        {
            "id": np.arange(500),
            "at": pd.Timestamp("1968-01-01") + minutes,
            "spent": random.lognormal(0, 3, 500).round(3),
            "page": random.choice(["home", "cart", None], 500),
        }
    )
    rows["label"] = np.where((rows["at"].dt.hour > 17) | (rows.spent > 9), "buys", "leaves")
    rows.loc[::40, ["at", "spent"]] = None
    rows.to_csv(tmp_path / "visits.csv", index=False)
    return rows


def test_the_bits_do_not_depend_on_the_threads(train_pets, contents):
    for threads in 1, 3:
        result = train_pets(*ENSEMBLE, "--members", 5, "--threads", threads, "--out", threads)
    assert contents("1")["model.safetensors"] == contents("3")["model.safetensors"]
    assert (result["options"]["model"], result["options"]["members"]) == ("ensemble", 5)
    assert (result["train_rows"], result["validation_rows"]) == (420, 5 * 42)
    assert result["holdout"]["accuracy"] > 2 * 1 / 3  # Twice what a guess gets.


def test_flags_that_equal_the_perceptrons_defaults_count(neural, pets):
    train = ["train", "pets.csv", "--label", "kind", *ENSEMBLE, "--epochs", 1, "--members", 2]
    for flags, expected in [
        ([], ([64, 64], "constant")),
        (["--hidden", 300, "--schedule", "cosine"], ([300], "cosine")),
    ]:
        options = neural.json(*train, *flags)["options"]
        assert (options["hidden"], options["schedule"]) == expected


def test_inputs_that_matter_only_together_survive_among_noise(neural, tmp_path):
    x = np.random.default_rng(1).normal(size=(3000, 20))
    np.savez(tmp_path / "xor.npz", x=x, y=x[:, 0] * x[:, 1] > 0)
    assert neural.json("train", "xor.npz", *ENSEMBLE, "--members", 2)["holdout"]["accuracy"] > 0.93


def test_a_row_id_is_left_out(neural, visits, tmp_path):
    notes = neural("train", "visits.csv", *ENSEMBLE, "--epochs", 2).stderr
    assert '"id" looks like a row id, and is left out' in notes
    visits.drop(columns="id").to_csv(tmp_path / "new.csv", index=False)
    assert (
        neural("predict", MODEL, "new.csv").stdout == neural("predict", MODEL, "visits.csv").stdout
    )


@pytest.mark.parametrize("model", ["mlp", "ensemble"])
def test_onnx_answers_as_predict_does(neural, visits, read, tmp_path, model):
    neural("train", "visits.csv", "--model", model, "--ignore", "id", "--holdout", 0.3)
    neural("threshold", "run/holdout.csv", "--coverage", 0.7, "--save-to", MODEL)
    neural("export", MODEL, "--onnx", "model.onnx")
    neural("predict", MODEL, "visits.csv", "--out", "answers.csv")
    seconds = (visits["at"] - pd.Timestamp(0)).dt.total_seconds()
    inputs = {
        "numbers": np.column_stack([seconds, visits.spent]),
        "texts": visits[["page"]].fillna("").to_numpy(object),
    }
    runtime = onnxruntime.InferenceSession(tmp_path / "model.onnx")
    probabilities, accepted = runtime.run(["probabilities", "accepted"], inputs)
    ours = read("answers.csv")
    assert np.abs(probabilities - ours[["p_buys", "p_leaves"]].to_numpy()).max() < 1e-5
    assert 0.5 < accepted.mean() < 0.95 and (accepted != ours.accepted).sum() <= 1


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("pets.csv --label kind --model mlp --members 3", "--model ensemble"),
        ("pets.csv --label kind --model ensemble --members 0", "1 to 32"),
        ("pets.csv --label kind --model ensemble --members 99999999999", "1 to 32"),
        ("pets.csv --label kind --model ensemble --batch-size 0", "--batch-size"),
        ("stripes --model ensemble", "for tables"),
    ],
)
def test_bad_flags_are_refused(neural, pets, stripes, flags, words):
    assert words in neural.error("train", *flags.split())


@pytest.mark.parametrize("version", ["2", "3"])
def test_a_stored_ensemble_computes_what_the_manual_says(neural, visits, read, version):
    """The file is from `neural train visits.csv --model ensemble --members 2 --hidden 4,3`."""
    path = FIXTURES / f"model-ensemble-v{version}.safetensors"
    with safe_open(path, "np") as file:
        assert file.metadata()["format_version"] == version
        facts = json.loads(file.metadata()["description"])
        tensors = {name: file.get_tensor(name) for name in list(file.keys())}
    at, spent, page = facts["input"]["columns"]
    seconds = (visits["at"] - pd.Timestamp(0)).dt.total_seconds().to_numpy()
    numbers = [(at, seconds - at["origin"]), (spent, visits.spent.to_numpy())]
    scaled = [(x - column["center"]) * column["scale"] for column, x in numbers]
    features = [2 * z / np.sqrt(1 + (z / 3) ** 2) for z in scaled]
    features += [np.isnan(x) for _, x in numbers]
    features += [visits.page == text for text in page["categories"]] + [visits.page.isna()]
    for cycle in at["cycles"]:
        time = at["origin"] + numbers[0][1].astype(np.float32).astype(float)
        step = np.floor((time + cycle["shift"]) / cycle["step_seconds"]) % cycle["steps"]
        features += [step == i for i in range(cycle["steps"])]
    for column, x in numbers:
        for i, (low, high) in enumerate(zip(column["knots"], column["knots"][1:], strict=False)):
            features.append(
                0.5 * (np.clip((x - low) / (high - low), 0, 1) - (i < column["zero_knot"]))
            )
    x = np.nan_to_num(np.column_stack(features).astype(float))
    for i in 1, 2, 3:
        x = (x if i == 1 else np.maximum(x, 0)) @ tensors[f"layer{i}.weight"] + tensors[
            f"layer{i}.bias"
        ]
    neural("predict", path, "visits.csv", "--out", "answers.csv")
    expected = 1 / (1 + np.exp((x[:, 1] - x[:, 0]) / facts["temperature"]))
    np.testing.assert_allclose(read("answers.csv").p_buys, expected, atol=1e-5)


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("checkpoint-dates-v1", "--hidden 4"),
        ("checkpoint-ensemble-v2", "--model ensemble --members 2 --hidden 4,3 --patience 0"),
        ("checkpoint-ensemble-v3", "--model ensemble --members 2 --hidden 4,3 --patience 0"),
    ],
)
def test_stored_checkpoints_resume(neural, tmp_path, name, flags):
    """The first is by the first release, which read dates as text and tamed no value."""
    rows = [
        f"2024-03-{1 + i % 20:02},{9999999 if i == 7 else i % 37},{i % 2}\n" for i in range(200)
    ]
    (tmp_path / "days.csv").write_text("day,size,y\n" + "".join(rows))
    (tmp_path / "run").mkdir()
    shutil.copy(FIXTURES / f"{name}.safetensors", tmp_path / "run/checkpoint.safetensors")
    done = neural("train", "days.csv", "--epochs", 300, *flags.split(), "--resume")
    assert re.search(r"Resuming after epoch [1-9]", done.stderr)
