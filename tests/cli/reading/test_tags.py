"""Predicted tags, tags without scores and unknown tags, against scikit-learn."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

TAGS = ["P1", "fee", "weight_loss"]  # Two have words that elsewhere say what a column is.


@pytest.fixture
def rows():
    """The truth, scores, and answers that cut each tag elsewhere than at a half."""
    random = np.random.default_rng(0)
    scores = random.random((300, 3)).round(3)
    return (random.random(scores.shape) < scores) * 1, scores, (scores > [0.3, 0.6, 0.7]) * 1


def columns(form, values):
    return {form.format(tag): values[:, i] for i, tag in enumerate(TAGS)}


def names(flags):
    return [[tag for tag, has in zip(TAGS, row, strict=True) if has][::-1] for row in flags]


@pytest.fixture
def measure(neural, tmp_path):
    def run(table, *flags, name="a.csv"):
        frame = pd.DataFrame(table)
        if name.endswith(".csv"):
            frame.to_csv(tmp_path / name, index=False)
        else:
            frame.to_json(tmp_path / name, orient="records", lines=True)
        return neural.json("eval", name, "--multilabel", *flags)

    return run


def assert_answers(result, truth, answers):
    assert sorted(result["classes"]) == TAGS
    assert result["subset_accuracy"] == pytest.approx(metrics.accuracy_score(truth, answers))
    assert result["hamming_loss"] == pytest.approx(metrics.hamming_loss(truth, answers))
    for mean in ("micro", "macro"):
        assert result[mean]["f1"] == pytest.approx(metrics.f1_score(truth, answers, average=mean))


FORMS = {
    "columns": lambda answers: columns("{}_pred", answers),
    "booleans": lambda answers: columns("predicted_{}", answers == 1),
    "names": lambda answers: {"predicted_tags": names(answers)},
    "text": lambda answers: {"prediction": [";".join(row) for row in names(answers)]},
    "flags": lambda answers: {"prediction": answers.tolist()},
}


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
@pytest.mark.parametrize("form", FORMS)
def test_a_saved_prediction_is_the_answer(measure, rows, form, name):
    truth, scores, answers = rows
    table = columns("{}_true", truth) | FORMS[form](answers) | columns("{}_proba", scores)
    result = measure(table, name=name)
    assert_answers(result, truth, answers)
    assert result["macro"]["roc_auc"] == pytest.approx(metrics.roc_auc_score(truth, scores))
    alone = measure(table, "--scores", ",".join(columns("{}_proba", scores)), name=name)
    assert_answers(alone, truth, scores >= 0.5)


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
@pytest.mark.parametrize("form", ["columns", "names", "text"])
@pytest.mark.parametrize("listed", [True, False])
def test_tags_need_no_scores(neural, measure, rows, form, name, listed):
    truth, _, answers = rows
    table = {"true_labels": names(truth)} if listed else columns("y_{}", truth)
    table |= FORMS[form](answers) | {"half": np.arange(len(truth)) // 150 + 5}
    result = measure(table, "--by", "half", "--report", "a.html", name=name)
    assert_answers(result, truth, answers)
    assert result["macro"]["roc_auc"] is None and result["thresholds"] is None
    first = metrics.accuracy_score(truth[:150], answers[:150])
    assert result["slices"][0]["subset_accuracy"] == pytest.approx(first)
    assert "no scores" in neural("eval", name, "--multilabel").stdout
    assert "--multilabel" in neural.error("eval", name)
    assert "scores" in neural.error("threshold", name, "--multilabel", "--precision", 0.5)


def test_two_lists_may_both_be_called_labels(measure, rows):
    truth, _, answers = rows
    table = {"true_labels": names(truth), "predicted_labels": names(answers)}
    assert_answers(measure(table), truth, answers)


def test_a_class_with_a_comma_is_no_set_of_tags(neural, tmp_path):
    (tmp_path / "a.csv").write_text('label,prediction\n"Food, Drink",Food\nFood,Food\n')
    assert neural.json("eval", "a.csv")["accuracy"] == 1 / 2


@pytest.mark.parametrize(("mark", "flag"), [(-1, "--ignore-label=-1"), (np.nan, "--skip-invalid")])
def test_an_unknown_tag_leaves_out_its_cell(measure, rows, mark, flag):
    truth, scores, _ = rows
    known = np.random.default_rng(1).random(truth.shape) < 0.7
    table = columns("y_{}", np.where(known, truth, mark)) | columns("p_{}", scores)
    result = measure(table | {"all": "x"}, flag, "--by", "all")
    some = known.any(axis=1)
    assert (result["rows"], result["skipped_rows"]) == (some.sum(), (~some).sum())
    for i, tag in enumerate(result["per_class"]):
        own = truth[known[:, i], i], scores[known[:, i], i]
        assert tag["roc_auc"] == pytest.approx(metrics.roc_auc_score(*own))
        assert tag["recall"] == pytest.approx(metrics.recall_score(own[0], own[1] >= 0.5))
    wrong = ((scores >= 0.5) != truth) & known
    assert result["subset_accuracy"] == pytest.approx((~wrong.any(axis=1))[some].mean())
    assert result["hamming_loss"] == pytest.approx(wrong.sum() / known.sum())
    pooled = metrics.roc_auc_score(truth[known], scores[known])
    assert result["micro"]["roc_auc"] == pytest.approx(pooled)
    assert result["slices"][0]["roc_auc"] == pytest.approx(pooled)


def test_compare_tests_the_saved_answers_on_the_known_cells(neural, rows, tmp_path):
    truth, scores, answers = rows
    known = np.random.default_rng(1).random(truth.shape) < 0.9
    labels = columns("y_{}", np.where(known, truth, -1))
    for name, output in (("a", answers), ("b", 1 - answers)):
        table = labels | columns("p_{}", scores) | columns("pred_{}", output)
        pd.DataFrame(table).to_csv(tmp_path / f"{name}.csv", index=False)
    for flags in ([], ["--no-scores"]):
        compare = ["compare", "a.csv", "b.csv", "--multilabel", "--ignore-label=-1", *flags]
        found = json.loads(neural(*compare, "--json").stdout)["differences"]
        loss = next(one for one in found if one["metric"] == "hamming_loss")
        assert loss["a"] == pytest.approx((answers != truth)[known].mean())
        assert loss["p_value"] < 1e-9


@pytest.mark.parametrize(
    ("truth", "predicted", "tags", "all_right"),
    [
        (["news sport", "news", "sport rare"], ["sport news", "sport", "rare sport"], 3, 2 / 3),
        (["red wine", "beer"], ["red wine", "red wine"], 2, 1 / 2),
        (["Arts, Crafts;news", "Arts, Crafts"], ["Arts, Crafts", "Arts, Crafts"], 2, 1 / 2),
        (["[1, 0, 1]", "[0, 0, 1]", "[0, 1, 0]"], ["[0, 2]", "[2]", "[0]"], 3, 2 / 3),
        (["news;sport", "", "", "sport"], ["news", "", "", "sport"], 2, 3 / 4),
    ],
)
def test_two_lists_as_people_write_them(measure, truth, predicted, tags, all_right):
    result = measure({"tags": truth, "predicted": predicted})
    assert (len(result["classes"]), result["subset_accuracy"]) == (tags, all_right)


@pytest.mark.parametrize("unknown", ["#N/A", "?"])
def test_an_unknown_list_is_not_an_empty_one(neural, measure, unknown):
    table = {
        "tags": ["a", "b", unknown, ""],
        "p_a": [0.9, 0.1, 0.9, 0.1],
        "p_b": [0.1, 0.9, 0.1, 0.2],
    }
    for flags in ["--skip-invalid"], ["--ignore-label", unknown]:
        result = measure(table, *flags)
        assert (result["rows"], result["subset_accuracy"]) == (3, 1)
    assert "line 4" in neural.error("eval", "a.csv", "--multilabel")


def test_null_in_an_object_is_never_a_true_tag(neural, measure):
    scores = {"p_a": [0.9, 0.1, 0.9], "p_b": [0.1, 0.9, 0.2]}
    sparse = [{"a": 1, "b": None}, {"a": None, "b": 1}, {"a": 1, "b": None}]
    assert measure({"tags": sparse} | scores, name="a.jsonl")["subset_accuracy"] == 1
    partly = [{"a": 1, "b": 0}, {"a": 0, "b": 1}, {"a": None, "b": 0}]
    result = measure({"tags": partly} | scores, "--skip-invalid", name="a.jsonl")
    assert [(tag["support"], tag["precision"]) for tag in result["per_class"]] == [(1, 1), (1, 1)]
    assert "missing" in neural.error("eval", "a.jsonl", "--multilabel")
