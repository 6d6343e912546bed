"""What `threshold` says of slices, a triage, groups and calibration."""

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def fraud(tmp_path):
    """The rows of the triage's test vectors."""
    i = np.arange(1, 2001)
    label = (i > 1000) != ((i > 800) & (i <= 1200) & (i % 4 == 0))
    frame = pd.DataFrame({"label": label.astype(int), "score": i / 2000})
    frame.to_csv(tmp_path / "fraud.csv", index=False)
    return frame


def words(done):
    return " ".join(done.stdout.split())


def test_a_triage_says_where_the_rows_go(neural, fraud):
    flags = ["threshold", "fraud.csv", "--precision", 0.99, "--npv", 0.99]
    choice = neural.json(*flags)
    assert (choice["threshold"], choice["reject_threshold"]) == (0.5985, 0.4035)
    assert (choice["tp"] + choice["fp"], choice["rejected"]) == (804, 807)
    text = words(neural(*flags))
    assert '4,020 are accepted as "1", 4,035 are rejected unseen as not "1" and 1,945 go to' in text
    assert "This decides 80.55% of the rows. One threshold, for the precision alone" in text


def test_half_a_triage_is_shown_but_not_saved(neural, fraud, tmp_path):
    flags = ["threshold", "fraud.csv", "--precision", 0.999, "--recall", 0.95, "--save", "p.json"]
    choice = neural.json(*flags, status=1)
    assert (choice["met"], choice["threshold"], choice["reject_threshold"]) == (False, None, 0.474)
    assert "Only one side" in choice["reason"]
    assert not (tmp_path / "p.json").exists()


def test_rows_cleared_by_a_recall_do_not_go_to_a_person(neural, fraud):
    text = words(neural("threshold", "fraud.csv", "--recall", 0.9))
    assert "rejected unseen" in text
    assert "person" not in text


def test_coverage_takes_the_highest_threshold_that_is_enough(neural, fraud):
    choice = neural.json("threshold", "fraud.csv", "--coverage", 0.3)
    assert (choice["threshold"], choice["coverage"], choice["guaranteed"]) == (0.7005, 0.3, False)


def test_each_slice_has_its_own_cause(neural, fraud, tmp_path):
    parts = [fraud, fraud[:100], fraud.assign(label=1 - fraud.label)[1200:]]
    table = pd.concat(parts, keys=["good", "small", "bad"], names=["shop"]).reset_index(0)
    table.to_csv(tmp_path / "shops.csv", index=False)
    choice = neural.json("threshold", "shops.csv", "--precision", 0.99, "--by", "shop")
    assert [(one["slice"], one["rows"], one["cause"]) for one in choice["slices"]] == [
        ("bad", 800, "never_reached"),
        ("good", 2000, None),
        ("small", 100, "too_few_rows"),
    ]
    assert (choice["met"], choice["threshold"]) == (True, None)
    assert choice["tp"] == choice["slices"][1]["tp"]


@pytest.mark.parametrize(
    ("name", "is_owner"),
    [(name, True) for name in ("customer_id", "PatientNo", "doc", "card_no", "Kundennummer")]
    + [("id_cliente", True), ("customer_age", False), ("card", False), ("kundenalter", False)],
)
def test_a_repeated_owner_is_a_group_unasked(neural, fraud, tmp_path, name, is_owner):
    flags = ["threshold", "rows.csv", "--scores", "score", "--precision", 0.99]
    fraud.assign(**{name: fraud.index // 2}).to_csv(tmp_path / "rows.csv", index=False)
    named, plain = neural.json(*flags, "--group", name), neural.json(*flags, "--independent")
    assert named["grouped_by"] == [{"kind": "column", "column": name, "groups": 1000}]
    assert named["coverage"] < named["single_coverage"] == plain["coverage"]
    assert neural.json(*flags) == (named if is_owner else plain)
    fraud.assign(**{name: fraud.index}).to_csv(tmp_path / "rows.csv", index=False)
    assert neural.json(*flags) == plain


def test_copies_count_once_in_any_order(neural, fraud, tmp_path):
    copies = pd.concat([fraud.assign(user=fraud.index)] * 5).sample(frac=1, random_state=0)
    copies.to_csv(tmp_path / "copies.csv", index=False)
    flags = ["threshold", "copies.csv", "--precision", 0.99, "--group", "user"]
    choice = neural.json(*flags)
    assert (choice["rows"], choice["groups"], choice["rows_used"]) == (10_000, 2000, 2000)
    once = neural.json("threshold", "fraud.csv", "--precision", 0.99)
    assert choice["threshold"] == once["threshold"]
    assert "it counts every group alike" in words(neural(*flags))
    assert "a group as its rows, up to 5" in words(neural(*flags, "--group-cap", 5))


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ("--npv 0.9 --recall 0.9", "exactly one"),
        ("--precision 0.9 --coverage 0.5", "exactly one"),
        ("--npv 0.9 --view top1", "class view"),
        ("--precision 0.9 --per-class --positive 1", "one class"),
        ("--precision 0.9 --calibrate --raw", "no scale"),
        ("--precision 0.9 --group absent", "absent"),
    ],
)
def test_what_does_not_combine_is_refused(neural, fraud, flags, reason):
    assert reason in neural.error("threshold", "fraud.csv", *flags.split())


