"""`neural audit`, on logs as models, `apply` and people write them."""

import math

import numpy as np
import pandas as pd
import pytest

CLASSES = np.array(["cat", "dog", "eel"])


def animals(rows, seed, sure=0.7, wrong=(0.002, 0.002, 0.002)):
    """The share `sure` has a confidence of 0.9 or more, and is `wrong` so often in each class."""
    random = np.random.default_rng(seed)
    answers = random.integers(3, size=rows)
    is_sure = random.random(rows) < sure
    confidence = np.where(is_sure, random.uniform(0.9, 1, rows), random.uniform(0.4, 0.6, rows))
    is_wrong = random.random(rows) < np.where(is_sure, np.array(wrong)[answers], 0.5)
    scores = np.where(np.eye(3)[answers], confidence[:, None], (1 - confidence[:, None]) / 2)
    return pd.DataFrame(scores, columns="p_" + CLASSES.astype(object)).assign(
        id=[f"{seed}-{row}" for row in range(rows)],
        label=CLASSES[(answers + is_wrong) % 3],
        site=random.choice(["north", "south"], rows),
    )


def payments(rows, seed, missed=0.002):
    """A score for fraud. Of the rows with a low one, the share `missed` is fraud."""
    random = np.random.default_rng(seed)
    score = random.random(rows).astype(np.float32)
    chance = np.select([score < 0.5, score > 0.8], [missed, 0.998], 0.5)
    labels = np.where(random.random(rows) < chance, "fraud", "fine")
    return pd.DataFrame({"id": np.arange(rows) + seed * rows, "label": labels, "p_fraud": score})


def naive_evidence(batches, error_rate):
    """The sum over every bet and every batch at which money was put on it."""
    ends = np.cumsum([0, *(rows for rows, _ in batches)])
    reserve = 1 / np.sqrt(1 + error_rate * ends)
    total = reserve[-1]
    for odds in 1 + 2.0 ** np.arange(7) / 8:
        gains = [odds**wrong / (1 + error_rate * (odds - 1)) ** rows for rows, wrong in batches]
        total += sum(-np.diff(reserve)[i] * math.prod(gains[i:]) for i in range(len(gains))) / 7
    return total


@pytest.fixture
def certify(neural, write):
    def run(*flags, rows=None, name="policy.json"):
        write("held.csv", animals(9000, 0) if rows is None else rows)
        return neural.json(
            "threshold", "held.csv", *(flags or ["--precision", 0.99]), "--save", name
        )

    return run


@pytest.fixture
def audit(neural):
    return lambda *args, status=0: neural.json("audit", "policy.json", *args, status=status)


