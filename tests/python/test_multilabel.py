"""Rows with any number of tags, beside scikit-learn."""

import pickle
from pathlib import Path

import dask.array as da
import neural
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

TAGS = ["news", "sport", "travel", "war"]


def tagged(seed, rows=400, digits=2):
    random = np.random.default_rng(seed)
    scores = random.beta(0.3, 0.5, (rows, 4)).round(digits)
    return random.random(scores.shape) < scores, scores


@pytest.mark.parametrize("seed", range(6))
def test_figures_agree_with_scikit_learn(seed):
    truth, scores = tagged(seed)
    weight = np.random.default_rng(seed).random(400) if seed % 2 else None
    result = neural.evaluate(truth, scores, weight=weight, multilabel=True)
    predicted, weighted = scores >= 0.5, {"sample_weight": weight}
    assert result.subset_accuracy == pytest.approx(
        metrics.accuracy_score(truth, predicted, **weighted), abs=1e-9
    )
    assert result.hamming_loss == pytest.approx(
        metrics.hamming_loss(truth, predicted, **weighted), abs=1e-9
    )
    for key in "precision", "recall", "f1", "average_precision", "roc_auc":
        given = scores if key in ("average_precision", "roc_auc") else predicted
        for average in "micro", "macro", "weighted", None:
            expected = getattr(metrics, f"{key}_score")(truth, given, average=average, **weighted)
            found = getattr(result, average)[key] if average else [c[key] for c in result.per_class]
            np.testing.assert_allclose(found, expected, rtol=0, atol=1e-9)


def test_every_way_to_save_tags_gives_the_same_figures(command, tmp_path):
    truth, scores = tagged(1)
    expected = neural.evaluate(truth, scores, multilabel=True, classes=TAGS)
    named = pd.DataFrame(scores, columns=TAGS).add_prefix("p_")
    lists = [[tag for tag, has in zip(TAGS, row, strict=True) if has] for row in truth]
    for labels in (
        pd.DataFrame(truth.astype(int), columns=TAGS).iloc[:, ::-1],
        pd.DataFrame(truth, columns=TAGS).add_prefix("y_"),
        pd.DataFrame({"tags": ["|".join(row) for row in lists]}),
        pd.DataFrame({"labels": lists}),
        pd.DataFrame({"label": truth.astype(int).tolist()}),
    ):
        pd.concat([labels, named], axis=1).to_csv(tmp_path / "in.csv", index=False)
        result = command.json("eval", "in.csv", "--multilabel")
        assert {c["class"]: c for c in result["per_class"]} == {
            c["class"]: c for c in expected.per_class
        }
        assert "--multilabel" in command.error("eval", "in.csv")
    for labels in lists, pd.DataFrame(truth, columns=TAGS):
        assert neural.evaluate(labels, named, multilabel=True).micro == expected.micro


def test_a_gap_is_refused_or_left_out(command, tmp_path):
    (tmp_path / "in.csv").write_text("a,b,p_a,p_b\n1,1,0.9,0.8\n,0,0.1,0.1\n0,1,0.7,0.6\n")
    assert "line 3" in command.error("eval", "in.csv", "--multilabel")
    result = command.json("eval", "in.csv", "--multilabel", "--skip-invalid")
    assert (result["rows"], result["subset_accuracy"], result["hamming_loss"]) == (3, 2 / 3, 1 / 5)
    assert [(one["line"], one["prediction"]) for one in result["mistakes"]] == [(4, "a")]


def test_bounded_parts_merge_on_dask():
    truth, scores = tagged(2, 3000, 6)
    exact = neural.evaluate(truth, scores, multilabel=True)
    merged = neural.dask.evaluate(
        da.from_array(truth, (700, 4)), da.from_array(scores, (700, 4)), multilabel=True
    )
    assert (merged.hamming_loss, merged.thresholds) == (exact.hamming_loss, exact.thresholds)
    for ours, whole in zip(
        [*merged.per_class, merged.micro], [*exact.per_class, exact.micro], strict=True
    ):
        lower, upper = ours["average_precision_bounds"]
        assert lower - 1e-12 <= whole["average_precision"] <= upper + 1e-12