def test_calibration_rescues_a_leaning_language_model(neural, shared):
    stem = shared / "data/predictions/sst2_gpt2_4shot"
    flags = ["threshold", f"{stem}_logits.npy", "--labels", f"{stem}_targets.npy", "--logits"]
    choice = neural.json(*flags, "--precision", 0.95, "--calibrate")
    assert choice["single_coverage"] < 0.35
    assert choice["coverage"] >= 0.5


def split_table(shared, name):
    table = pd.read_csv(shared / f"data/tables/{name}.csv.gz").sample(frac=1, random_state=0)
    for column in table.columns[:-1]:
        if not pd.api.types.is_numeric_dtype(table[column]):
            table[column] = table[column].astype("category")
    tenth = len(table) // 10
    return table[: 4 * tenth], table[4 * tenth : 8 * tenth], table[8 * tenth :]


def certify_and_apply(neural, tmp_path, model, parts, *flags):
    """Returns the choice, and the new rows' decisions beside their truth."""
    train, holdout, new = parts
    model.fit(train.drop(columns="label"), train.label)

    def scores(part):
        values = model.predict_proba(part.drop(columns="label"))
        return pd.DataFrame(values, columns=model.classes_, index=part.index)

    scores(holdout).assign(label=holdout.label).to_csv(tmp_path / "holdout.csv", index=False)
    scores(new).to_csv(tmp_path / "new.csv", index_label="id")
    choice = neural.json("threshold", "holdout.csv", *flags, "--save", "policy.json")
    neural("apply", "policy.json", "new.csv", "--id", "id", "--out", "out.csv")
    decided = pd.read_csv(tmp_path / "out.csv", index_col="id")
    decided["right"] = decided.prediction == new.label.reindex(decided.index)
    print(decided.groupby("decision").right.agg(["size", "mean"]))
    return choice, decided


@pytest.mark.slow
def test_letters_get_their_precision_in_each_class(neural, shared, tmp_path):
    from sklearn.ensemble import ExtraTreesClassifier

    model, parts = ExtraTreesClassifier(random_state=0), split_table(shared, "letter")
    choice, decided = certify_and_apply(
        neural, tmp_path, model, parts, "--precision", 0.95, "--per-class"
    )
    # With 300 rows a letter, one or two may be short of evidence. Those go to a person.
    certified = {one["slice"] for one in choice["slices"] if one["met"]}
    accepted = decided[decided.decision == "accept"]
    assert len(certified) >= 24
    assert set(accepted.prediction) == certified
    assert len(accepted) > 0.8 * len(decided)
    assert accepted.groupby("prediction").right.mean().min() >= 0.95


@pytest.mark.slow
def test_incomes_get_a_triage(neural, shared, tmp_path):
    lightgbm = pytest.importorskip("lightgbm")
    model, parts = lightgbm.LGBMClassifier(verbose=-1, n_jobs=1), split_table(shared, "adult")
    flags = ["--positive", ">50K", "--precision", 0.95, "--npv", 0.95]
    _, decided = certify_and_apply(neural, tmp_path, model, parts, *flags)
    for decision, answer in ("accept", ">50K"), ("reject", "<=50K"):
        side = decided[decided.decision == decision]
        assert set(side.prediction) == {answer} and side.right.mean() >= 0.95
    assert (decided.decision != "review").mean() > 0.6