@pytest.mark.parametrize(
    ("flags", "first_alarm", "evidence"),
    [(["--in-order"], 160, 1.88808302e34), (["--batch", "day"], 200, 2.85143657e34)],
)
def test_the_vectors_from_a_file(certify, write, audit, flags, first_alarm, evidence):
    certify()
    i = np.arange(1, 2001)
    log = pd.DataFrame({"p_cat": 1.0, "p_dog": 0.0, "p_eel": 0.0, "day": (i - 1) // 100})
    write("log.csv", log.assign(label=np.where(i % 20 == 0, "dog", "cat")))
    result = audit("log.csv", *flags, status=1)
    assert (result["first_alarm"], result["checked"], result["wrong"]) == (first_alarm, 2000, 100)
    assert result["evidence"] == pytest.approx(evidence, rel=1e-7)
    assert result["wrong_rows"][0]["place"] == "log.csv, line 2001"


def test_a_folder_of_applied_days_with_labels_by_id(neural, certify, write, audit, read):
    threshold = certify()["threshold"]
    batches, labels = [], []
    (neural.folder / "log").mkdir()
    for day in range(1, 13):
        rows = animals(2000, day, wrong=[0.002 if day < 10 else 0.08] * 3)
        write("today.csv", rows.drop(columns="label"))
        out = f"log/day{day}.csv"
        neural("apply", "policy.json", "today.csv", "--id", "id", "--audit", 0.2, "--out", out)
        log = read(out)
        is_wrong, marked = log.prediction != rows.label, log.audit == 1
        assert (log.confidence[marked] >= threshold).all()
        batches.append((marked.sum(), (is_wrong & marked).sum()))
        labels.append(rows[marked | is_wrong])  # With complaints, which must not count.
    write("labels.csv", pd.concat(labels)[["id", "label"]].sample(frac=1, random_state=1))

    result = audit("log", "--labels", "labels.csv", "--id", "id", status=1)
    checked, wrong = np.sum(batches, axis=0)
    assert (result["rows"], result["checked"], result["wrong"]) == (24_000, checked, wrong)
    assert result["evidence"] == pytest.approx(naive_evidence(batches, 0.01), rel=1e-9)
    assert result["onset"]["name"] == result["alarm_at"]["name"] == "day10.csv"
    assert result["first_alarm"] == sum(rows for rows, _ in batches[:10])
    assert result["unused_labels"] == len(read("labels.csv")) - checked
    assert {row["id"] for row in result["wrong_rows"]} < set(read("labels.csv").id)
    assert result["coverage_warning"] is None


def test_it_names_the_class_that_fell(neural, certify, write, audit):
    certify("--precision", 0.98, "--per-class")
    days = [
        animals(900, day, wrong=(0.002, 0.2 if day > 3 else 0.002, 0.002)) for day in range(1, 7)
    ]
    write("log.csv", pd.concat(days, keys=list("abcdef"), names=["day"]).reset_index(0))
    result = audit("log.csv", "--batch", "day", status=1)
    assert {one["slice"]: one["alarm"] for one in result["slices"]} == {
        "cat": False,
        "dog": True,
        "eel": False,
    }
    assert (result["alarm_evidence"], result["onset"]["name"]) == (pytest.approx(60), "d")
    screen = neural("audit", "policy.json", "log.csv", "--batch", "day", status=1).stdout
    assert screen.startswith('Alarm: fewer than the promised 98% of the accepted rows of "dog"')


def test_slices_of_a_column_and_one_never_seen(neural, certify, write, audit):
    certify("--precision", 0.98, "--by", "site")
    parts = {"north": 0.002, "south": 0.2, "west": 0.2}
    rows = [animals(500, 1, wrong=[wrong] * 3).assign(site=site) for site, wrong in parts.items()]
    write("new.csv", pd.concat(rows))
    neural("apply", "policy.json", "new.csv", "--keep", "label", "--audit", 1, "--out", "log.csv")
    for log in ("new.csv", "log.csv"):
        result = audit(log, status=1)
        assert [(one["slice"], one["alarm"]) for one in result["slices"]] == [
            ("north", False),
            ("south", True),
        ]
        assert any("never seen, which go to review: 500" in text for text in result["warnings"])


def test_each_side_of_a_triage(neural, certify, write, audit):
    chosen = certify("--precision", 0.98, "--npv", 0.98, rows=payments(9000, 0))
    rows = payments(3000, 1, missed=0.1)
    write("new.csv", rows)
    neural("apply", "policy.json", "new.csv", "--keep", "label", "--out", "log.csv")
    missed = ((rows.p_fraud <= chosen["reject_threshold"]) & (rows.label == "fraud")).sum()
    for log in ("new.csv", "log.csv"):
        accepted, rejected = audit(log, status=1)["slices"]
        assert (accepted["side"], accepted["alarm"]) == ("accept", False)
        assert (rejected["side"], rejected["alarm"], rejected["wrong"]) == ("reject", True, missed)

    certify("--precision", 0.98, "--recall", 0.98, rows=payments(9000, 0))
    assert "cannot test a recall" in audit("new.csv")["warnings"][0]


def test_calibrated_logits_and_their_applied_log_agree(neural, certify, write, audit):
    def logits(rows):
        return rows.assign(**{name: 3 * np.log(rows[name]) for name in ("p_cat", "p_dog", "p_eel")})

    certify("--precision", 0.98, "--logits", "--calibrate", rows=logits(animals(9000, 0)))
    write("new.csv", logits(animals(2000, 1)))
    neural("apply", "policy.json", "new.csv", "--keep", "label", "--out", "log.csv")
    direct, applied = audit("new.csv", "--in-order"), audit("log.csv", "--in-order")
    assert direct["checked"] > 1000
    assert all(direct[key] == applied[key] for key in ("accepted", "checked", "wrong", "evidence"))


@pytest.mark.parametrize(("sure", "warning"), [(0.7, None), (0.55, "fell"), (0.85, "rose")])
def test_coverage_warns_without_labels(neural, certify, write, audit, sure, warning):
    certify()
    write("log.csv", animals(5000, 1, sure).drop(columns="label"))
    result = audit("log.csv")
    assert (result["coverage_warning"], result["checked"], result["evidence"]) == (warning, 0, 1)
    screen = neural("audit", "policy.json", "log.csv").stdout
    assert "Silence confirms nothing" in screen
    assert ("check some labels" in screen) == (warning is not None)


def test_blank_labels_are_unchecked_and_reviewed_rows_do_not_count(certify, write, audit):
    threshold = certify()["limit"]
    rows = animals(3000, 1)
    rows.loc[rows.index % 3 > 0, "label"] = None
    accepted = rows.filter(like="p_").max(axis=1) >= threshold
    result = audit(write("log.csv", rows))
    assert result["accepted"] == accepted.sum()
    assert result["checked"] == (accepted & rows.label.notna()).sum()
    assert result["unused_labels"] == (~accepted & rows.label.notna()).sum()
    assert "Complaints" in result["warnings"][0]


def test_one_row_of_a_group_counts(certify, write, audit):
    certify("--precision", 0.98, "--group", "id")
    once = audit(write("once.csv", animals(500, 1)))
    tenfold = audit(write("tenfold.csv", pd.concat([animals(500, 1)] * 10)))
    assert (tenfold["checked"], tenfold["evidence"]) == (once["checked"], once["evidence"])
    ungrouped = audit(write("bare.csv", animals(500, 1).drop(columns="id")))
    assert any('no column "id"' in text for text in ungrouped["warnings"])


def test_the_plan_before_any_row(certify, audit):
    coverage = certify()["coverage"]
    plan = audit("--detect", 0.97, "--within", 50_000)["detect"]
    assert 300 < plan["checked_rows"] < 420  # bench/alarm.py finds 370.
    assert plan["share"] == pytest.approx(plan["checked_rows"] / (50_000 * coverage))
    assert f"--audit {math.ceil(plan['share'] * 1000) / 1000}" in plan["explanation"]


@pytest.mark.parametrize("content", ["", "id,prediction,confidence,decision,audit\n", None])
def test_an_empty_log_is_no_error(neural, certify, audit, content):
    certify()
    (neural.folder / "labels.csv").write_text("id,label\n")
    if content is None:
        (neural.folder / "log").mkdir()
    else:
        (neural.folder / "log").write_text(content)
    for labels in ([], ["--labels", "labels.csv", "--id", "id"]):
        result = audit("log", *labels)
        assert (result["alarm"], result["evidence"], result["rows"]) == (False, 1, 0)


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        (["--recall", 0.9], "promises a recall"),
        (["--best-f1"], "best F1"),
        (["--cost", "2,1"], "least cost"),
        (["--coverage", 0.5], "a coverage"),
    ],
)
def test_a_policy_with_nothing_to_test(neural, certify, target, cause):
    certify(*target)
    assert cause in neural.error("audit", "policy.json", "held.csv")


