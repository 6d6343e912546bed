"""What `neural train` prints and writes, and what its flags do."""

import json

import numpy as np
import pandas as pd
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file
from scipy.special import softmax

MODEL = "run/model.safetensors"


def description(path):
    with safe_open(path, "numpy") as file:
        return json.loads(file.metadata()["description"])


def test_images_give_a_line_an_epoch_and_then_the_table(neural, stripes, contents):
    lines = neural("train", "stripes", "--epochs", 3).stdout.splitlines()
    assert [line.split()[:2] for line in lines[:3]] == [["epoch", f"{n}/3"] for n in (1, 2, 3)]
    assert all(word in lines[0] for word in ("loss", "accuracy", "test", "precision", "recall"))
    assert sum("TP" in line and "coverage" in line for line in lines) == 1
    assert sorted(contents("run")) == [
        "history.json",
        "holdout.csv",
        "model.safetensors",
        "predictions.csv",
        "report.html",
    ]


@pytest.mark.parametrize(("given", "shown"), [(["0.9,0.3"], "0.3"), ([], "0.15")])
def test_thresholds_print_the_table_after_each_epoch(neural, stripes, given, shown):
    lines = neural("train", "stripes", "--epochs", 2, "--thresholds", *given).stdout.splitlines()
    assert sum(line.split()[:1] == [shown] for line in lines) == 3


def test_json_holds_what_eval_gives_for_the_two_files(neural, stripes, tmp_path):
    result = neural.json("train", "stripes", "--epochs", 8, "--threads", 2)
    assert (result["format_version"], result["threads"], result["train_rows"]) == (1, 2, 420)
    assert [epoch["epoch"] for epoch in result["epochs"]] == list(range(1, 9))
    assert result["epochs"][-1]["loss"] < result["epochs"][0]["loss"]
    assert result["epochs"][-1]["test_accuracy"] == result["test"]["accuracy"] > 0.9
    neural.folder /= "run"
    assert result["holdout"] == neural.json("eval", "holdout.csv")
    assert result["test"] == neural.json("eval", "predictions.csv")
    assert result == json.loads((tmp_path / "run/history.json").read_text())


def test_numpy_gets_the_same_probabilities_from_the_model_file(neural, stripes, tmp_path, read):
    neural("train", "stripes", "--epochs", 2, "--hidden", "20,7", "--calibrate")
    tensors, stored = load_file(tmp_path / MODEL), description(tmp_path / MODEL)
    values = stripes["x_test"].reshape(200, -1) * stored["input"]["columns"][0]["scale"]
    values += stored["input"]["columns"][0]["offset"]
    for layer in (1, 2, 3):
        values = np.maximum(values, 0) if layer > 1 else values
        values = values @ tensors[f"layer{layer}.weight"] + tensors[f"layer{layer}.bias"]
    assert stored["temperature"] != 1
    expected = softmax(values / stored["temperature"], axis=1)
    assert np.abs(read("run/predictions.csv").filter(like="p_") - expected).max(axis=None) < 1e-5


def test_the_seed_decides_the_bits_and_the_threads_do_not(train_pets, tmp_path):
    def model(*flags):
        train_pets("--calibrate", "--patience", 5, *flags)
        return (tmp_path / MODEL).read_bytes()

    assert model("--threads", 1) == model("--threads", 3) != model("--seed", 2)


@pytest.mark.parametrize(
    "flags",
    [
        "--activation gelu",
        "--dropout 0.5",
        "--optimizer momentum",
        "--lr 0.01",
        "--weight-decay 1",
        "--schedule step",
        "--batch-size 7",
        "--balance",
        "--augment",
    ],
)
def test_each_flag_changes_the_weights_but_not_the_holdout(neural, stripes, tmp_path, read, flags):
    common = ["train", "stripes", "--epochs", 2, "--hidden", 8]
    common += [] if "--dropout" in flags else ["--dropout", 0]
    neural(*common, "--out", "plain")
    neural(*common, *flags.split())
    plain, changed = (load_file(tmp_path / out / "model.safetensors") for out in ("plain", "run"))
    assert not np.array_equal(plain["layer1.weight"], changed["layer1.weight"])
    assert read("plain/holdout.csv").label.equals(read("run/holdout.csv").label)


