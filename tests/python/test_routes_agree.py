"""The command, arrays and frames give the same figures and decisions for the same rows."""

import json

import neural as package
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import metrics

SPELLINGS = {
    "words": (["cat", "dog"], ["cat", "dog"]),
    "numbers": ([0, 1], [0, 1]),
    "floats": ([0.0, 1.0], [0, 1]),
    "booleans as numbers": ([0, 1], [False, True]),
    "numbers as booleans": ([False, True], [0, 1]),
    "another case": (["Cat", "Dog"], ["cat", "dog"]),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_figures_and_decisions(neural, tmp_path, spelling):
    spelled, classes = SPELLINGS[spelling]
    random = np.random.default_rng(0)
    second = random.beta(0.3, 0.3, 1000)
    truth = (random.random(1000) < second) * 1
    scores, labels = np.column_stack([1 - second, second]), np.array(spelled)[truth]
    frame = pd.DataFrame(
        {"label": labels, **{f"p_{c}": scores[:, i] for i, c in enumerate(classes)}}
    )
    frame.to_csv(tmp_path / "a.csv", index=False)
    by_command = neural.json("eval", "a.csv")
    assert by_command["accuracy"] == metrics.accuracy_score(truth, second > 0.5)
    neural("threshold", "a.csv", "--precision", 0.93, "--save", "p.json")
    neural("apply", "p.json", "a.csv", "--out", "d.csv")
    decisions = pd.read_csv(tmp_path / "d.csv")["decision"].tolist()
    rules = json.loads((tmp_path / "p.json").read_text())["rules"]
    assert set(decisions) == {"accept", "review"}

    routes = [
        ((tmp_path / "a.csv",), {}),
        ((frame,), {}),
        ((pl.DataFrame(frame.to_dict("list")),), {}),
        ((labels, scores), {"classes": classes}),
        ((labels, frame.iloc[:, 1:]), {}),
    ]
    for rows, options in routes:
        result = package.evaluate(*rows, **options)
        for key in ("accuracy", "roc_auc", "log_loss", "ece", "mcc"):
            assert getattr(result, key) == pytest.approx(by_command[key], abs=1e-12)
        policy = package.certify(*rows, precision=0.93, **options).policy
        assert policy.to_dict()["rules"] == rules
        for new in (frame, scores):
            assert list(policy.apply(new)["decision"]) == decisions


@pytest.mark.parametrize(("trained", "given"), [([False, True], [0, 1]), ([0, 1], ["no", "yes"])])
def test_predict_agrees_with_eval_of_its_output(neural, tmp_path, trained, given):
    x = np.random.default_rng(0).normal(size=300)
    truth = (x > 0) * 1
    truth[::10] ^= 1
    for name, spelled in (("train", trained), ("new", given)):
        rows = pd.DataFrame({"x": x, "label": np.array(spelled)[truth]})
        rows.to_csv(tmp_path / f"{name}.csv", index=False)
    neural("train", "train.csv", "--hidden", 4, "--epochs", 30)
    predicted = neural.json("predict", "run/model.safetensors", "new.csv", "--out", "o.csv")
    assert predicted["precision"] == neural.json("eval", "o.csv")["accuracy"] > 0.7


def test_train_and_predict_rename_and_match_labels_as_eval_does(neural, tmp_path):
    x = np.random.default_rng(0).normal(size=200)
    pd.DataFrame({"x": x}).to_csv(tmp_path / "x.csv", index_label="key")
    labels = pd.DataFrame({"kind": np.where(x > 0, "U", "D")})
    labels[::-1].to_csv(tmp_path / "y.csv", index_label="ref")
    rows = ["x.csv", "--labels=y.csv", "--id=key", "--labels-id=ref", "--rename=U=up"]
    neural("train", *rows, "--hidden", 4, "--epochs", 30)
    assert neural.json("eval", "run/holdout.csv")["classes"] == ["D", "up"]
    predicted = neural.json("predict", "run/model.safetensors", *rows, "--out", "o.csv")
    assert predicted["precision"] > 0.7


def test_rename_and_logprobs_with_arrays():
    scores = np.log([[0.9, 0.1], [0.3, 0.7], [0.6, 0.4]])
    result = package.evaluate(["x", "y", "y"], scores, logprobs=True, rename={"x": "a", "y": "b"})
    assert (result.classes, result.accuracy) == (["a", "b"], 2 / 3)
    assert result.log_loss == pytest.approx(-np.log([0.9, 0.7, 0.4]).mean())


def test_predicted_tags_as_lists_matrices_and_frames():
    truth, answers = np.array([[1, 1, 0], [0, 0, 1], [1, 0, 0]]), np.eye(3, dtype=int)[[0, 2, 0]]
    for form in (
        lambda flags: flags,
        lambda flags: pd.DataFrame(flags, columns=list("abc")),
        lambda flags: [{tag for tag, has in zip("abc", row, strict=True) if has} for row in flags],
    ):
        result = package.evaluate(form(truth), prediction=form(answers), multilabel=True)
        assert result.subset_accuracy == pytest.approx(2 / 3)
        assert result.micro["f1"] == pytest.approx(6 / 7)
