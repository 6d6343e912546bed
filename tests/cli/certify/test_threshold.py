import re

import numpy as np
import pytest
from scipy.stats import binom
from sklearn.metrics import precision_recall_curve

COUNTS = ("tp", "fp", "tn", "fn")


def write_rows(path, correct, confidence):
    rows = zip(correct, confidence, strict=True)
    path.write_text("correct,confidence\n" + "".join(f"{int(a)},{float(c)!r}\n" for a, c in rows))
    return path


def words(done):
    return " ".join(done.stdout.split())


@pytest.fixture
def poor_tail(tmp_path):
    """2,000 rows; every tenth of the last 500 is wrong."""
    i = np.arange(1, 2001)
    return write_rows(tmp_path / "tail.csv", ~((i > 1500) & (i % 10 == 0)), (2000 - i) / 2000)


@pytest.fixture
def three_classes(tmp_path):
    """Calibrated logits and their labels, also saved as labels.npy."""
    random = np.random.default_rng(1)
    logits = 4 * random.normal(size=(3000, 3))
    labels = (logits + random.gumbel(size=logits.shape)).argmax(1)
    np.save(tmp_path / "labels.npy", labels)
    return logits, labels


def softmax(logits):
    return np.exp(logits) / np.exp(logits).sum(1, keepdims=True)


def test_certifies_a_precision(neural, poor_tail):
    found = neural.json("threshold", poor_tail, "--precision", 0.99)
    expected = {"format_version": 1, "view": "top1", "positive": None, "met": True}
    expected |= {"guaranteed": True, "level": 0.95, "threshold": 0.2155, "reason": None}
    expected |= {"tp": 1563, "fp": 6, "tn": 44, "fn": 387, "precision": 1563 / 1569}
    expected |= {"recall": 1563 / 1950, "coverage": 1569 / 2000}
    assert {key: found[key] for key in expected} == expected

    said = words(neural("threshold", poor_tail, "--precision", 0.99))
    assert "Threshold 0.21548 for 99% precision: guaranteed with 95% confidence" in said
    assert "With 95% confidence, at least 99% of the rows that it accepts are right" in said
    assert "same source" in said
    assert "In every 10,000 new rows, about 7,845 are accepted and 2,155 go to a person" in said
    assert "The promise allows about 78 of the accepted to be wrong" in said


def test_a_higher_level_accepts_fewer_rows(neural, poor_tail):
    found = neural.json("threshold", poor_tail, "--precision", 0.99, "--level", 0.999)
    assert found["level"] == 0.999
    assert found["threshold"] > 0.2155


def test_certifies_a_recall_of_one_class(neural, tmp_path, three_classes):
    logits, labels = three_classes
    np.save(tmp_path / "p.npy", softmax(logits))
    flags = ["--labels", "labels.npy", "--positive", 2, "--recall", 0.9]
    found = neural.json("threshold", "p.npy", *flags)
    scores = np.sort(softmax(logits)[labels == 2, 2])
    rank = (binom.cdf(np.arange(len(scores)), len(scores), 0.1) <= 0.05).sum()
    assert (found["view"], found["positive"]) == ("class", "2")
    assert found["threshold"] == scores[rank - 1]
    assert found["by_predicted_class"] is None


def test_the_empirical_reading_is_labelled(neural, poor_tail):
    flags = ["threshold", poor_tail, "--precision", 0.99, "--empirical"]
    found = neural.json(*flags)
    assert (found["guaranteed"], found["level"]) == (False, None)
    assert (found["tp"], found["fp"]) == (1653, 16)  # Row 1,670 would be the 17th error.
    assert "empirical, not guaranteed" in neural(*flags).stdout


