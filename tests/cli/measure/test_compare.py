import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from scipy.stats import binomtest, norm
from sklearn.metrics import average_precision_score, roc_auc_score

ROWS = 800


@pytest.fixture
def models(tmp_path):
    """A good model and a noisier one on the same rows, saved as a.csv and b.csv."""
    random = np.random.default_rng(3)
    logits = 4 * random.normal(size=(ROWS, 3))
    names = np.array(["cat", "dog", "fox"])
    labels = names[(logits + random.gumbel(size=logits.shape)).argmax(1)]
    frames = []
    for file, noise in (("a.csv", 0), ("b.csv", 2)):
        scores = softmax(logits + noise * random.normal(size=logits.shape), axis=1)
        frames.append(pd.DataFrame(scores, columns=names).assign(label=labels))
        frames[-1].to_csv(tmp_path / file, index=False)
    return frames


def differences(document):
    return {one["metric"]: one for one in document["differences"]}


def is_right(frame):
    return frame.drop(columns="label").idxmax(axis=1) == frame.label


def test_holds_both_evaluations_and_subtracts_b_from_a(neural, models):
    found = neural.json("compare", "a.csv", "b.csv")
    assert found["format_version"] == 1
    assert found["a"] == neural.json("eval", "a.csv")
    assert found["b"] == neural.json("eval", "b.csv")
    by_metric = differences(found)
    for metric in ("accuracy", "average_precision", "roc_auc", "aurc", "augrc"):
        one = by_metric[metric]
        assert one["difference"] == found["a"][metric] - found["b"][metric]
        assert one["interval"][0] < one["difference"] < one["interval"][1]
    assert by_metric["roc_auc"]["test"] == "bootstrap"
    assert by_metric["log_loss"]["p_value"] is None


def test_accuracy_gets_the_exact_mcnemar_test(neural, models):
    a, b = map(is_right, models)
    only_a, only_b = (a & ~b).sum(), (b & ~a).sum()
    found = neural.json("compare", "a.csv", "b.csv")
    assert (found["only_a_right"], found["only_b_right"]) == (only_a, only_b)
    expected = binomtest(only_a, only_a + only_b).pvalue
    assert differences(found)["accuracy"]["p_value"] == pytest.approx(expected, rel=1e-9, abs=0)


def test_one_class_gets_delong_and_a_bootstrap(neural, models):
    dog = (models[0].label == "dog").to_numpy()
    a, b = (frame.dog.to_numpy() for frame in models)
    by_metric = differences(neural.json("compare", "a.csv", "b.csv", "--positive", "dog"))

    pairs = (np.sign(a[dog, None] - a[~dog]) - np.sign(b[dog, None] - b[~dog])) / 2
    deviation = np.sqrt(sum(pairs.mean(i).var(ddof=1) / pairs.shape[1 - i] for i in (0, 1)))
    gap = roc_auc_score(dog, a) - roc_auc_score(dog, b)
    assert by_metric["roc_auc"]["test"] == "delong"
    assert by_metric["roc_auc"]["interval"] == pytest.approx(norm.interval(0.95, gap, deviation))

    draws = np.random.default_rng(0).integers(ROWS, size=(150, ROWS))
    gaps = [
        average_precision_score(dog[i], a[i]) - average_precision_score(dog[i], b[i]) for i in draws
    ]
    expected = norm.interval(0.95, np.mean(gaps), np.std(gaps))
    assert by_metric["average_precision"]["interval"] == pytest.approx(expected, abs=np.std(gaps))


def test_threads_and_class_order_change_nothing(neural, tmp_path, models):
    models[1][["label", "fox", "cat", "dog"]].to_csv(tmp_path / "turned.csv", index=False)
    plain = differences(neural.json("compare", "a.csv", "b.csv", "--threads", 1))
    turned = differences(neural.json("compare", "a.csv", "turned.csv", "--threads", 3))
    for metric in ("accuracy", "average_precision", "roc_auc", "aurc", "augrc"):
        assert plain[metric]["interval"] == turned[metric]["interval"]
        assert plain[metric]["p_value"] == turned[metric]["p_value"]


def test_a_model_does_not_differ_from_itself(neural, models):
    tested = [one for one in neural.json("compare", "a.csv", "a.csv")["differences"] if one["test"]]
    assert [(one["difference"], one["p_value"]) for one in tested] == [(0, 1)] * 5


def test_says_which_accepts_more(neural, models):
    flags = ["compare", "a.csv", "b.csv", "--precision", 0.9]
    found = neural.json(*flags)["at_precision"]
    for model in "ab":
        for reading, extra in (("guaranteed", []), ("empirical", ["--empirical"])):
            alone = neural.json("threshold", f"{model}.csv", "--precision", 0.9, *extra)
            assert found[model][reading].items() <= alone.items()
    a, b = (found[model]["guaranteed"]["tp"] + found[model]["guaranteed"]["fp"] for model in "ab")
    assert f"A accepts {a - b} more" in neural(*flags).stdout
    assert neural.json("compare", "a.csv", "b.csv")["at_precision"]["precision"] == 0.99


