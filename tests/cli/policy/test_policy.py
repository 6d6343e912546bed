"""`threshold --save` and `apply`."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

ROOT = Path(__file__).resolve().parents[3]
CLASSES = ["cat", "dog", "owl"]


@pytest.fixture
def logits():
    random = np.random.default_rng(0)
    labels = random.integers(3, size=4000)
    values = random.normal(0, 1, (4000, 3)) + 2.5 * np.eye(3)[labels] + [1, 0, 0]
    frame = pd.DataFrame(values, columns=CLASSES)
    frame["label"] = np.array(CLASSES)[labels]
    frame["shop"] = random.choice(["north", "south", "tiny"], 4000, p=[0.6, 0.395, 0.005])
    return frame


@pytest.fixture
def rows(logits, tmp_path):
    """Writes logits.csv and rows.csv, which has probabilities, and returns the latter."""
    logits.to_csv(tmp_path / "logits.csv", index=False)
    frame = logits.copy()
    frame[CLASSES] = softmax(frame[CLASSES], axis=1)
    frame.to_csv(tmp_path / "rows.csv", index=False)
    return frame


@pytest.fixture(scope="module")
def manuals_decide():
    manual = (ROOT / "docs/policies.md").read_text()
    names = {}
    exec(re.search(r"import json\n.*?\n\n\ndef decide.*?\n\n", manual, re.S)[0], names)
    return names["decide"]


@pytest.mark.parametrize("file", ["rows.csv", "logits.csv --logits"])
@pytest.mark.parametrize(
    "flags",
    [
        "--precision 0.95",
        "--precision 0.95 --per-class",
        "--precision 0.95 --by shop --each",
        "--precision 0.95 --per-class --calibrate",
        "--coverage 0.4",
        "--positive dog --npv 0.98",
        "--positive dog --recall 0.9",
        "--positive dog --cost 1,5 --by shop",
        "--positive dog --precision 0.95 --npv 0.98 --by shop",
        "--positive dog --precision 0.95 --recall 0.95",
    ],
)
def test_apply_and_the_manual_decide_what_threshold_counted(
    neural, rows, read, tmp_path, manuals_decide, file, flags
):
    choice = neural.json("threshold", *file.split(), *flags.split(), "--save", "p.json")
    table = pd.read_csv(tmp_path / file.split()[0], engine="pyarrow")
    table[["shop", "owl", "cat", "dog"]].to_csv(tmp_path / "new.csv", index=False)
    counts = neural.json("apply", "p.json", "new.csv", "--out", "out.csv")
    policy = json.loads((tmp_path / "p.json").read_text())
    expected = [manuals_decide(policy, row, row["shop"]) for row in table.to_dict("records")]
    decided = read("out.csv")
    assert list(decided) == ["prediction", "confidence", "decision"]
    assert list(decided.decision) == expected
    assert counts["reviewed"] == expected.count("review")
    if "--calibrate" in flags:
        assert choice["rows_used"] == 3000
        return
    right = decided.prediction == table.label
    assert choice["tp"] == (right & (decided.decision == "accept")).sum()
    assert choice["tp"] + choice["fp"] == counts["accepted"]
    assert choice["rejected"] == counts["rejected"]
    rejected = decided.decision == "reject"
    assert choice["wrongly_rejected"] == (table.label[rejected] == "dog").sum()
    assert list(decided.prediction[rejected]) == list(
        table[rejected][["cat", "owl"]].idxmax(axis=1)
    )


@pytest.mark.parametrize("dtype", ["float16", "float32"])
@pytest.mark.parametrize("kind", [[], ["--logits"]])
def test_narrow_scores_are_decided_as_counted(neural, logits, tmp_path, dtype, kind):
    scores = logits[CLASSES].to_numpy()
    np.save(tmp_path / "s.npy", (scores if kind else softmax(scores, axis=1)).astype(dtype))
    np.save(tmp_path / "y.npy", logits.label.map(CLASSES.index))
    flags = ["--positive", 1, "--precision", 0.95, "--npv", 0.98, "--save", "p.json"]
    choice = neural.json("threshold", "s.npy", "--labels", "y.npy", *kind, *flags)
    counts = neural.json("apply", "p.json", "s.npy", "--out", "out.csv")
    assert counts["accepted"] == choice["tp"] + choice["fp"] > 0
    assert counts["rejected"] == choice["rejected"] > 0


@pytest.mark.parametrize(
    "columns",
    [["label", "score"], ["label", "prediction", "confidence"], ["correct", "confidence"]],
)
def test_every_layout_is_applied_without_its_truth(neural, rows, tmp_path, columns):
    rows["prediction"], rows["confidence"] = rows[CLASSES].idxmax(axis=1), rows[CLASSES].max(axis=1)
    rows["correct"] = (rows.prediction == rows.label).astype(int)
    if "score" in columns:
        rows["label"], rows["score"] = np.where(rows.label == "dog", "yes", "no"), rows.dog
    rows[columns].to_csv(tmp_path / "held.csv", index=False)
    rows[columns[1:]].assign(amount=0.5).to_csv(tmp_path / "new.csv", index=False)
    choice = neural.json("threshold", "held.csv", "--precision", 0.95, "--save", "p.json")
    counts = neural.json("apply", "p.json", "new.csv", "--out", "out.csv")
    assert counts["accepted"] == choice["tp"] + choice["fp"]


def test_a_saved_prediction_stays_the_answer(neural, rows, read, tmp_path):
    rows["prediction"] = np.where(rows.dog > 0.2, "dog", rows[CLASSES].idxmax(axis=1))
    rows.to_csv(tmp_path / "held.csv", index=False)
    choice = neural.json("threshold", "held.csv", "--precision", 0.8, "--save", "p.json")
    assert neural.json("apply", "p.json", "held.csv", "--out", "o.csv")["accepted"] == (
        choice["tp"] + choice["fp"]
    )
    assert list(read("o.csv").prediction) == list(rows.prediction)
    assert "prediction" in neural.error("apply", "p.json", "rows.csv")


def test_ids_kept_cells_and_the_shortlist(neural, rows, tmp_path):
    neural("threshold", "rows.csv", "--precision", 0.95, "--by", "shop", "--save", "p.json")
    (tmp_path / "new.csv").write_text(
        'note,cat,dog,owl,shop,ticket\n=1+1,0,0.01,0.99,north,007\n"a, b",1,0,0,moon,1e3\n'
    )
    done = neural("apply", "p.json", "new.csv", "--id", "ticket", "--keep", "note", "--shortlist=2")
    assert done.stdout.splitlines() == [
        "ticket,note,prediction,confidence,decision,prediction_2,confidence_2",
        "007,'=1+1,owl,0.99,accept,dog,0.01",
        '1e3,"a, b",cat,1,review,dog,0',
    ]
    assert "never seen" in done.stderr


def test_the_audit_sample_is_seeded_and_follows_the_id(neural, rows, read, tmp_path):
    flags = ["--positive", "dog", "--precision", 0.95, "--npv", 0.99, "--save", "p.json"]
    neural("threshold", "rows.csv", *flags)

    def marked(table, *more):
        table.to_csv(tmp_path / "new.csv", index_label="id")
        neural("apply", "p.json", "new.csv", "--id=id", "--audit=0.2", "--out=o.csv", *more)
        return set(read("o.csv").query("audit == 1").id)

    first = marked(rows)
    shares = read("o.csv").groupby("decision").audit.mean()
    assert shares["review"] == 0
    assert [shares["accept"], shares["reject"]] == pytest.approx([0.2, 0.2], abs=0.05)
    assert marked(rows[::-1], "--threads=1") == first
    assert marked(rows, "--seed=1") != first


def test_other_rows_than_the_policys_are_refused(neural, rows, tmp_path):
    neural("threshold", "rows.csv", "--precision", 0.95, "--by", "shop", "--save", "p.json")
    neural("threshold", "logits.csv", "--logits", "--precision", 0.95, "--save", "l.json")

    def refusal(table, policy="p.json", *flags):
        table.to_csv(tmp_path / "new.csv", index=False)
        message = neural.error("apply", policy, "new.csv", "--out", "out.csv", *flags)
        assert not (tmp_path / "out.csv").exists()
        return message

    assert "shop" in refusal(rows.drop(columns="shop"))
    assert "owl" in refusal(rows.rename(columns={"owl": "fox"}))
    assert "look like probabilities" in refusal(rows, "l.json")
    assert "made for probabilities" in refusal(rows, "p.json", "--logits")
    assert "probabilit" in refusal(pd.read_csv(tmp_path / "logits.csv"))
    assert "from 1 to 3" in refusal(rows, "p.json", "--shortlist", 4)
    assert "--audit" in refusal(rows, "p.json", "--audit", 2)
    assert "two columns" in refusal(rows.assign(decision=1), "p.json", "--keep", "decision")
    assert "not a policy" in refusal(rows, "rows.csv")
    assert "cannot read" in refusal(rows, "absent.json")
    assert "input" in neural.error("apply", "p.json", "rows.csv", "--out", "p.json")
    assert "input" in neural.error("threshold", "rows.csv", "--recall", 0.9, "--save", "rows.csv")


def test_a_policy_survives_reformatting_but_not_an_edit(neural, rows, tmp_path):
    neural("threshold", "rows.csv", "--precision", 0.95, "--save", "p.json")
    policy = json.loads((tmp_path / "p.json").read_text())
    (tmp_path / "q.json").write_text(json.dumps(policy, sort_keys=True), encoding="utf-8-sig")
    assert (
        neural("apply", "q.json", "rows.csv").stdout == neural("apply", "p.json", "rows.csv").stdout
    )
    policy["rules"][0]["accept_from"] = 0
    (tmp_path / "q.json").write_text(json.dumps(policy))
    assert "checksum" in neural.error("apply", "q.json", "rows.csv")
    del policy["checksum"]
    policy["promise"]["level"] = None
    (tmp_path / "q.json").write_text(json.dumps(policy))
    assert neural.json("apply", "q.json", "rows.csv", "--out", "o.csv")["coverage"] == 1


def test_the_version_1_policy_still_decides_alike(neural):
    # Calibration squares the probabilities and doubles the dog's: 0.5 and 0.5 give the dog 2/3.
    rows = "cat,dog,shop\n0.5,0.5,north\n0.6,0.4,north\n0.9,0.1,north\n0,1,south\n"
    done = neural("apply", ROOT / "tests/fixtures/policy-v1.json", "-", input=rows)
    decided = [line.split(",") for line in done.stdout.splitlines()[1:]]
    assert [row[2] for row in decided] == ["accept", "review", "reject", "review"]
    assert float(decided[0][1]) == pytest.approx(2 / 3)


def test_the_version_2_policy_still_decides_alike(neural):
    rows = "p_cat,p_dog,unusual\n0.9,0.1,0\n0.9,0.1,1\n0.4,0.6,0\n"
    done = neural("apply", ROOT / "tests/fixtures/policy-v2.json", "-", input=rows)
    assert done.stdout.splitlines()[1:] == [
        "cat,0.9,accept,0",
        "cat,0.9,defer,1",
        "dog,0.6,defer,0",
    ]


def test_apply_streams(neural, rows, tmp_path):
    neural("threshold", "rows.csv", "--precision", 0.95, "--save", "p.json")
    peaks = []
    for count in (1_000_000, 4_000_000):
        (tmp_path / "new.csv").write_text("cat,dog,owl\n" + "0.25000001,0.5,0.24999999\n" * count)
        timed = ["/usr/bin/time", "-f%M", neural.path, "apply", "p.json", "new.csv"]
        timed.append("--no-coverage-check")
        done = subprocess.run(
            timed, cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True
        )
        peaks.append(int(done.stderr.split()[-1]))
    assert peaks[1] < peaks[0] + 16_000  # In kilobytes: under 6 bytes for each further row.


def test_a_score_that_is_no_number_goes_to_review_only_if_asked(neural, read, tmp_path):
    (tmp_path / "seen.csv").write_text("label,p_a,p_b\n" + "a,0.9,0.1\nb,0.2,0.8\n" * 50)
    neural("threshold", "seen.csv", "--precision", 0.9, "--save", "p.json")
    (tmp_path / "new.csv").write_text("p_a,p_b\n" + "0.9,0.1\n" * 20 + "0.9,oops\n")
    assert "line 22" in neural.error("apply", "p.json", "new.csv", "--out", "o.csv")
    neural("apply", "p.json", "new.csv", "--skip-invalid", "--out", "o.csv")
    assert list(read("o.csv").decision) == ["accept"] * 20 + ["review"]