def test_held_out_rows_do_not_shape_the_model(neural, train_pets, pets, tmp_path, read):
    flags = ("--patience", 3, "--calibrate", "--balance")
    train_pets(*flags)
    neural("predict", MODEL, "pets.csv", "--out", "all.csv")
    held_out = read("all.csv").p_cat.isin(read("run/holdout.csv").p_cat)
    assert held_out.sum() == 180
    pets.loc[held_out, ["grams", "coat", "kind", "ears"]] = [np.nan, "bald", "cat", 9.0]
    pets.loc[held_out, "ears"] += np.arange(180)  # Copies of each other would be drawn as one.
    pets.to_csv(tmp_path / "changed.csv", index=False)
    train_pets(*flags, "--out", "other", data="changed.csv")
    neural("predict", "other/model.safetensors", "pets.csv", "--out", "again.csv")
    assert read("again.csv").equals(read("all.csv"))


def test_early_stopping_keeps_the_best_epoch(neural, pets, read):
    flags = ["train", "pets.csv", "--label", "kind", "--schedule", "constant", "--lr", 0.02]
    flags += ["--model", "mlp", "--holdout", 0.1]
    result = neural.json(*flags, "--epochs", 200, "--patience", 4)
    losses = [epoch["validation_loss"] for epoch in result["epochs"]]
    assert result["kept_epoch"] == np.argmin(losses) + 1 == len(losses) - 4
    assert (result["train_rows"], result["validation_rows"]) == (486, 54)
    neural(*flags, "--epochs", result["kept_epoch"], "--patience", 4, "--out", "short")
    assert read("short/holdout.csv").equals(read("run/holdout.csv"))


def test_balance_finds_a_rare_class(neural, tmp_path):
    random = np.random.default_rng(3)
    rare = random.random(1500) < 0.05
    frame = pd.DataFrame({"x": random.normal(1.5 * rare), "label": rare})
    frame.to_csv(tmp_path / "rare.csv", index=False)

    def recall(*flags):
        result = neural.json("train", "rare.csv", "--holdout", 0.5, "--epochs", 10, *flags)
        return result["holdout"]["per_class"][1]["recall"]

    assert recall() < 0.35 and recall("--balance") > 0.6


def test_no_holdout_still_gives_a_model_and_a_report(train_pets, contents):
    result = train_pets("--holdout", 0)
    assert (result["train_rows"], result["holdout"], result["test"]) == (600, None, None)
    assert sorted(contents("run")) == ["history.json", "model.safetensors", "report.html"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--optimizer sgd --lr 1e30", "diverged"),
        ("--lr 1e30", "--lr"),
        ("--lr 0", "--lr"),
        ("--epochs 0", "--epochs"),
        ("--epochs -1", "--epochs"),
        ("--batch-size 0", "--batch-size"),
        ("--hidden 8,0", "width"),
        ("--dropout 1", "ropout"),
        ("--dropout -0.5", "ropout"),
        ("--holdout 1", "--holdout"),
        ("--holdout 0.999", "--holdout"),
        ("--activation swish", "silu"),
        ("--thresholds 1.5", "--thresholds"),
        ("--augment", "images"),
    ],
)
def test_bad_settings_are_named(neural, pets, tmp_path, flags, words):
    assert words in neural.error("train", "pets.csv", "--label", "kind", *flags.split())
    assert not list(tmp_path.glob("run/*"))


@pytest.mark.parametrize("command", ["train", "predict", "export"])
def test_help_ends_with_an_example(neural, command):
    assert neural(command, "--help").stdout.strip().splitlines()[-1].split()[:2] == [
        "neural",
        command,
    ]


def test_the_results_do_not_tell_where_they_lie(train_pets, contents):
    found = train_pets("--test", "pets.csv", "--out", "private-place")
    assert found["holdout"]["mistakes"][0]["file"] == "holdout.csv"
    assert found["test"]["mistakes"][0]["file"] == "predictions.csv"
    assert not any(b"private-place" in file for file in contents("private-place").values())