@pytest.mark.parametrize("view", [[], ["--positive", 1]])
@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
@pytest.mark.parametrize("kind", ["probabilities", "logits", "one score"])
def test_a_printed_threshold_accepts_the_same_rows(
    neural, tmp_path, three_classes, kind, dtype, view
):
    logits, labels = three_classes
    flags = ["p.npy", "--labels", "labels.npy", *view]
    scores = softmax(logits)
    if kind == "logits":
        scores, flags = logits, [*flags, "--logits"]
    elif kind == "one score":
        scores, flags = 1 - scores[:, 0], flags if view else [*flags, "--view", "top1"]
        np.save(tmp_path / "labels.npy", (labels != 0).astype(int))
    np.save(tmp_path / "p.npy", scores.astype(dtype))

    chosen = neural.json("threshold", *flags, "--precision", 0.9)
    printed = neural("threshold", *flags, "--precision", 0.9).stdout.split()[1]
    again = neural.json("eval", *flags, "--thresholds", printed)["thresholds"][0]
    assert float(printed) == chosen["limit"]
    assert [again[key] for key in COUNTS] == [chosen[key] for key in COUNTS]
    if not view:
        assert sum(one["tp"] for one in chosen["by_predicted_class"]) == chosen["tp"]
    assert chosen["limit"] < chosen["threshold"] or dtype == "float16"


def test_shows_precision_by_predicted_class(neural, tmp_path):
    rows = ["cat,cat,0.9"] * 95 + ["dog,dog,0.8"] * 3 + ["cat,dog,0.8"] * 2 + ["cat,fox,0.1"] * 50
    (tmp_path / "in.csv").write_text("\n".join(["label,prediction,confidence", *rows]))
    flags = ["threshold", "in.csv", "--precision", 0.9]
    assert neural.json(*flags)["by_predicted_class"] == [
        {"class": "dog", "tp": 3, "fp": 2, "precision": 0.6},
        {"class": "cat", "tp": 95, "fp": 0, "precision": 1},
    ]
    # At 90%, two or more wrong of five has a chance of 8%, and three or more of six 1.6%.
    assert "dog 5 2 60.00% perhaps bad luck" in words(neural(*flags))
    (tmp_path / "in.csv").write_text("\n".join(["label,prediction,confidence", *rows, rows[98]]))
    assert "dog 6 3 50.00% below the target cat" in words(neural(*flags))


def test_weighted_goals_agree_with_scikit_learn(neural, tmp_path):
    random = np.random.default_rng(2)
    scores = random.integers(1, 50, 400) / 50
    labels, weights = random.random(400) < scores, random.random(400)
    table = np.column_stack([labels, scores, weights])
    np.savetxt(tmp_path / "in.csv", table, "%.17g", ",", header="label,score,w", comments="")
    precision, recall, thresholds = precision_recall_curve(labels, scores, sample_weight=weights)
    precision, recall = precision[:-1], recall[:-1]
    costs = [
        3 * weights[~labels & (scores >= t)].sum() + weights[labels & (scores < t)].sum()
        for t in thresholds
    ]

    def chosen(*goal):
        return neural.json("threshold", "in.csv", "--weight", "w", *goal)

    assert chosen("--precision", 0.8, "--empirical")["threshold"] == min(
        thresholds[precision >= 0.8]
    )
    assert chosen("--recall", 0.8, "--empirical")["threshold"] == max(thresholds[recall >= 0.8])
    assert chosen("--best-f1")["f1"] == pytest.approx(max(2 / (1 / precision + 1 / recall)))
    assert chosen("--cost", "3,1")["threshold"] == thresholds[np.argmin(costs)]
    assert chosen("--cost", "3,1")["cost"] == pytest.approx(min(costs))
    assert "--empirical" in neural.error("threshold", "in.csv", "--weight", "w", "--recall", 0.8)


