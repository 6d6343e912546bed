"""The same rows give the same threshold and the same policy, whichever way they come in."""

import io
import pickle

import neural
import numpy as np
import onnxruntime
import pandas as pd
import polars as pl
import pytest

TARGETS = [
    {"precision": 0.95},
    {"recall": 0.9},
    {"npv": 0.95},
    {"precision": 0.9, "npv": 0.9},
    {"precision": 0.9, "recall": 0.95},
    {"coverage": 0.4},
    {"best_f1": True},
]


@pytest.fixture
def table():
    random = np.random.default_rng(2)
    labels = random.integers(2, size=2000)
    score = 1 / (1 + np.exp(-random.normal(3 * labels - 1.5, 1.5)))
    return pd.DataFrame({"label": labels, "p_0": 1 - score, "p_1": score})


def flags_of(options):
    pairs = ((f"--{name.replace('_', '-')}", value) for name, value in options.items())
    return [word for pair in pairs for word in pair if word is not True]


def decided_by(choice):
    """All of the policy but the names of columns, which arrays do not have."""
    policy = choice.policy.to_dict()
    scores = {key: value for key, value in policy["scores"].items() if "column" not in key}
    return policy | {"scores": scores, "provenance": None, "checksum": None}


@pytest.mark.parametrize("target", TARGETS, ids=str)
@pytest.mark.parametrize("view", [{}, {"positive": 1}], ids=str)
def test_every_route_gives_the_same_figures_and_policy(command, table, tmp_path, target, view):
    table.to_csv(tmp_path / "in.csv", index=False)
    expected = command.json("threshold", "in.csv", *flags_of(target | view), "--save", "p.json")
    of_tables = [
        neural.certify(table, **target, **view),
        neural.certify(pl.DataFrame(table.to_dict("list")), **target, **view),
        neural.evaluate(tmp_path / "in.csv", **view).threshold(**target),
    ]
    scores = table[["p_0", "p_1"]].to_numpy()
    of_arrays = [
        neural.certify(table.label, scores, **target, **view),
        neural.evaluate(table.label, scores, **view).threshold(**target),
    ]
    for choice in of_tables + of_arrays:
        assert choice.to_dict() == expected
        assert decided_by(choice) == decided_by(of_tables[0])
    assert all(choice.policy == neural.Policy.load(tmp_path / "p.json") for choice in of_tables)


@pytest.mark.parametrize("kind", ["logits", "raw"])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_an_evaluator_in_parts_rejects_as_certify_does(table, kind, dtype):
    scores = (3 * np.log(table[["p_0", "p_1"]].to_numpy())).astype(dtype)
    parts = [neural.Evaluator(**{kind: True}) for _ in range(2)]
    for part, rows in zip(parts, (slice(700), slice(700, None)), strict=True):
        part.update(table.label[rows], scores[rows])
    parts[0].merge(pickle.loads(pickle.dumps(parts[1])))
    choice = parts[0].compute().threshold(npv=0.95)
    expected = neural.certify(table.label, scores, npv=0.95, **{kind: True})
    assert choice.to_dict() == expected.to_dict() and choice.policy == expected.policy


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: rows.assign(customer_id=rows.index // 4),
        lambda rows: rows.assign(unusual=(rows.index % 9 == 0) * 1),
        lambda rows: rows.assign(prediction=(rows.p_1 > 0.3) * 1),
        lambda rows: pd.concat([rows] * 3),
    ],
    ids=["owners", "unusual", "saved prediction", "copies"],
)
def test_an_evaluation_knows_what_its_table_told(table, change):
    choice = neural.evaluate(change(table)).threshold(precision=0.9)
    expected = neural.certify(change(table), precision=0.9)
    assert choice.to_dict() == expected.to_dict() and choice.policy == expected.policy
    assert choice.policy != neural.certify(table, precision=0.9).policy


def test_a_partly_labelled_log_is_refused_on_every_route(table):
    log = neural.certify(table, precision=0.9).policy.apply(table).to_frame()
    log["label"] = table.label.where((log.decision == "review") | (log.index % 10 == 0))
    with pytest.raises(neural.Error, match="no plain sample"):
        neural.certify(log, precision=0.9, skip_invalid=True)
    with pytest.raises(neural.Error, match="no plain sample"):
        neural.evaluate(log, skip_invalid=True).threshold(precision=0.9)


