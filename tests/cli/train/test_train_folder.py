"""A run replaces only what an earlier run wrote, and never a certified model."""

import fcntl
import json
import os

import pytest

MODEL = "run/model.safetensors"
TRAIN = ["train", "pets.csv", "--label", "kind", "--epochs", 2, "--members", 2, "--hidden", 4]
FILES = [
    "model.safetensors",
    "checkpoint.safetensors",
    "history.json",
    "holdout.csv",
    "predictions.csv",
    "report.html",
]


def test_a_model_with_a_policy_is_kept(neural, pets, contents):
    neural(*TRAIN)
    neural("threshold", "run/holdout.csv", "--coverage", 0.5, "--save-to", MODEL)
    before = contents("run")
    message = neural.error(*TRAIN)
    assert "holds a policy" in message and "--overwrite" in message and contents("run") == before
    neural(*TRAIN, "--overwrite")
    assert contents("run")["model.safetensors"] != before["model.safetensors"]


def test_no_policy_is_saved_into_a_folder_that_a_run_holds(neural, pets, contents, tmp_path):
    neural(*TRAIN)
    before, folder = contents("run"), os.open(tmp_path / "run", os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    message = neural.error("threshold", "run/holdout.csv", "--coverage", 0.5, "--save-to", MODEL)
    os.close(folder)
    assert "training" in message and contents("run") == before


@pytest.mark.parametrize("name", FILES)
def test_a_file_that_no_run_wrote_is_kept(neural, pets, contents, tmp_path, name):
    (tmp_path / "run").mkdir()
    (tmp_path / "run" / name).write_text("label,p_cat,p_dog,p_hare\ncat,1,0,0\n")
    before = contents("run")
    assert name in neural.error(*TRAIN, "--test", "pets.csv") and contents("run") == before
    neural(*TRAIN, "--test", "pets.csv", "--overwrite")
    assert contents("run").get(name) != before[name]


def test_a_table_that_someone_has_added_to_is_kept(neural, pets, contents, read, tmp_path):
    neural(*TRAIN, "--test", "pets.csv")
    for name in "run/holdout.csv", "run/predictions.csv":
        read(name).assign(checked="yes").to_csv(tmp_path / name, index=False)
    before = contents("run")
    assert "holdout.csv" in neural.error(*TRAIN)
    neural(*TRAIN, "--holdout", 0)
    assert all(contents("run")[name] == before[name] for name in ("holdout.csv", "predictions.csv"))


def test_the_run_of_an_earlier_release_is_replaced(neural, pets, contents, read, tmp_path):
    history = neural.json(*TRAIN)
    del history["checksums"]
    (tmp_path / "run/history.json").write_text(json.dumps(history))
    assert "holdout.csv" in neural.error(*TRAIN)
    read("run/holdout.csv").drop(columns="unusual").to_csv(
        tmp_path / "run/holdout.csv", index=False
    )
    neural(*TRAIN, "--holdout", 0)
    assert "holdout.csv" not in contents("run")