@pytest.mark.parametrize(
    ("other", "view"),
    [
        ("label,p_1,p_0\n1,0.6,0.4\n0,0.3,0.7\n1,0.2,0.8\n", "class"),
        ("correct,confidence\n1,0.6\n1,0.7\n0,0.8\n", "top1"),
    ],
)
def test_files_of_different_layouts_share_one_view(neural, tmp_path, other, view):
    (tmp_path / "one.csv").write_text("label,score\n1,0.9\n0,0.2\n1,0.7\n")
    (tmp_path / "other.csv").write_text(other)
    for files in (("one.csv", "other.csv"), ("other.csv", "one.csv")):
        found = neural.json("compare", *files)
        assert found["a"]["view"] == found["b"]["view"] == view
        assert found["only_a_right"] + found["only_b_right"] == 1


def test_without_scores_only_accuracy_is_tested(neural, tmp_path, models):
    answers = models[1].drop(columns="label").idxmax(axis=1)
    models[1][["label"]].assign(prediction=answers).to_csv(tmp_path / "bare.csv", index=False)
    found = neural.json("compare", "a.csv", "bare.csv")
    assert [one["metric"] for one in found["differences"] if one["test"]] == ["accuracy"]
    assert "n/a" in neural("compare", "a.csv", "bare.csv").stdout


def test_weights_leave_the_tests_undefined(neural, tmp_path, models):
    for frame, file in zip(models, ("a.csv", "b.csv"), strict=True):
        frame.assign(w=np.arange(ROWS) % 3 + 1).to_csv(tmp_path / file, index=False)
    found = neural.json("compare", "a.csv", "b.csv", "--weight", "w")
    assert {(one["interval"], one["p_value"]) for one in found["differences"]} == {(None, None)}
    assert differences(found)["accuracy"]["difference"] > 0
    assert found["at_precision"]["a"]["guaranteed"] is None
    assert "weights" in found["warnings"][0]


@pytest.mark.parametrize(
    ("rows", "flags", "message"),
    [
        ("1,.8,1 1,.3,1 0,.6,1 1,.5,1", [], 'a.csv, line 3 has "0", but b.csv, line 3 has "1"'),
        ("1,.8,1 0,.3,1 0,.6,1", [], "4 rows, but b.csv has 3. a.csv, line 5 is the first with no"),
        ("1,.8,1 0,.3,1 0,.6,2 1,.5,1", ["--weight", "w"], "weights differ: a.csv, line 4 has 1"),
        ("1,.8,1 0,,1 0,.3,1 0,.6,1 1,.5,1", ["--skip-invalid"], "different rows were skipped"),
    ],
)
def test_refuses_different_rows(neural, tmp_path, rows, flags, message):
    for file, text in (("a.csv", "1,.9,1 0,.2,1 0,.4,1 1,.7,1"), ("b.csv", rows)):
        (tmp_path / file).write_text("\n".join(["label,score,w", *text.split()]) + "\n")
    assert message in neural.error("compare", "a.csv", "b.csv", *flags)


def test_writes_the_report(neural, tmp_path, models):
    neural("compare", "a.csv", "b.csv", "--report", "both.html")
    page = (tmp_path / "both.html").read_text()
    assert "a.csv" in page
    assert "b.csv" in page
    assert "b.csv" in neural.error("compare", "a.csv", "b.csv", "--report", "./b.csv")


def test_help_ends_with_an_example(neural):
    assert neural("compare", "--help").stdout.strip().splitlines()[-1].startswith("  neural comp")


def test_brier_scores_of_two_scales_are_not_compared(neural, tmp_path):
    (tmp_path / "one.csv").write_text("label,score\n1,0.5\n0,0.5\n")
    (tmp_path / "two.csv").write_text("label,p_0,p_1\n1,0.5,0.5\n0,0.5,0.5\n")
    found = neural.json("compare", "one.csv", "two.csv")
    assert (found["a"]["brier"], found["b"]["brier"]) == (0.25, 0.5)
    assert "brier" not in differences(found) and "Brier" in found["warnings"][0]
    assert differences(found)["log_loss"]["difference"] == 0
    assert differences(neural.json("compare", "one.csv", "one.csv"))["brier"]["a"] == 0.25


def test_one_score_among_three_classes_pairs_with_a_score_a_class(neural, tmp_path):
    (tmp_path / "one.csv").write_text("label,p_a\na,.9\nb,.2\nc,.6\na,.7\n")
    (tmp_path / "all.csv").write_text(
        "label,p_a,p_b,p_c\na,.8,.1,.1\nb,.2,.5,.3\nc,.4,.1,.5\na,.3,.3,.4\n"
    )
    # Of the four pairs of an "a" and another row, one.csv orders all rightly and all.csv three.
    for files, gap in ((["one.csv", "all.csv"], 0.25), (["all.csv", "one.csv"], -0.25)):
        found = neural.json("compare", *files, "--positive", "a")
        assert list(differences(found)) == ["average_precision", "roc_auc", "aurc", "augrc"]
        assert differences(found)["roc_auc"]["difference"] == gap
        assert found["only_a_right"] is None and "accuracy" in found["warnings"][0]
    alike = neural.json("compare", "one.csv", "one.csv", "--positive", "a")
    assert differences(alike)["accuracy"]["a"] == 0.75

    both = ["compare", "one.csv", "all.csv", "--positive", "a"]
    assert "no top1 view" in neural.error(*both, "--view", "top1")
    (tmp_path / "one.csv").write_text("label,p_a\na,.9\nb,.2\na,.6\nc,.7\n")
    assert "labels differ: one.csv, line 4" in neural.error(*both)
