"""Gates over slices and classes, on a comparison, and the widest gap between slices."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax
from scipy.stats import binomtest
from sklearn.metrics import average_precision_score, precision_score, recall_score

ROWS = 3000


@pytest.fixture
def loans(tmp_path):
    """new.csv ranks defaults better than old.csv, except on the term of 60, where it is blind."""
    random = np.random.default_rng(5)
    risk = random.normal(-2.5, 1.5, ROWS)
    frame = pd.DataFrame(
        {
            "label": (random.random(ROWS) < expit(risk)).astype(int),
            "term": random.choice(["term_12", "term_36", "term_60"], ROWS, p=[0.45, 0.45, 0.1]),
            "region": random.choice(["north", "south"], ROWS),
        }
    )
    new = np.where(frame.term == "term_60", random.normal(-3, 0.7, ROWS), risk)
    frame.assign(score=expit(new)).to_csv(tmp_path / "new.csv", index=False)
    old = expit(risk + random.normal(0, 2, ROWS))
    frame[["label"]].assign(score=old).to_csv(tmp_path / "old.csv", index=False)
    return frame.assign(new=expit(new), old=old)


def recalls(loans, model, threshold):
    return {t: recall_score(g.label, g[model] >= threshold) for t, g in loans.groupby("term")}


@pytest.mark.parametrize("flags", [[], ["--bounded"]])
@pytest.mark.parametrize("threshold", [0.15, 0.123])
def test_a_threshold_works_inside_a_slice(neural, loans, threshold, flags):
    command = ["eval", "new.csv", "--by", "term", *flags, "--require"]
    for term, recall in recalls(loans, "new", threshold).items():
        gate = f"slices.{term}.recall@{threshold}"
        assert f"it is {recall}." in neural(*command, f"{gate}>={recall}").stderr
        neural(*command, f"{gate}>={recall + 1e-9}", status=1)


def test_a_star_stands_for_every_slice_and_names_those_that_fail(neural, loans):
    command = ["eval", "new.csv", "--by", "term", "--require"]
    worst = recalls(loans, "new", 0.15)["term_60"]
    failed = neural(*command, "slices.*.recall@0.15>=0.4", status=1).stderr
    assert f'FAILS for 1 of 3: "term_60" is {worst}.' in failed
    assert "holds for all 3" in neural(*command, f"slices.*.recall@0.15>={worst}").stderr
    assert "3 of 3" in neural(*command, "slices.*.precision@1>=0", status=1).stderr
    neural(*command, "slices.*.roc_auc>=0.7", status=1)


def test_a_star_stands_for_every_class(neural, tmp_path):
    random = np.random.default_rng(1)
    labels = random.integers(3, size=500)
    logits = random.normal(size=(500, 3)) + np.eye(3)[labels] * [3, 2, 1]
    frame = pd.DataFrame(logits, columns=["p_0", "p_1", "p_2"]).assign(label=labels)
    frame.assign(half=np.arange(500) % 2).to_csv(tmp_path / "rows.csv", index=False)
    scores = softmax(logits, axis=1)
    command = ["eval", "rows.csv", "--logits", "--by", "half", "--require"]
    for key, lowest in [
        ("per_class.*.recall", recall_score(labels, logits.argmax(1), average=None).min()),
        ("per_class.*.recall@0.3", min((scores[labels == c, c] >= 0.3).mean() for c in range(3))),
        ("slices.*.coverage@0.7", min((scores[h::2].max(1) >= 0.7).mean() for h in (0, 1))),
    ]:
        neural(*command, f"{key}>={lowest}")
        neural(*command, f"{key}>={lowest + 1e-9}", status=1)


@pytest.mark.parametrize(
    ("command", "gate", "words"),
    [
        (["eval"], "slices.*.accuracy>=0", "with --by"),
        (["eval", "--by", "term"], "slices.60.recall@0.1>=0", '"term_12", "term_36", "term_60"'),
        (["eval", "--by", "term"], "slices.*.recall>=0", "take a threshold"),
        (["eval", "--by", "term"], "slices.*.roc_auc@0.5>=0", "Leave it out"),
        (["compare", "old.csv"], "accuracy>=0", '"difference", "lower", "upper", "p_value"'),
        (["compare", "old.csv"], "log_loss.upper<=0", 'go on with "difference", "a", "b"'),
        (["compare", "old.csv"], "slices.*.accuracy.lower>=0", "with --by"),
    ],
)
def test_a_gate_that_names_nothing_says_what_it_could_name(neural, loans, command, gate, words):
    flags = [*command[1:], "--require", gate, "--report", "page.html"]
    assert words in neural.error(command[0], "new.csv", *flags)
    assert not (neural.folder / "page.html").exists()


def test_the_widest_gap_has_an_interval_that_holds_for_all_slices(neural, loans):
    [gaps] = neural.json("eval", "new.csv", "--by", "term", "--thresholds", 0.15)["gaps"]
    found = gaps["thresholds"][0]["recall"]
    recall = recalls(loans, "new", 0.15)
    assert found["lowest"] == {"slice": "term_60", "value": recall["term_60"]}
    assert found["gap"] == max(recall.values()) - recall["term_60"]
    *others, lowest = (
        binomtest((g.new >= 0.15).sum(), len(g)).proportion_ci(1 - 0.05 / 3)
        for _, g in loans[loans.label == 1].groupby("term")
    )
    assert found["lower"] == pytest.approx(max(each.low for each in others) - lowest.high)
    assert found["upper"] == pytest.approx(max(each.high for each in others) - lowest.low)
    command = ["eval", "new.csv", "--by", "term", "--require"]
    neural(*command, f"gaps.*.recall@0.15.upper<={found['upper']}")
    neural(*command, "gaps.*.recall@0.15.lower<=0", status=1)


def test_compare_fails_a_candidate_that_is_worse(neural, loans):
    gate = ["--require", "average_precision.lower>=-0.01"]
    assert "holds" in neural("compare", "new.csv", "old.csv", *gate).stderr
    assert "FAILS" in neural("compare", "old.csv", "new.csv", *gate, status=1).stderr
    area = neural.json("compare", "new.csv", "old.csv")["differences"][1]
    ends = dict(zip(("lower", "upper"), area["interval"], strict=True))
    for key, value in {
        **ends,
        "difference": area["difference"],
        "p_value": area["p_value"],
    }.items():
        verdict = neural("compare", "new.csv", "old.csv", "--require", f"{area['metric']}.{key}<=1")
        assert f"it is {value}." in verdict.stderr


def test_compare_finds_the_slice_on_which_the_better_model_is_worse(neural, loans):
    command = ["compare", "new.csv", "old.csv", "--by", "term"]
    failed = neural(*command, "--require", "slices.*.roc_auc.upper>=0", status=1)
    assert 'for 1 of 3: "term_60"' in failed.stderr
    for part in neural.json(*command, "--thresholds", 0.15)["slices"]:
        rows = loans[loans.term == part["slice"]]
        found = {one["metric"]: one for one in part["differences"]}
        a, b = (average_precision_score(rows.label, rows[model]) for model in ("new", "old"))
        assert found["average_precision"]["difference"] == pytest.approx(a - b)
        a, b = (rows[model][rows.label == 1] >= 0.15 for model in ("new", "old"))
        expected = binomtest((a & ~b).sum(), (a != b).sum()).pvalue
        assert found["recall@0.15"]["p_value"] == pytest.approx(expected)
    for gate in ("slices.*.recall@0.15.upper>=0", "slices.term_60.recall.upper@0.15>=0"):
        neural(*command, "--require", gate, status=1)


def test_compare_tests_each_class(neural, loans):
    defaults = neural.json("compare", "new.csv", "old.csv")["per_class"][1]
    precision, recall = defaults["differences"][:2]
    a, b = (precision_score(loans.label, loans[model] > 0.5) for model in ("new", "old"))
    assert precision["interval"][0] < precision["difference"] == pytest.approx(a - b)
    a, b = (loans[model][loans.label == 1] > 0.5 for model in ("new", "old"))
    assert recall["p_value"] == pytest.approx(binomtest((a & ~b).sum(), (a != b).sum()).pvalue)
    neural("compare", "new.csv", "old.csv", "--require", "per_class.*.recall.upper>=0", status=1)


def test_many_rows_keep_their_intervals(neural, tmp_path):
    random = np.random.default_rng(2)
    labels = random.integers(2, size=25_001)
    for name, skill in (("a.npy", 1.0), ("b.npy", 0.9)):
        np.save(tmp_path / name, expit(random.normal(skill * (2 * labels - 1))))
    np.save(tmp_path / "labels.npy", labels)
    found = neural.json("compare", "a.npy", "b.npy", "--labels", "labels.npy")["differences"][:5]
    assert [one["test"] for one in found] == ["mcnemar", "influence", "delong", *["influence"] * 2]
    for one in found:
        assert one["interval"][0] < one["difference"] < one["interval"][1]
        assert one["p_value"] < 1e-4
