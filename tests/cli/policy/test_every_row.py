"""`apply` and `predict` give one row for each that they read, and notice rows that have changed."""

import io
import json

import numpy as np
import pandas as pd
import pytest

MODEL = "run/model.safetensors"
FORMATS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "csv.gz": lambda frame, path: frame.to_csv(path, index=False),
    "tsv": lambda frame, path: frame.to_csv(path, index=False, sep="\t"),
    "json": lambda frame, path: frame.to_json(path, orient="records"),
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "parquet": lambda frame, path: frame.to_parquet(path, row_group_size=37),
    "feather": lambda frame, path: frame.to_feather(path),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
}


def spam(rows, seed, power=1.0):
    random = np.random.default_rng(seed)
    score = random.random(rows) ** power
    chance = 1 / (1 + np.exp(-12 * (score - 0.5)))
    return pd.DataFrame({"label": np.where(random.random(rows) < chance, "spam", "ham")}).assign(
        p_spam=score, site=random.choice(["north", "south"], rows)
    )


@pytest.fixture
def certify(neural, tmp_path):
    def run(*flags):
        spam(4000, 0).to_csv(tmp_path / "held.csv", index=False)
        neural("threshold", "held.csv", "--precision", 0.95, *flags, "--save", "p.json")

    return run


@pytest.fixture
def apply(neural, tmp_path):
    def run(frame, *flags, status=0):
        frame.drop(columns="label").to_csv(tmp_path / "new.csv", index=False)
        done = neural("apply", "p.json", "new.csv", *flags, status=status)
        return pd.read_csv(io.StringIO(done.stdout)), done.stderr

    return run


@pytest.mark.parametrize("ending", FORMATS)
def test_the_same_ids_come_back_in_order(
    neural, pip_command, certify, train_pets, pets, tmp_path, ending
):
    neural = pip_command if ending in ("parquet", "feather", "xlsx") else neural
    certify()
    train_pets()
    random = np.random.default_rng(list(FORMATS).index(ending))
    for command, rows, column in [
        (["apply", "p.json"], spam(150, 1)[["p_spam"]], "p_spam"),
        (["predict", MODEL], pets[:150], "grams"),
    ]:
        forms = ["{}", "00{}", "t-{}", "é {}", 'a,"{}', "{}e3"]
        ids = [random.choice(forms).format(number) for number in random.permutation(150)]
        bad = random.random(150) < 0.1
        rows = rows.assign(id=ids, **{column: rows[column].mask(bad, None)})
        if command[0] == "predict":  # A gap is a valid input there, and a word is none.
            rows[column] = rows[column].astype(str).mask(bad, "heavy")
        FORMATS[ending](rows, tmp_path / f"new.{ending}")
        assert column in neural.error(*command, f"new.{ending}", "--id", "id")
        done = neural(*command, f"new.{ending}", "--id", "id", "--skip-invalid")
        decided = pd.read_csv(io.StringIO(done.stdout), dtype={"id": str})
        assert list(decided.id) == ids
        assert list(decided.confidence.isna()) == list(decided.prediction.isna()) == list(bad)
        assert set(decided.decision[bad]) == {"review"}
        assert f"valid score: {bad.sum()}" in done.stderr


def test_rows_with_an_ignored_label_are_decided_but_not_counted(neural, train_pets, pets, read):
    train_pets()
    counts = neural.json("predict", MODEL, "pets.csv", "--ignore-label", "cat", "--out", "o.csv")
    counted = read("o.csv").query("label != 'cat' and accepted == 1")
    assert counts["rows"] == len(pets)
    assert counts["precision"] == pytest.approx((counted.prediction == counted.label).mean())


def test_another_share_accepted_is_written_and_fails(neural, certify, apply, tmp_path):
    certify("--positive", "spam")
    apply(spam(3000, 1))
    decided, message = apply(spam(3000, 1, power=0.2), status=1)
    assert len(decided) == 3000 and "have changed" in message and "--no-coverage-check" in message
    change = neural.json("apply", "p.json", "new.csv", "--out", "o.csv", status=1)[
        "coverage_change"
    ]
    rule = json.loads((tmp_path / "p.json").read_text())["rules"][0]
    assert change["share"] == (decided.decision == "accept").mean()
    assert change["certified_share"] == rule["accepted"] / 4000
    apply(spam(3000, 1, power=0.2), "--no-coverage-check")
    apply(spam(199, 1, power=0.2))


def test_each_slice_is_held_to_its_own_share(certify, apply):
    certify("--positive", "spam", "--by", "site")
    north, south = spam(3000, 1).assign(site="north"), spam(300, 2, 0.2).assign(site="south")
    apply(north)
    assert '"south"' in apply(pd.concat([north, south]), status=1)[1]


def test_marks_are_new_in_each_run_unless_a_seed_or_an_id_fixes_them(certify, apply):
    certify()
    rows = spam(1000, 1).assign(id=range(1000))

    def marks(*flags):
        return list(apply(rows, "--audit", 0.3, *flags)[0].audit)

    assert marks() != marks()
    assert marks("--seed", 4) == marks("--seed", 4)
    assert marks("--id", "id") == marks("--id", "id")


def test_a_share_for_each_side_and_the_time(neural, certify, apply):
    certify("--positive", "spam", "--npv", 0.95)
    before = pd.Timestamp.now("UTC").floor("s")
    decided, _ = apply(spam(8000, 1), "--audit", "accept=0.3,reject=0.03", "--seed", 1)
    assert dict(decided.groupby("decision").audit.mean()) == {
        "accept": pytest.approx(0.3, abs=0.025),
        "reject": pytest.approx(0.03, abs=0.01),
        "review": 0,
    }
    assert before <= pd.Timestamp(decided.decided_at[0]) <= pd.Timestamp.now("UTC")
    assert set(decided.prediction[decided.decision == "reject"]) == {"ham"}
    for shares in ("review=0.1", "accept=2", "accept=0.1,", "", "5%"):
        assert "--audit" in neural.error("apply", "p.json", "new.csv", "--audit", shares)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_an_empty_line_in_a_lone_column_is_a_missing_score(neural, certify, tmp_path, end):
    certify()
    (tmp_path / "new.csv").write_text(end.join(["p_spam", "0.999", "", "0.999", "", ""]))
    assert "line 3" in neural.error("apply", "p.json", "new.csv")
    decided = pd.read_csv(
        io.StringIO(neural("apply", "p.json", "new.csv", "--skip-invalid").stdout)
    )
    assert list(decided.decision) == ["accept", "review", "accept"]