def test_a_log_of_another_policy(neural, certify):
    certify()
    certify("--precision", 0.9, name="loose.json")
    for maker, auditor in (("policy.json", "loose.json"), ("loose.json", "policy.json")):
        neural("apply", maker, "held.csv", "--out", "log.csv")
        message = neural.error("audit", auditor, "log.csv")
        assert "log.csv, line" in message
        assert "made under another policy" in message


def test_bad_logs_name_the_cause(neural, certify, write):
    certify()
    rows = animals(50, 1, sure=1)
    write("new.csv", rows.drop(columns="label"))
    neural("apply", "policy.json", "new.csv", "--id", "id", "--audit", 1, "--out", "log.csv")

    def refused(labels, *flags):
        write("labels.csv", pd.DataFrame(labels, columns=["id", "label"]))
        by_id = ["--labels", "labels.csv", "--id", "id"]
        return neural.error("audit", "policy.json", "log.csv", *by_id, *flags)

    assert "nobody-7" in refused([("1-3", "cat"), ("nobody-7", "dog")])
    assert "catt" in refused([("1-3", "catt")])
    assert "twice" in refused([("1-3", "cat")], "log.csv")
    assert '"week"' in refused([("1-3", "cat")], "--batch", "week")
    assert "weights" in refused([("1-3", "cat")], "--weight", "confidence")
    assert "no fall" in refused([("1-3", "cat")], "--detect", 0.995)
    assert "log.csv" in refused([("1-3", "cat")], "--report", "log.csv")
    assert '"maybe"' in neural.error(
        "audit", "policy.json", write("x.csv", rows.assign(audit="maybe"))
    )