@pytest.mark.parametrize(
    ("right", "wrong", "goal", "cause", "reason"),
    [
        (100, 0, "--precision", "too_few_rows", "at least 299 even if none is wrong"),
        (100, 400, "--recall", "too_few_rows", "299 right answers, and there are only 100"),
        (970, 30, "--precision", "never_reached", "The best is 97.00% (970 of 1,000)"),
        (
            995,
            5,
            "--precision",
            "short_of_evidence",
            "5 wrong among 1,000 accepted, where at most 3",
        ),
    ],
)
def test_cannot_certify_says_why_and_what_would_do(
    neural, tmp_path, right, wrong, goal, cause, reason
):
    rows = write_rows(tmp_path / "in.csv", [1] * right + [0] * wrong, [0.9] * (right + wrong))
    found = neural.json("threshold", rows, goal, 0.99, status=1)
    assert (found["met"], found["guaranteed"]) == (False, False)
    assert all(found[key] is None for key in ("threshold", "precision", *COUNTS))
    assert found["shortfall"]["cause"] == cause
    assert reason in found["reason"]

    said = words(neural("threshold", rows, goal, 0.99, status=1))
    assert reason in said
    assert ("rows like these would likely" in said) == (cause != "never_reached")
    suggested = re.search(rf"{goal} ([\d.]+), but", said)[1]
    assert neural.json("threshold", rows, goal, suggested)["guaranteed"]


def test_says_when_accepting_nothing_is_cheapest(neural, tmp_path):
    rows = write_rows(tmp_path / "in.csv", [0, 1, 1], [0.9, 0.5, 0.5])
    said = words(neural("threshold", rows, "--cost", "10,1", status=1))
    assert "Accepting nothing is cheapest: on these rows it costs 2" in said


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ([], "--precision"),
        (["--precision", 0.9, "--recall", 0.9], "class view"),
        (["--precision", 0.9, "--best-f1"], "--best-f1"),
        (["--precision", 99], "such as 0.99"),
        (["--precision", "nan"], "between 0 and 1"),
        (["--recall", 1], "--empirical"),
        (["--precision", 0.9, "--level", 0.05], "such as 0.95"),
        (["--best-f1", "--level", 0.9], "--level"),
        (["--cost", "5"], "two costs"),
        (["--cost", "0,0"], "not both 0"),
    ],
)
def test_refuses_a_bad_target(neural, poor_tail, flags, named):
    assert named in neural.error("threshold", poor_tail, *flags)


def test_refuses_predictions_without_scores(neural):
    done = neural("threshold", "-", "--best-f1", input="label,prediction\na,a\nb,a\n", status=2)
    assert "no scores" in done.stderr


def test_help_ends_with_an_example(neural):
    assert neural("threshold", "--help").stdout.strip().splitlines()[-1].startswith("  neural thr")


@pytest.mark.parametrize("view", [[], ["--positive", "high"]])
def test_a_saved_threshold_accepts_the_rows_that_were_counted(neural, tmp_path, view):
    random = np.random.default_rng(4)
    rows = [f"{x},{'high' if x + random.normal() > 0 else 'low'}" for x in random.normal(0, 4, 900)]
    (tmp_path / "old.csv").write_text("\n".join(["x,label", *rows[:300]]))
    (tmp_path / "in.csv").write_text("\n".join(["x,label", *rows[300:]]))
    neural("train", "old.csv", "--label", "label", "--epochs", 5)
    scored = neural("predict", "run/model.safetensors", "in.csv").stdout
    (tmp_path / "scored.csv").write_text(scored)
    model = (tmp_path / "run/model.safetensors").read_bytes()
    flags = ["threshold", "scored.csv", *view, "--save-to", "run/model.safetensors"]
    assert "--fresh" in neural.error(*flags, "--precision", 0.9)
    assert "Nothing was saved" in neural(*flags, "--fresh", "--precision", 0.9999, status=1).stderr
    assert (tmp_path / "run/model.safetensors").read_bytes() == model
    chosen = neural.json(*flags, "--fresh", "--precision", 0.9)
    answers = neural("predict", "run/model.safetensors", "in.csv").stdout.splitlines()[1:]
    accepted = sum(line.split(",")[2] == "1" for line in answers)
    assert 0 < accepted == chosen["tp"] + chosen["fp"] < len(answers)


def test_help_lists_the_targets_before_the_input_flags(neural):
    text = neural("threshold", "--help").stdout
    assert text.index("  --precision P") < text.index("  --cost FP") < text.index("  --label ")
