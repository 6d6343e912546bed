"""Which rows of a log count, and in what order: late labels, repeated ids, days and groups."""

import json
import subprocess

import numpy as np
import pandas as pd
import pytest

BY_ID = ["--labels", "labels.csv", "--id", "id"]


@pytest.fixture
def policy(neural, tmp_path):
    """Writes policy.json, which promises 99% from a confidence of 0.9, and changes its keys."""

    def write(promise=(), **keys):
        rows = pd.DataFrame({"label": ["spam"] * 600 + ["ham"] * 400})
        rows.assign(p_spam=[0.9] * 600 + [0.6] * 400).to_csv(tmp_path / "held.csv", index=False)
        neural("threshold", "held.csv", "--view", "top1", "--precision", 0.99, "--save", "p.json")
        stored = json.loads((tmp_path / "p.json").read_text()) | keys
        stored["promise"].update(promise)
        del stored["checksum"]
        (tmp_path / "policy.json").write_text(json.dumps(stored))

    return write


@pytest.fixture
def audit(neural):
    return lambda *args, status=0: neural.json("audit", "policy.json", *args, status=status)


def marked(ids, **columns):
    fixed = {"prediction": "spam", "confidence": 0.95, "decision": "accept", "audit": 1}
    return pd.DataFrame({"id": ids} | fixed | columns)