def test_rows_under_a_recall_are_rejected_on_every_route(table, tmp_path):
    X = table[["p_1"]].to_numpy()
    model = neural.MLPClassifier(hidden=(4,), epochs=5).fit(X[:500], table.label[:500])
    labels, scores = table.label[500:], model.predict_proba(X[500:])
    for choice in (
        neural.certify(labels, scores, recall=0.9, positive=1),
        neural.evaluate(labels, scores, positive=1).threshold(recall=0.9),
    ):
        model.set_threshold(choice).save(tmp_path / "model.safetensors")
        for policy in (choice.policy, neural.Policy.load(tmp_path / "model.safetensors")):
            decisions = policy.apply(scores).decision
            assert (decisions == "reject").sum() == choice.rejected > 0
            assert (decisions == "review").sum() == 0


def test_few_distinct_rows_are_decided_alike_by_every_runtime(command, tmp_path):
    """Hundreds of rows tie with the threshold, and onnxruntime's last bits are not ours."""
    random = np.random.default_rng(0)
    rows = pd.DataFrame(random.integers(3, size=(4000, 2)), columns=["a", "b"])
    rows["label"] = (random.random(4000) < (rows.a * 3 + rows.b + 1) / 10) * 1
    rows.to_csv(tmp_path / "rows.csv", index=False)
    model = tmp_path / "run/model.safetensors"
    command("train", "rows.csv", "--model", "mlp", "--hidden", 8, "--epochs", 5)
    command("threshold", "run/holdout.csv", "--recall", 0.8, "--positive", 1, "--save-to", model)
    command("export", model, "--onnx", "model.onnx")
    predicted = pd.read_csv(io.StringIO(command("predict", model, "rows.csv").stdout))
    accepted = predicted.decision == "accept"
    assert 0.8 <= accepted[rows.label == 1].mean() < 1

    runtime = onnxruntime.InferenceSession(tmp_path / "model.onnx")
    inputs = {"numbers": rows[["a", "b"]].to_numpy(np.float32)}
    probabilities, accepted_there = runtime.run(["probabilities", "accepted"], inputs)
    assert list(accepted_there) == list(accepted)
    policy = neural.Policy.load(model)
    for row in rows.drop_duplicates(["a", "b"]).index:
        alone = policy.apply(probabilities[[row]], unusual=[False])
        assert alone.decision[0] == predicted.decision[row]


def test_deferring_takes_a_path_a_table_or_answers(command, table, tmp_path):
    scores, dear = table[["p_0", "p_1"]], table.label.rename("prediction").to_frame()
    scores.to_csv(tmp_path / "cheap.csv", index=False)
    dear.to_csv(tmp_path / "dear.csv", index=False)
    expected = command.json("threshold", "cheap.csv", "--defer-to", "dear.csv", "--accuracy", 0.95)
    for choice in (
        neural.certify(tmp_path / "cheap.csv", defer_to=tmp_path / "dear.csv", accuracy=0.95),
        neural.certify(scores, defer_to=dear, accuracy=0.95),
        neural.certify(None, scores.to_numpy(), defer_to=table.label.to_list(), accuracy=0.95),
    ):
        assert choice.to_dict() == expected


def test_a_choice_is_true_if_met_and_shows_itself(table, tmp_path):
    evaluation = neural.evaluate(table)
    choice = evaluation.threshold(precision=0.9)
    assert choice and not evaluation.threshold(precision=0.9999)
    choice.report(tmp_path / "page.html", title="Loans")
    assert '"title":"Loans"' in (tmp_path / "page.html").read_text()
    assert choice._repr_html_().startswith("<iframe")
    assert neural.compare(table, table)._repr_html_().startswith("<iframe")
    assert evaluation.plot()._repr_svg_().startswith("<svg")
    with pytest.raises(ValueError, match="pickled"):
        pickle.loads(pickle.dumps(choice)).report(tmp_path / "other.html")
