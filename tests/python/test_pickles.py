"""Pickles of format version 1 must load in every later release. Never remake the fixtures."""

import io
import pickle
from pathlib import Path

import neural
import numpy as np
import pytest

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
STORED = ["evaluator", "classifier", "threshold-choice"]


def stored(name):
    return pickle.loads((FIXTURES / f"{name}-v1.pickle").read_bytes())


def test_an_evaluator_goes_on():
    # It holds ham at 0.1 and 0.6, spam at 0.9 and one skipped row, and counts spam at 0.5.
    evaluator = stored("evaluator")
    evaluator.update(["spam", "spam"], [np.nan, 0.2])
    result = evaluator.compute()
    (counts,) = result.thresholds
    assert [counts[key] for key in ("threshold", "tp", "fp", "tn", "fn")] == [0.5, 1, 1, 1, 1]
    assert (result.positive, result.skipped_rows, result.roc_auc) == ("spam", 2, 0.75)


def test_a_classifier_predicts():
    # It is model-v1.safetensors: these rows have the logits (3, 1) and (0, 3), at temperature 2.
    model, rows = stored("classifier"), {"coat": ["grey", "white"], "size": [16.0, np.nan]}
    assert model.predict_proba(rows)[:, 1] == pytest.approx(1 / (1 + np.exp([1, -1.5])))
    assert (model.predict(rows).tolist(), model.threshold_) == (["cat", "dog"], 0.1 + 0.2)


def test_a_choice_keeps_its_figures():
    choice = stored("threshold-choice")  # The best F1 of the stored evaluator.
    assert (choice.threshold, choice.tp, choice.fp) == (0.9, 1, 0)
    assert str(choice).startswith("Threshold 0.9")


def test_a_pickle_names_nothing_private():
    modules = set()

    class Watcher(pickle.Unpickler):
        def find_class(self, module, name):
            modules.add(module)
            return super().find_class(module, name)

    result = stored("evaluator").compute()
    everything = [*map(stored, STORED), result.at(0.5), result.curve()]
    Watcher(io.BytesIO(pickle.dumps(everything))).load()
    assert {module for module in modules if not module.startswith("numpy")} == {"neural"}


@pytest.mark.parametrize("name", STORED)
def test_a_newer_version_is_refused(name):
    value = stored(name)
    with pytest.raises(ValueError, match="format version 2"):
        value.__setstate__(value.__getstate__() | {"format_version": 2})


@pytest.mark.parametrize("kind", ["logits", "raw"])
def test_every_option_survives(kind):
    options = {
        "classes": ["a", "b"],
        "positive": "b",
        "view": "class",
        "logits": False,
        "raw": False,
        "open_set": True,
        "skip_invalid": True,
        "thresholds": [0.3],
        "bins": 4,
        "bounded": True,
        "threads": 2,
        "ignore_label": ["-100"],
        "encoding": "cp1251",
        "decimal": ",",
        "sheet": "test",
        "multilabel": True,
    } | {kind: True}
    again = pickle.loads(pickle.dumps(neural.Evaluator(**options)))
    assert again.__getstate__()["options"] == options