def test_awaited_labels_count_as_right_and_may_leave_it_open(neural, policy, write, audit):
    policy()
    i = np.arange(1, 2001)
    write("log.csv", marked(i, day=(i - 1) // 100))
    labels = pd.DataFrame({"id": i, "label": np.where(i % 100 == 0, "ham", "spam")})
    write("labels.csv", labels[(i <= 1000) | (i % 100 == 0) | (i % 10 == 1)])
    flags = ["log.csv", *BY_ID, "--batch", "day"]
    result = audit(*flags, status=3)
    assert (result["verdict"], result["alarm"]) == ("cannot_tell", False)
    assert result["evidence"] == pytest.approx(0.418782892, rel=1e-7)
    assert (result["awaited_labels"], result["precision"]) == (890, 1090 / 1110)
    screen = neural("audit", "policy.json", *flags, status=3).stdout
    assert screen.startswith(
        "Cannot tell: 890 marked rows await their labels, the oldest in batch 11"
    )
    assert "--wait" in screen
    assert audit(*flags, "--wait", 10)["verdict"] == "no_alarm"
    came = (i <= 1000) | (i % 100 == 0) | (i % 10 == 1)
    write("pending.csv", labels.assign(label=labels.label.where(came, "pending")))
    pending = ["--labels", "pending.csv", "--id", "id", "--ignore-label", "pending"]
    assert audit("log.csv", *pending, "--batch", "day", status=3) == result


def test_a_log_of_an_earlier_predict_has_only_the_column_accepted(neural, policy, write, audit):
    policy()
    rows = pd.DataFrame({"prediction": "spam", "confidence": [0.95, 0.6], "accepted": [1, 0]})
    rows = rows.assign(p_spam=rows.confidence, label="ham")
    assert audit(write("log.csv", rows))["wrong"] == 1
    assert "no threshold" in audit(write("log.csv", rows.assign(accepted=1)))["warnings"][-1]
    write("log.csv", rows.assign(accepted=0))
    assert "another policy" in neural.error("audit", "policy.json", "log.csv")


def test_a_log_with_no_marks_says_what_was_watched(neural, policy, write):
    policy()
    write("log.csv", pd.DataFrame({"p_spam": [0.9] * 6 + [0.6] * 4}))
    assert "only coverage was watched" in neural("audit", "policy.json", "log.csv").stdout


@pytest.mark.parametrize("labels", [["--id", "id"], BY_ID])
def test_an_id_counts_once(neural, policy, write, audit, labels):
    policy()
    rows = marked(range(20), label=["ham"] + ["spam"] * 19)
    write("labels.csv", rows[["id", "label"]])
    for name in "abc":
        write(f"log/{name}.csv", rows.drop(columns="label") if labels == BY_ID else rows)
    assert "twice" in neural.error("audit", "policy.json", "log", *labels)
    result = audit("log", *labels, "--skip-invalid")
    assert (result["rows"], result["checked"], result["wrong"]) == (20, 20, 1)


def test_batches_go_by_time_then_by_name_and_a_file_by_its_days(policy, write, audit):
    policy()

    def day(name, *times, wrong=0):
        parts = [marked(range(50), decided_at=time, label="spam") for time in times]
        parts[0].loc[: wrong - 1, "label"] = "ham"
        return write(name, pd.concat(parts).sample(frac=1, random_state=0).dropna(axis=1))

    def alarm(*files):
        at = audit(*files, status=1)["alarm_at"]
        return at["batch"], at["name"]

    assert alarm(day("day10.csv", None, wrong=20), day("day2.csv", None)) == (2, "day10.csv")
    early, late = "2024-03-01T09:30:00Z", "2024-03-01 10:00:00+00:00"
    assert alarm(day("a.csv", late, wrong=20), day("b.csv", early)) == (2, "a.csv")
    week = day("week.csv", "2024-03-03T08:00:00Z", early, late, wrong=20)
    assert alarm(week, day("z.csv", "2024-03-02T08:00:00Z")) == (3, "week.csv, 2024-03-03")
    assert alarm("z.csv", week, "--batch", "audit")[0] == 1


def customers(random, count, first=0):
    """Nine in ten have one row and 0.2% errors, the others 40 rows and 5%: 99.32% by customer."""
    sizes = np.where(random.random(count) < 0.9, 1, 40)
    wrong = random.random(sizes.sum()) < np.repeat(np.where(sizes == 1, 0.002, 0.05), sizes)
    rows = pd.DataFrame({"customer": np.repeat(first + np.arange(count), sizes), "p_spam": 0.95})
    return rows.assign(label=np.where(wrong, "ham", "spam")).sample(frac=1, random_state=0)


def test_one_row_of_each_group_can_be_marked(neural, policy, write, read):
    policy({"group": "customer"})
    rows = customers(np.random.default_rng(0), 2000)
    rows["p_spam"] = np.where(rows.index % 2, 0.95, 0.6)
    flags = ["--audit", 1, "--seed", 0, "--no-coverage-check", "--out", "log.csv"]
    neural("apply", "policy.json", write("new.csv", rows), *flags)
    by_customer = read("log.csv").groupby("customer").audit.agg(["sum", "size"])
    assert by_customer["sum"].max() == 1
    # The draw is among all its rows, half of which go to review.
    assert by_customer["sum"][by_customer["size"] == 40].mean() == pytest.approx(0.5, abs=0.1)
    write("new.csv", rows.rename(columns={"customer": "buyer"}))
    assert "--group" in neural.error("apply", "policy.json", "new.csv", *flags)
    neural("apply", "policy.json", "new.csv", *flags, "--group", "buyer", "--overwrite")


@pytest.mark.parametrize("marks", ["in one run", "in several runs", "by row", "none"])
def test_large_groups_that_fare_worse_raise_no_false_alarm(
    neural, policy, write, read, audit, marks
):
    policy({"group": "customer"})
    random = np.random.default_rng(1)
    rows = customers(random, 8000)
    if marks.startswith("in"):
        parts = []
        for seed in range(runs := 1 if marks == "in one run" else 8):
            write("new.csv", rows[seed::runs])
            flags = ["--audit", 0.5, "--seed", seed, "--keep", "label", "--no-coverage-check"]
            neural("apply", "policy.json", "new.csv", *flags, "--out", "part.csv")
            parts.append(read("part.csv").assign(decided_at="2024-03-01"))
        rows = pd.concat(parts)
    elif marks == "by row":
        rows["audit"] = (random.random(len(rows)) < 0.5).astype(int)
    result = audit(write("log.csv", rows))
    assert result["checked"] == pytest.approx(8000 if marks == "none" else 4000, rel=0.05)
    assert result["precision"] == pytest.approx(0.9932, abs=0.003)


@pytest.mark.slow
@pytest.mark.parametrize("marks", ["by row", "none"])
def test_false_alarms_under_groups_are_rare(neural, policy, write, marks):
    """The promise only just holds by customer, and is far from holding by row."""
    policy({"group": "customer"})
    random, logs, alarms = np.random.default_rng(3), 100, 0
    for _ in range(logs):
        sizes = np.where(random.random(2000) < 0.9, 1, 10)
        customer = np.repeat(np.arange(2000), sizes)
        wrong = random.random(len(customer)) < np.where(sizes == 1, 0.002, 0.082)[customer]
        rows = pd.DataFrame({"customer": customer, "day": customer // 100, "p_spam": 0.95})
        if marks == "by row":
            rows["audit"] = (random.random(len(rows)) < 0.5).astype(int)
        write("log.csv", rows.assign(label=np.where(wrong, "ham", "spam")))
        command = [neural.path, "audit", "policy.json", "log.csv", "--batch", "day", "--json"]
        done = subprocess.run(command, cwd=neural.folder, capture_output=True, check=False)
        alarms += json.loads(done.stdout)["verdict"] == "alarm"
    print(f"false alarms in {logs} logs: {alarms}")
    assert alarms <= 9  # 5, and two standard deviations.


@pytest.mark.parametrize("flags", [["--batch", "day"], ["--in-order"]])
def test_a_fall_among_returning_customers_rings(policy, write, audit, flags):
    policy({"group": "customer"})
    random = np.random.default_rng(2)
    day = np.arange(20_000) // 1000
    wrong = random.random(20_000) < np.where(day < 15, 0.002, 0.5)
    rows = {"day": day, "customer": random.integers(500, size=20_000), "p_spam": 0.95}
    write("log.csv", pd.DataFrame(rows).assign(label=np.where(wrong, "ham", "spam")))
    result = audit("log.csv", *flags, status=1)
    assert "once a batch" in result["explanation"]
    assert flags == ["--in-order"] or result["alarm_at"]["name"] == "15"


def test_rows_with_no_score_and_unusual_rows_are_in_the_log(neural, policy, write, audit):
    policy(gated=True)
    rows = pd.DataFrame({"p_spam": [0.95, None, 0.95], "unusual": [0, 0, 1], "label": "spam"})
    flags = ["--keep", "label", "--audit", 1, "--skip-invalid", "--out", "log.csv"]
    neural("apply", "policy.json", write("new.csv", rows), *flags)
    result = audit("log.csv")
    assert (result["rows"], result["accepted"], result["checked"]) == (3, 1, 1)
    write("log.csv", marked([1, 2], confidence=[0.95, None], unusual=0))
    assert "line 3" in neural.error("audit", "policy.json", "log.csv")


@pytest.mark.parametrize("goal", ["agreement", "accuracy"])
def test_a_policy_that_defers_is_audited_on_all_rows(neural, policy, write, read, audit, goal):
    policy({"goal": goal, "precision": None, "accuracy": 0.95}, defers=True)
    i = np.arange(2000)
    write("new.csv", pd.DataFrame({"id": i, "p_spam": np.where(i % 5 < 3, 0.95, 0.6)}))
    neural("apply", "policy.json", "new.csv", "--id", "id", "--audit", 1, "--out", "log.csv")
    log = read("log.csv")
    assert list(log.decision[:5]) == ["accept"] * 3 + ["defer"] * 2 and log.audit.all()

    def answers(name, column, every, at):
        write(name, pd.DataFrame({"id": i, column: np.where(i % every == at, "ham", "spam")}))

    # The cheap model's own answers are 6.7% wrong, which is 4% of all.
    answers("labels.csv", "label", 25, 0)
    if goal == "agreement":
        assert audit("log.csv", *BY_ID)["precision"] == 0.96
        answers("dear.csv", "prediction", 10, 0)
        assert audit("log.csv", "--id", "id", "--defer-to", "dear.csv", status=1)["wrong"] == 200
        return
    assert "--defer-to" in " ".join(audit("log.csv", *BY_ID, status=3)["warnings"])
    answers("dear.csv", "prediction", 20, 4)
    assert audit("log.csv", *BY_ID, "--defer-to", "dear.csv", status=1)["wrong"] == 180


def test_a_log_with_the_newest_day_first_is_refused(neural, policy, write):
    policy()
    write("log.csv", marked(range(3), day=["2025-03-03", "2025-03-02", "2025-03-01"], label="spam"))
    assert "oldest first" in neural.error("audit", "policy.json", "log.csv", "--batch", "day")
