"""A cheap model before a dear one."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

CLASSES = np.array(["a", "b", "c"])
FLAGS = ["threshold", "cheap.csv", "--defer-to", "dear.csv", "--accuracy", 0.95]


@pytest.fixture
def rows(tmp_path):
    """Writes cheap.csv with no labels, and dear.csv in another order."""
    random = np.random.default_rng(0)
    truth = random.integers(3, size=1500)
    odds = np.exp(random.normal(size=(1500, 3)) + 1.8 * np.eye(3)[truth])
    table = pd.DataFrame(odds / odds.sum(axis=1, keepdims=True), columns=["p_a", "p_b", "p_c"])
    table.insert(0, "id", [f"t{row}" for row in table.index])
    table.to_csv(tmp_path / "cheap.csv", index=False)
    table = table.assign(
        cheap=CLASSES[odds.argmax(axis=1)],
        confidence=table[["p_a", "p_b", "p_c"]].max(axis=1),
        label=CLASSES[truth],
        prediction=CLASSES[(truth + (random.random(1500) < 0.02)) % 3],
    )
    table[["id", "prediction"]][::-1].to_csv(tmp_path / "dear.csv", index=False)
    return table


def rows_of_the_cheap_model(rows, truth):
    """By a plain loop: hand rows over until the errors first exceed what is allowed."""
    allowed = max(e for e in range(200) if binom.cdf(e, len(rows), 0.05) <= 0.05)
    ranked = rows.sort_values("confidence", ascending=False)
    added = (ranked.cheap != ranked[truth]) * 1 - (ranked.prediction != ranked[truth])
    return int(np.argmax((rows.prediction != rows[truth]).sum() + added.cumsum() > allowed))


def test_without_labels_the_promise_is_agreement(neural, rows):
    found = neural.json(*FLAGS, "--price", "1,20", "--save", "p.json")
    taken = rows_of_the_cheap_model(rows, "prediction")
    assert (found["goal"], found["coverage"]) == ("agreement", taken / 1500)
    assert found["deferral"]["saved"] == pytest.approx(1 - (1500 + 20 * (1500 - taken)) / 30_000)
    assert (
        "answers agree" in found["explanation"] and "answers are right" not in found["explanation"]
    )
    decided = pd.read_csv(io.StringIO(neural("apply", "p.json", "cheap.csv").stdout))
    assert decided.decision.value_counts().to_dict() == {"accept": taken, "defer": 1500 - taken}


@pytest.mark.parametrize("place", ["cheap.csv", "dear.csv", "labels.csv"])
def test_with_labels_the_dear_models_errors_count(neural, rows, tmp_path, place):
    columns = {"cheap.csv": ["p_a", "p_b", "p_c"], "dear.csv": ["prediction"], "labels.csv": []}
    rows[["id", "label", *columns[place]]].to_csv(tmp_path / place, index=False)
    found = neural.json(
        *FLAGS, *(["--labels", place, "--id", "id"] if place == "labels.csv" else [])
    )
    assert (found["goal"], found["coverage"]) == (
        "accuracy",
        rows_of_the_cheap_model(rows, "label") / 1500,
    )
    assert found["deferral"]["dear_errors"] == (rows.prediction != rows.label).sum()


def test_labels_that_the_dear_model_wrote_promise_only_agreement(neural, rows, tmp_path):
    expected = neural.json(*FLAGS)
    labelled = rows.assign(label=rows.prediction, text="some words")
    labelled[["id", "label", "p_a", "p_b", "p_c"]].to_csv(tmp_path / "cheap.csv", index=False)
    labelled[["id", "text", "label"]].to_csv(tmp_path / "dear.csv", index=False)
    assert neural.json(*FLAGS) == expected


def test_the_dear_model_may_be_replies_of_which_some_failed(neural, rows, tmp_path):
    def line(row):
        if row.Index < 10:
            return {"custom_id": row.id, "response": None, "error": {"code": "timeout"}}
        message = {"content": json.dumps({"team": row.prediction})}
        return {"custom_id": row.id, "response": {"body": {"choices": [{"message": message}]}}}

    (tmp_path / "dear.jsonl").write_text("\n".join(json.dumps(line(r)) for r in rows.itertuples()))
    flags = [*FLAGS[:3], "dear.jsonl", *FLAGS[4:], "--answer", "team"]
    found = neural.json(*flags)
    rows["label"] = rows.prediction.where(rows.index >= 10, "no answer")
    assert (found["goal"], found["deferral"]["dear_errors"]) == ("agreement", 10)
    assert found["coverage"] == rows_of_the_cheap_model(rows, "label") / 1500


def test_a_failed_request_does_not_make_the_dear_models_labels_true(neural, rows, tmp_path):
    rows["label"] = rows.prediction
    rows[["id", "label", "p_a", "p_b", "p_c"]].to_csv(tmp_path / "cheap.csv", index=False)
    lines = [
        {
            "custom_id": row.id,
            "response": {"body": {"choices": [{"message": {"content": row.label}}]}},
        }
        for row in rows.itertuples()
    ]
    lines[7] |= {"response": None, "error": {"code": "timeout"}}
    (tmp_path / "dear.jsonl").write_text("\n".join(map(json.dumps, lines)))
    found = neural.json(*FLAGS[:3], "dear.jsonl", *FLAGS[4:])
    assert (found["goal"], found["deferral"]["dear_errors"]) == ("agreement", 1)


def test_rows_in_another_order_are_never_paired_by_position(neural, rows, tmp_path):
    rows = rows.rename(columns={"id": "ticket"})
    rows[["ticket", "p_a", "p_b", "p_c"]].to_csv(tmp_path / "cheap.csv", index=False)
    rows[["ticket", "prediction"]][::-1].to_csv(tmp_path / "dear.csv", index=False)
    assert '--id "ticket"' in neural.error(*FLAGS)

    def line(row):
        body = {"choices": [{"message": {"content": row.prediction}}]}
        return json.dumps({"custom_id": row.ticket, "response": {"body": body}})

    (tmp_path / "dear.jsonl").write_text("\n".join(map(line, rows[::-1].itertuples())))
    of_batch = [*FLAGS[:3], "dear.jsonl", *FLAGS[4:]]
    assert "order" in neural.error(*of_batch)
    for flags in FLAGS, of_batch:
        found = neural.json(*flags, "--id", "ticket")
        assert found["coverage"] == rows_of_the_cheap_model(rows, "prediction") / 1500
    rows[["p_a", "p_b", "p_c"]].to_csv(tmp_path / "cheap.csv", index=False)
    assert "any order" in neural.error(*of_batch)


def test_one_score_needs_no_name_for_the_other_class(neural, rows, tmp_path):
    rows[["id", "p_a"]].to_csv(tmp_path / "cheap.csv", index=False)
    two = rows.assign(
        prediction=np.where(rows.prediction == "a", "a", "rest"),
        cheap=np.where(rows.p_a > 0.5, "a", "rest"),
        confidence=np.maximum(rows.p_a, 1 - rows.p_a),
    )
    two[["id", "prediction"]].to_csv(tmp_path / "dear.csv", index=False)
    assert neural.json(*FLAGS)["coverage"] == rows_of_the_cheap_model(two, "prediction") / 1500


def test_a_dear_model_that_errs_too_often_certifies_nothing(neural, rows, tmp_path):
    rows[["id", "label", "prediction"]].to_csv(tmp_path / "dear.csv", index=False)
    assert neural.json(*FLAGS[:-1], 0.99, status=1)["shortfall"]["cause"] == "dear_model_errs"


@pytest.mark.parametrize("flags", [[], ["--skip-invalid", "--id", "id"]])
def test_answers_for_only_the_doubted_rows_are_refused(neural, rows, tmp_path, flags):
    rows[rows.confidence < 0.7][["id", "prediction"]].to_csv(tmp_path / "dear.csv", index=False)
    assert "only rows that the cheap model doubted" in neural.error(*FLAGS, *flags)
    rows[100:][["id", "prediction"]].to_csv(tmp_path / "dear.csv", index=False)
    message = neural.error(*FLAGS, *flags)
    assert "no answer for 100 of the 1,500 rows" in message and "doubted" not in message


def test_refuses_what_does_not_fit(neural, rows, tmp_path):
    assert "--defer-to" in neural.error("threshold", "cheap.csv", "--accuracy", 0.9)
    assert "--accuracy" in neural.error(*FLAGS[:-2], "--precision", 0.9)
    assert "--per-class" in neural.error(*FLAGS, "--per-class")
    assert "--price" in neural.error(*FLAGS, "--price", "5,1")
    rows[["id"]].assign(prediction="x" + rows.prediction).to_csv(tmp_path / "dear.csv", index=False)
    assert "same names" in neural.error(*FLAGS)
