"""Certifying, applying and auditing from Python, and around scikit-learn's models."""

import json
import pickle

import neural
import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC


@pytest.fixture
def table(predictions, tmp_path):
    labels, scores = predictions
    rows = pd.DataFrame(scores.astype(float), columns=["p_a", "p_b", "p_c"])
    rows = rows.assign(label=np.array(list("abc"))[labels], site=np.tile(["north", "south"], 1500))
    rows = rows.assign(customer=np.arange(3000) // 2, id=[f"t{i}" for i in range(3000)])
    rows.to_csv(tmp_path / "in.csv", index=False)
    return rows


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({"per_class": True, "each": True}, "--per-class --each"),
        ({"by": "site"}, "--by site"),
        (
            {"group": "customer", "group_cap": 2, "seed": 3},
            "--group customer --group-cap 2 --seed 3",
        ),
        ({"calibrate": True}, "--calibrate"),
        ({"npv": 0.97, "positive": "b"}, "--npv 0.97 --positive b"),
    ],
)
def test_python_and_the_command_agree(command, table, tmp_path, options, flags):
    expected = command.json(
        "threshold", "in.csv", "--precision", 0.9, *flags.split(), "--save", "p.json"
    )
    choice = neural.certify(table, precision=0.9, **options)
    assert choice.met and choice.to_dict() == expected
    assert choice.policy == neural.Policy.load(tmp_path / "p.json")

    command(
        "apply",
        "p.json",
        "in.csv",
        "--id",
        "id",
        "--shortlist",
        2,
        "--audit",
        0.3,
        "--out",
        "out.csv",
    )
    written = pd.read_csv(tmp_path / "out.csv", engine="pyarrow")
    applied = pd.DataFrame(choice.policy.apply(table, id="id", shortlist=2, audit=0.3))
    del applied["decided_at"]
    assert applied.to_dict("list") == written[applied.columns].to_dict("list")

    columns = {name: table[value] for name, value in options.items() if name in ("by", "group")}
    columns["group"] = table.customer
    scores = table[["p_a", "p_b", "p_c"]].to_numpy()
    of_arrays = neural.certify(table.label, scores, precision=0.9, **options | columns)
    assert of_arrays.to_dict() == expected
    assert list(of_arrays.policy.apply(scores, by=columns.get("by")).decision) == list(
        written.decision
    )


@pytest.mark.parametrize("logits", [False, True])
def test_a_policy_accepts_the_float32_rows_that_were_counted(predictions, logits):
    labels, scores = predictions
    scores = np.log(scores) if logits else scores
    choice = neural.certify(labels, scores, precision=0.97, logits=logits)
    decided = pickle.loads(pickle.dumps(choice)).policy.apply(scores)
    accepted = decided.decision == "accept"
    assert (decided.prediction == labels)[accepted].sum() == choice.tp
    assert accepted.sum() == choice.tp + choice.fp


def test_one_score_keeps_its_class(predictions):
    labels, scores = predictions
    truth = np.where(labels == 0, "fraud", "sound")
    choice = neural.certify(truth, scores[:, 0], positive="fraud", precision=0.9, recall=0.95)
    decisions = choice.policy.apply(scores[:, 0]).decision
    assert (decisions == "reject").sum() == choice.rejected > 0


def test_accepted_rows_are_split_by_predicted_class(predictions):
    labels, scores = predictions
    for choice in (
        neural.certify(labels, scores, precision=0.97),
        neural.evaluate(labels, scores).threshold(precision=0.97),
    ):
        accepted = scores.max(axis=1) >= choice.threshold
        for one in choice.by_predicted_class:
            own = accepted & (scores.argmax(axis=1) == int(one["class"]))
            assert (one["tp"], one["tp"] + one["fp"]) == (
                (labels[own] == int(one["class"])).sum(),
                own.sum(),
            )
        assert len(choice.by_predicted_class) == 3


def test_misuse_is_named(predictions):
    labels, scores = predictions
    assert neural.certify(labels[:50], scores[:50], precision=0.99).policy is None
    with pytest.raises(neural.Error, match="per_class=True and by="):
        neural.certify(labels, scores, precision=0.9, per_class=True, by=labels % 2)
    policy = neural.certify(labels, scores, precision=0.9, by=np.arange(3000) % 2).policy
    with pytest.raises(neural.Error, match="by="):
        policy.apply(scores)
    with pytest.raises(neural.Error, match="classes"):
        policy.apply(np.full((3, 4), 0.25), by=[0, 0, 1])
    assert list(policy.apply(np.eye(3), by=[0, 1, 7]).decision) == ["accept", "accept", "review"]


