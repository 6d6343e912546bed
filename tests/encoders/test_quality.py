"""The real encoders reach their figures on real data. A second run finds the embeddings cached."""

import shutil
import subprocess
import tarfile

import pandas as pd
import pytest

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def embeddings():
    """The user's own cache, in place of a new one."""


def figures(neural):
    """Of the test set: its accuracy, its AURC, and the share that is certified at 95%."""
    measured = neural.json("eval", "run/predictions.csv")
    share = neural.json("threshold", "run/predictions.csv", "--precision", 0.95)["coverage"]
    print(f"{measured['accuracy']:.2%} right, AURC {measured['aurc']:.4f}, {share:.2%} certified")
    return measured["accuracy"], measured["aurc"], share


def train_on_texts(neural, shared, name, encoder, test=None):
    train, usual_test = (shared / f"data/text/{name}-{part}.csv.gz" for part in ("train", "test"))
    neural("train", train, "--test", test or usual_test, "--encoder", encoder, "--holdout", 0)


def test_banking77(neural, shared):
    train_on_texts(neural, shared, "banking77", "minilm")
    _, aurc, certified = figures(neural)
    assert aurc <= 0.0079 and certified >= 0.96


def test_clinc150(neural, shared, tmp_path):
    rows = pd.read_csv(shared / "data/text/clinc150-test.csv.gz")
    rows[rows.label != "oos"].to_csv(tmp_path / "in.csv", index=False)
    rows[rows.label == "oos"][["text"]].to_csv(tmp_path / "out.csv", index=False)
    train_on_texts(neural, shared, "clinc150", "minilm", "in.csv")
    _, aurc, certified = figures(neural)
    model = "run/model.safetensors"
    neural("threshold", "run/predictions.csv", "--precision", 0.95, "--save-to", model)
    neural("predict", model, "out.csv", "--out", "decided.csv", "--no-coverage-check")
    strangers = (pd.read_csv(tmp_path / "decided.csv").decision == "accept").mean()
    print(f"{strangers:.1%} of the rows out of scope are accepted")
    assert aurc <= 0.0046 and certified >= 0.96 and strangers <= 0.35


def test_japanese(neural, shared):
    train_on_texts(neural, shared, "japanese", "multilingual")
    assert neural.json("eval", "run/predictions.csv")["accuracy"] >= 0.85


def test_beans(neural, shared, tmp_path):
    with tarfile.open(shared / "data/images/beans.tar.xz") as archive:
        archive.extractall(tmp_path / "beans")
    train = ["train", "beans", "--encoder", "dinov2", "--holdout", "0", "--threads", "2"]
    timed = ["time", "--format=%M", "--output=peak", neural.path, *train]
    subprocess.run(timed, cwd=tmp_path, check=True, capture_output=True)
    peak = 1024 * int((tmp_path / "peak").read_text())
    print(f"{peak / 1e6:.0f} MB")
    accuracy, _, certified = figures(neural)
    assert accuracy >= 0.9 and certified >= 0.75 and peak < 600e6

    everything = (tmp_path / "beans/train").rename(tmp_path / "everything")
    draws = []
    for first in range(0, 100, 20):
        for folder in everything.iterdir():
            (tmp_path / "beans/train" / folder.name).mkdir(parents=True)
            for path in sorted(folder.iterdir())[first : first + 20]:
                shutil.copy(path, tmp_path / "beans/train" / folder.name)
        draws.append(neural.json(*train)["test"]["accuracy"])
        shutil.rmtree(tmp_path / "beans/train")
    few = sum(draws) / len(draws)
    print(f"{few:.2%} right from 20 a class")
    assert few >= 0.84