def test_an_evaluator_of_format_version_2_opens():
    """It has the rows of the test of gaps, with the ids x and z."""
    stored = Path(__file__).parents[1] / "fixtures/evaluator-v2.pickle"
    result = pickle.loads(stored.read_bytes()).compute()
    assert (result.hamming_loss, [one["id"] for one in result.mistakes]) == (1 / 4, ["z"])


@pytest.mark.parametrize("logits", [False, True])
def test_each_tag_is_certified_at_its_share_of_the_risk(command, tmp_path, logits):
    truth, scores = tagged(3, 4000, 5)
    scores = np.log((scores + 1e-3) / (1.001 - scores)) if logits else scores
    table = pd.concat(
        [pd.DataFrame(truth, columns=TAGS), pd.DataFrame(scores, columns=TAGS).add_prefix("p_")],
        axis=1,
    )
    table.to_csv(tmp_path / "in.csv", index=False)
    flags = "--multilabel", "--precision", 0.9, "--save", "p.json", *["--logits"] * logits
    tags = command.json("threshold", "in.csv", *flags)["slices"]
    assert (
        neural.evaluate(table, multilabel=True, logits=logits).threshold(precision=0.9).slices
        == tags
    )
    words = " ".join(command("threshold", "in.csv", *flags).stdout.split())
    assert "as these 4,000," in words and "every 10,000 pairs" in words and "highest" not in words
    command("apply", "p.json", "in.csv", "--out", "out.csv")
    decided = pd.read_csv(tmp_path / "out.csv")
    assert decided.to_dict("list") == pd.DataFrame(
        neural.Policy.load(tmp_path / "p.json").apply(scores)
    ).to_dict("list")
    for i, tag in enumerate(tags):
        alone = neural.certify(
            truth[:, i], scores[:, i], precision=0.9, level=1 - 0.05 / 4, logits=logits
        )
        assert (tag["slice"], tag["threshold"]) == (TAGS[i], alone.threshold)
        assert (decided[f"decision_{TAGS[i]}"] == "accept").sum() == alone.tp + alone.fp


def test_two_models_are_compared_row_by_row():
    truth, a = tagged(4, 2000, 6)
    b = np.clip(a + np.random.default_rng(5).normal(0, 0.2, a.shape), 0, 1)
    result = neural.compare(truth, a, b, multilabel=True, require="macro.roc_auc.lower>=0")
    found = {one["metric"]: one for one in result.differences}
    assert result.passed
    wrong_a, wrong_b = (((scores >= 0.5) != truth).mean(axis=1) for scores in (a, b))
    interval = stats.ttest_rel(wrong_a, wrong_b).confidence_interval()
    assert found["hamming_loss"]["interval"] == pytest.approx(interval, abs=1e-4)
    only_a, only_b = ((wrong_a == 0) & (wrong_b > 0)).sum(), ((wrong_b == 0) & (wrong_a > 0)).sum()
    assert found["subset_accuracy"]["p_value"] == pytest.approx(
        stats.binomtest(only_a, only_a + only_b).pvalue
    )
    alone = {
        one["metric"]: one for one in neural.compare(truth[:, 2], a[:, 2], b[:, 2]).differences
    }
    assert alone["roc_auc"] in result.per_class[2]["differences"]


def test_the_screen_tells_a_missed_tag_from_a_wrongly_given_one():
    truth, scores = [[1, 0], [0, 0], [0, 1]], [[0.1, 0.2], [0.3, 0.8], [0.2, 0.9]]
    screen = str(neural.evaluate(truth, scores, multilabel=True, classes=["news", "sport"]))
    assert "row 1: news missed, confidence 0.9\n" in screen
    assert "row 2: sport wrongly given, confidence 0.8" in screen