def test_an_audit_rings_only_after_a_fall(command, table, tmp_path):
    policy = neural.certify(table, precision=0.95).policy
    scores = table[["p_a", "p_b", "p_c"]].to_numpy()
    checked = table.label.where(np.arange(3000) % 3 == 0)
    assert not policy.audit(checked, scores, in_order=True).alarm

    log = pd.DataFrame(policy.apply(scores)).assign(day=np.arange(3000) // 500)
    log["label"] = checked.mask((log.day >= 4) & checked.notna(), "a")
    audit = policy.audit(log, batch="day")
    assert audit.alarm and audit.alarm_at["batch"] == 5
    policy.save(tmp_path / "p.json")
    log.to_csv(tmp_path / "log.csv", index=False)
    expected = json.loads(
        command("audit", "p.json", "log.csv", "--batch", "day", "--json", status=1).stdout
    )
    assert (audit.first_alarm, audit.evidence) == (expected["first_alarm"], expected["evidence"])
    audit.report(tmp_path / "audit.html")
    assert policy.audit(detect=0.8).detect["checked_rows"] > 0


@pytest.fixture
def rows():
    X, y = make_classification(9000, n_informative=6, n_classes=3, class_sep=2, random_state=0)
    return X, np.array(["x", "y", "z"])[y]


@pytest.mark.parametrize("model", [LogisticRegression, LinearSVC])
@pytest.mark.parametrize("options", [{}, {"per_class": True}])
def test_a_selective_classifier_keeps_its_promise_on_new_rows(rows, model, options):
    X, y = rows
    selective = neural.SelectiveClassifier(
        make_pipeline(StandardScaler(), model()), precision=0.9, **options
    )
    selective = pickle.loads(pickle.dumps(selective.fit(X[:6000], y[:6000])))
    assert selective.choice_.rows_used == 1500
    accepted = selective.decide(X[6000:]) == "accept"
    assert 0.3 < accepted.mean() < 1
    assert (selective.predict(X[6000:]) == y[6000:])[accepted].mean() >= 0.9


def test_a_frozen_model_is_certified_on_all_rows(rows):
    X, y = rows
    frozen = FrozenEstimator(LogisticRegression().fit(X[:3000], y[:3000]))
    selective = neural.SelectiveClassifier(frozen, precision=0.9, calibrate=True).fit(
        X[3000:], y[3000:]
    )
    assert selective.choice_.to_dict()["rows"] == 6000
    assert list(selective.predict(X)) == list(
        selective.policy_.apply(frozen.predict_proba(X)).prediction
    )
    with pytest.warns(UserWarning, match="review"):
        selective = neural.SelectiveClassifier(frozen).fit(X[:100], y[:100])
    assert set(selective.decide(X)) == {"review"}


def test_groups_stay_on_one_side(rows):
    X, y = rows
    selective = neural.SelectiveClassifier(LogisticRegression(), precision=0.9)
    choice = selective.fit(X, y, groups=np.arange(9000) // 3).choice_
    assert (choice.groups, choice.to_dict()["rows"]) == (750, 2250)


def test_the_scorer_selects_models(rows):
    X, y = rows
    scoring = pickle.loads(pickle.dumps(neural.scorer(coverage_at_precision=0.9)))
    model = LogisticRegression().fit(X[:3000], y[:3000])
    expected = neural.certify(y[3000:], model.predict_proba(X[3000:]), precision=0.9).coverage
    assert scoring(model, X[3000:], y[3000:]) == expected > 0
    assert scoring(model, X[:10], y[:10]) == 0
    search = GridSearchCV(LogisticRegression(), {"C": [1e-7, 1]}, scoring=scoring, cv=2).fit(X, y)
    assert search.best_params_ == {"C": 1}
    assert cross_val_score(neural.SelectiveClassifier(model, 0.8), X, y, cv=2).min() > 0.7


def test_our_own_model_takes_a_policy(rows, tmp_path):
    X, y = rows
    model = neural.MLPClassifier(16, epochs=3).fit(X[:4000], y[:4000])
    choice = neural.certify(y[4000:], model.predict_proba(X[4000:]), precision=0.95, per_class=True)
    model.set_threshold(choice).save(tmp_path / "model.safetensors")
    assert model.accepts(X[4000:]).sum() == choice.tp + choice.fp
    assert neural.Policy.load(tmp_path / "model.safetensors") == choice.policy
