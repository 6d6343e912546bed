"""A policy's SQL decides as `apply` does, in each engine."""

import json
from pathlib import Path

import neural as package
import numpy as np
import pandas as pd
import pytest

FIXTURE = Path(__file__).resolve().parents[1] / "fixtures/policy-v1.json"
NAMES = ["cat", "it's", 'a "dog"', "back\\", "'); DROP TABLE predictions; --", "`é`", "50%", "a\nb"]
FORMS = ["classes", "list", "one score", "turned", "confidence", "correctness", "saved", "tags"]


def random_rule(random, name, rejects):
    """Its limits lie between the scores of the rows, and some on them."""
    low, high = np.sort(random.integers(1, 20, 2)) / 20 + [0, random.choice([0.013, 0.05])]
    rule = dict.fromkeys(["rows", "accepted", "wrongly_accepted", "rejected", "unusual"], 0)
    rule |= {"name": name, "wrongly_rejected": 0, "reject_up_to": None, "reject_below": None}
    rule["accept_from"] = high if random.random() < 0.9 else None
    if rejects:
        rule[random.choice(["reject_up_to", "reject_below"])] = low + 0.001
    return rule


def random_case(random, form, count=120):
    """A policy's document and rows for it, with ties, gaps and extremes."""
    one = form in ("one score", "turned", "confidence", "correctness")
    classes = random.permutation(NAMES)[: 2 if one else random.integers(2, 6)].tolist()
    if random.random() < 0.25:
        classes = [str(number) for number in range(len(classes))]
    kinds = ["probability", "logit"] + ["raw"] * (form in ("classes", "confidence", "tags"))
    kind = str(random.choice(kinds))
    weights = random.integers(0, 5, (count, len(classes))) ** 3 + np.eye(len(classes))[0]
    values = weights / weights.sum(axis=1, keepdims=True)
    if kind == "logit":
        values = random.choice([-900, -2.5, -1, 0, 0.25, 1, 3, 900], values.shape)
    columns = ["confidence" if form in ("confidence", "correctness") else "sure"]
    if not one and form != "list":
        columns = [f"p {name}" for name in classes]
    rows = pd.DataFrame({"row": range(count)})
    if form == "list":
        rows["sure"] = values.tolist()
    else:
        rows[columns] = values[:, : len(columns)].astype(object)
        rows.loc[0, columns[0]], rows.loc[1, columns[-1]] = None, np.nan
        rows[columns] = rows[columns].astype(object)
    names_answers = form in ("turned", "confidence", "saved")
    if names_answers:
        rows["answer"] = pd.Series(
            [*random.choice(classes, count - 1).tolist(), None], dtype=object
        )

    policy = package.Policy.load(FIXTURE).to_dict()
    del policy["checksum"]
    has_classes = form not in ("confidence", "correctness")
    layout = form if not has_classes else "one_score" if one else "score_per_class"
    policy["scores"] |= {
        "layout": layout,
        "kind": kind,
        "classes": classes if has_classes else [],
        "scored_class": classes[random.integers(2)] if layout == "one_score" else None,
        "columns": columns,
        "prediction_column": "answer" if names_answers else None,
        "saved_prediction": form == "saved",
        "from_confidence": form == "turned",
    }
    is_free = has_classes and form not in ("saved", "tags")
    policy["positive"] = classes[-1] if is_free and random.random() < 0.5 else None
    fit = {"temperature": 1.7, "bias": random.normal(size=len(classes)).tolist()}
    policy["calibration"] = fit if is_free and kind != "raw" and random.random() < 0.5 else None
    splits = ["none", "column"] + ["class"] * (form != "correctness" and not policy["positive"])
    policy["split"] = "tag" if form == "tags" else str(random.choice(splits))
    policy["by"] = "the shop" if policy["split"] == "column" else None
    shops = [["north", "it's", None, "moon"], [1.0, 2.5, None, 7.0], [True, False, None, None]]
    slices = [["north", "it's"], ["1", "2.5"], ["True", "False"]]
    which = random.integers(3)
    rows["the shop"] = pd.Series(shops[which] * (count // 4), dtype=object)
    names = {"none": [""], "column": [*slices[which], "(missing)"]}.get(policy["split"], classes)
    rejects = bool(policy["positive"]) or form == "tags"
    policy["rules"] = [random_rule(random, name, rejects) for name in names]
    policy["promise"]["group"] = None
    policy["defers"] = not rejects and random.random() < 0.3
    policy["gated"] = random.random() < 0.3
    rows["unusual"] = (random.random(count) < 0.2).astype(int)
    return policy, rows


def loaded(document, tmp_path):
    (tmp_path / "p.json").write_text(json.dumps(document))
    return package.Policy.load(tmp_path / "p.json")


@pytest.mark.filterwarnings("ignore:The policy was certified without the gate")
@pytest.mark.parametrize("form", FORMS)
def test_random_policies_decide_as_apply_does(engine, form, tmp_path):
    decisions = set()
    for seed in range(4 if engine.name == "spark" else 10):
        document, rows = random_case(np.random.default_rng([FORMS.index(form), seed]), form)
        policy = loaded(document, tmp_path)
        expected = policy.apply(rows, skip_invalid=True).to_frame()
        found = engine(rows, policy.to_sql(engine.name)).sort_values("row", ignore_index=True)
        assert set(found) == {*rows, *expected}
        # Only DuckDB can leave out the table's own column of logits, if that is named "confidence".
        assert found.columns.is_unique or (engine.name != "duckdb" and "confidence" in rows)
        found = found.loc[:, ~found.columns.duplicated(keep="last")]
        for name in expected.columns.drop("unusual"):
            if name == "confidence":
                ours, theirs = expected[name], found[name].astype(float)
                np.testing.assert_allclose(theirs[ours.notna()], ours.dropna(), 1e-12, 1e-300)
                assert name in rows or theirs[ours.isna()].isna().all()
                continue
            ours = ["" if pd.isna(cell) else str(cell) for cell in expected[name]]
            assert list(found[name].fillna("")) == ours, (seed, name)
            decisions.update(ours)
    assert {"accept", "review"} < decisions or "defer" in decisions


def test_what_apply_refuses_goes_to_review(engine):
    rows = pd.DataFrame({"dog": [0.0, 7.0, -1.0, np.inf], "cat": 1.0, "shop": "north"})
    if engine.name != "postgres":
        rows["dog"] = ["0", "", "NaN", "heavy"]
    query = package.Policy.load(FIXTURE).to_sql(engine.name, keep=["shop"])
    assert list(engine(rows, query).decision) == ["reject", "review", "review", "review"]


def test_an_answer_that_the_language_model_may_not_give_goes_to_review(engine):
    def reply(answer):
        token = {"token": answer, "logprob": -0.1}
        return {"choices": [{"message": {"content": answer}, "logprobs": {"content": [token]}}]}

    labels = ["billing", "sales"] * 100
    policy = package.certify(labels, list(map(reply, labels)), precision=0.9).policy
    rows = pd.DataFrame({"said": ["sales", "other", "I cannot help", "billing"], "sure": 0.99})
    decided = engine(rows, policy.to_sql(engine.name, scores="sure", prediction="said"))
    assert set(decided.said[decided.decision == "accept"]) == {"sales", "billing"}
    assert (decided.decision == "review").sum() == 2


def test_hundreds_of_classes(engine):
    random = np.random.default_rng(0)
    labels = random.integers(250, size=400)
    logits = random.normal(size=(400, 250)) + random.uniform(0, 9, (400, 1)) * np.eye(250)[labels]
    policy = package.certify(labels, logits, precision=0.9, logits=True).policy
    rows = pd.DataFrame(logits[:20]).add_prefix("p_")
    found = engine(rows, policy.to_sql(engine.name))
    assert list(found.decision) == list(policy.apply(logits[:20]).decision)
    assert found.decision.nunique() == 2


@pytest.mark.parametrize("group", [[], ["--group", "customer"]])
def test_the_audit_takes_what_it_writes(neural, engine, tmp_path, group):
    random = np.random.default_rng(1)
    score = random.random(6000)
    rows = pd.DataFrame({"id": range(6000), "customer": np.arange(6000) // 3, "p_spam": score})
    rows["label"] = np.where(score + random.normal(0, 0.1, 6000) > 0.5, "spam", "ham")
    rows.to_csv(tmp_path / "held.csv", index=False)
    goals = [
        "--positive",
        "spam",
        "--precision",
        0.97,
        "--npv",
        0.97,
        *(group or ["--independent"]),
    ]
    neural("threshold", "held.csv", *goals, "--save", "p.json")
    query = neural(
        "export", "p.json", "--sql", engine.name, "--audit", "accept=1,reject=0.2"
    ).stdout
    log = engine(rows.assign(label="ham"), query)
    assert abs(pd.Timestamp(log.decided_at[0]) - pd.Timestamp.now("UTC")) < pd.Timedelta("5min")
    shares = log.groupby("decision").audit.mean() * (3 if group else 1)
    assert list(shares) == pytest.approx([1, 0.2, 0], abs=0.15)
    assert not group or log.groupby("customer").audit.sum().max() == 1
    log.to_csv(tmp_path / "log.csv", index=False)
    audit = neural.json("audit", "p.json", "log.csv", "--id", "id", status=1)
    assert (audit["checked"], audit["wrong"]) == (
        log.audit.sum(),
        log.audit[log.decision == "accept"].sum(),
    )


def test_other_names_and_misuse(neural, in_duckdb):
    flags = ["--table", "main.predictions", "--scores", "a,b", "--by", "store"]
    query = neural.json("export", FIXTURE, "--sql", "duckdb", *flags)["sql"]
    rows = pd.DataFrame({"a": [0.5], "b": [0.5], "store": ["north"]})
    assert list(in_duckdb(rows, query).decision) == ["accept"]
    assert "duckdb" in neural.error("export", FIXTURE, "--sql", "oracle")
    assert "--sql" in neural.error("export", FIXTURE)
    assert "2 scores" in neural.error("export", FIXTURE, "--sql", "spark", "--scores", "a,b,c")
    assert "cannot be written" in neural.error("export", FIXTURE, "--sql=spark", "--table=${x}")
