"""Rows that are no plain sample, as `threshold` and `compare` meet them in files."""

import json
import re

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def rows(tmp_path):
    """Writes rows.csv: 2,000 calibrated scores of "spam"."""
    random = np.random.default_rng(0)
    score = random.beta(0.3, 0.3, 2000)
    label = np.where(random.random(2000) < score, "spam", "ham")
    table = pd.DataFrame({"id": range(2000), "label": label, "p_spam": score})
    table.to_csv(tmp_path / "rows.csv", index=False)
    return table


def words(done):
    return " ".join(done.stdout.split())


def test_a_plain_sample_is_taken_as_it_is(neural, rows):
    flags = ["threshold", "rows.csv", "--precision", 0.9]
    assert neural.json(*flags) == neural.json(*flags, "--independent")


def test_a_file_given_twice_is_refused_under_any_name(neural, rows, tmp_path):
    (tmp_path / "parts").mkdir()
    rows.to_csv(tmp_path / "parts/one.csv", index=False)
    for twice in (
        ["rows.csv", "./rows.csv"],
        ["parts/one.csv", "rows.csv"],
        ["parts/one.csv", "parts"],
    ):
        assert "twice" in neural.error("threshold", *twice, "--precision", 0.9)


@pytest.mark.parametrize(("columns", "kind"), [(["id"], "id"), ([], "score")])
def test_rows_that_come_again_are_no_more_evidence(neural, rows, tmp_path, columns, kind):
    pd.concat([rows] * 4)[[*columns, "label", "p_spam"]].to_csv(tmp_path / "four.csv", index=False)
    once, four = (neural.json("threshold", f, "--precision", 0.9) for f in ("rows.csv", "four.csv"))
    assert [key["kind"] for key in four["grouped_by"]] == [kind]
    assert four["threshold"] == once["threshold"]
    assert four["single_coverage"] > four["coverage"]


def test_advice_counts_groups_and_suggests_only_what_they_pass(neural, rows, tmp_path):
    rows.assign(user=rows.id // 10).to_csv(tmp_path / "users.csv", index=False)
    found = neural.json("threshold", "users.csv", "--precision", 0.99, status=1)
    assert 'Each "user" counts as one row' in found["reason"]
    assert "there are only 200" in found["reason"]
    suggested = found["shortfall"]["certifiable_target"]
    assert neural.json("threshold", "users.csv", "--precision", suggested)["groups"] == 200


def test_the_marks_of_training_need_no_flag(neural, rows, tmp_path):
    days = pd.Timestamp("2024-03-01") + pd.to_timedelta(rows.id // 100, "D")
    marks = {"group:shop": rows.id // 2, "time:day": days, "seen_in_training": (rows.id < 50) * 1}
    rows.assign(**marks).to_csv(tmp_path / "held.csv", index=False)
    flags = ["threshold", "held.csv", "--precision", 0.9]
    found = neural.json(*flags, "--save", "p.json")
    assert found == neural.json(*flags, "--group", "shop")
    assert (found["rows"], found["skipped_rows"], found["rows_used"]) == (1950, 50, 975)
    assert found["grouped_by"][0]["groups"] == 975
    assert "of 2024-03-01 to 2024-03-20" in found["explanation"]
    policy = json.loads((tmp_path / "p.json").read_text())
    assert (policy["promise"]["group"], policy["promise"]["skipped_rows"]) == ("shop", 50)
    assert policy["provenance"]["files"] == ["held.csv"]
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", policy["provenance"]["made_at"])
    assert neural.json(*flags, "--independent")["rows"] == 2000


def test_the_headline_says_that_rows_were_left_out(neural, rows, tmp_path):
    rows.assign(label=rows.label.where(rows.id >= 30)).to_csv(tmp_path / "gaps.csv", index=False)
    done = neural("threshold", "gaps.csv", "--precision", 0.9, "--skip-invalid")
    assert done.stdout.splitlines()[0].endswith("for rows like those kept")
    assert "30 of 2,000 rows were left out" in words(done)


def test_slices_by_the_truth_are_refused(neural, rows):
    assert "true classes" in neural.error("threshold", "rows.csv", "--recall", 0.5, "--by", "label")


def test_a_log_is_a_sample_only_if_every_row_has_a_label(neural, rows, tmp_path):
    first = neural.json(
        "threshold", "rows.csv", "--view", "top1", "--precision", 0.9, "--save", "p.json"
    )
    neural("apply", "p.json", "rows.csv", "--keep", "label", "--audit", 0.2, "--out", "log.csv")
    log = pd.read_csv(tmp_path / "log.csv")
    assert neural.json("threshold", "log.csv", "--precision", 0.9)["coverage"] == first["coverage"]
    checked = (log.decision == "review") | (log.audit == 1)
    log.assign(label=log.label.where(checked)).to_csv(tmp_path / "some.csv", index=False)
    log[checked].to_csv(tmp_path / "only.csv", index=False)
    for flags in (["some.csv"], ["some.csv", "--skip-invalid"], ["only.csv"]):
        assert "neural label" in neural.error("threshold", *flags, "--precision", 0.9)


def test_the_page_of_eval_guarantees_nothing_for_owners(neural, rows, tmp_path):
    def guarantees(name):
        neural("eval", name, "--report", f"{name}.html")
        data = re.search(r'id="data">(.*?)</script>', (tmp_path / f"{name}.html").read_text())[1]
        return [target["guaranteed"] for target in json.loads(data)["models"][0]["targets"]]

    rows.assign(user=rows.id // 10).to_csv(tmp_path / "users.csv", index=False)
    assert any(guarantees("rows.csv"))
    assert not any(guarantees("users.csv"))


def test_compare_takes_a_group_as_one_draw(neural, tmp_path):
    """B misreads two documents of fifty wholly, which a sign test puts at p = 0.5."""
    table = pd.DataFrame({"chapter": np.arange(1000) // 20, "label": np.arange(1000) % 2})
    table.assign(prediction=table.label).to_csv(tmp_path / "a.csv", index=False)
    worse = table.assign(prediction=table.label ^ (table.chapter < 2))
    worse.drop(columns="chapter").to_csv(tmp_path / "b.csv", index=False)
    worse.rename(columns={"chapter": "doc_id"}).to_csv(tmp_path / "docs.csv", index=False)
    plain = neural.json("compare", "a.csv", "b.csv")
    assert (plain["better"], plain["differences"][0]["test"]) == ("A", "mcnemar")
    assert "A is better overall than B." in neural("compare", "a.csv", "b.csv").stdout
    for flags in (["b.csv", "--group", "chapter"], ["docs.csv"]):
        grouped = neural.json("compare", "a.csv", *flags)
        assert (grouped["better"], grouped["differences"][0]["test"]) == ("unclear", "groups")
        assert grouped["grouped_by"][0]["groups"] == 50
    assert neural.json("compare", "a.csv", "docs.csv", "--independent")["better"] == "A"
    assert '"page"' in neural.error("compare", "a.csv", "b.csv", "--group", "page")


@pytest.mark.parametrize(
    ("column", "spelling", "is_owner"),
    [
        ("email", "u{}@example.org", True),
        ("Billing E-Mail", "u{}@example.org", True),
        ("from", "u{}@example.org", True),
        ("homePhone", "4915112{:03}", True),
        ("ip_address", "10.0.0.{}", True),
        ("payer_account_id", "{}", True),
        ("device_id", "{}", True),
        ("sender", "s{}", True),
        ("email", "0.{}1", False),
        ("phone", "{}", False),
        ("from", "airport {}", False),
        ("voicemail", "v{}", False),
        ("device", "model {}", False),
        ("agent_email", "u{}@example.org", False),
    ],
)
def test_which_columns_are_owners(neural, rows, tmp_path, column, spelling, is_owner):
    rows[column] = [spelling.format(row % 500) for row in rows.index]
    rows.to_csv(tmp_path / "owned.csv", index=False)
    found = neural.json("threshold", "owned.csv", "--precision", 0.9)
    assert found["groups"] == (500 if is_owner else None)


def test_a_filled_sheet_of_neural_label_is_no_plain_sample(neural, rows, read, tmp_path):
    rows[["id", "p_spam"]].to_csv(tmp_path / "pool.csv", index=False)
    pool = ["pool.csv", "--id", "id", "--precision", 0.9]
    neural("label", *pool, "--answers", "answers.csv", "--next", 100, "--out", "sheet.csv")
    rows.loc[read("sheet.csv").id, ["id", "label"]].to_csv(tmp_path / "sheet.csv", index=False)
    flags = ["threshold", *pool, "--labels", "sheet.csv", "--skip-invalid"]
    assert "no plain sample" in neural.error(*flags)
    assert neural.json(*flags, "--empirical")["skipped_rows"] == 1900


@pytest.mark.parametrize("layout", ["one score", "two scores", "confidence"])
def test_labels_for_some_rows_must_not_go_by_the_score(neural, rows, tmp_path, layout):
    spam = rows.p_spam.round(2)
    confidence = np.maximum(spam, 1 - spam).round(2)
    answers = {"prediction": np.where(spam > 0.5, "spam", "ham"), "confidence": confidence}
    scores = {"p_spam": spam} | ({"p_ham": 1 - spam} if layout == "two scores" else {})
    table = pd.DataFrame(answers if layout == "confidence" else scores)
    flags = ["threshold", "some.csv", "--precision", 0.8, "--skip-invalid"]
    table.assign(label=rows.label.where(rows.id % 4 == 0)).to_csv(
        tmp_path / "some.csv", index=False
    )
    assert neural.json(*flags)["skipped_rows"] == 1500
    table.assign(label=rows.label.where(confidence > 0.97)).to_csv(
        tmp_path / "some.csv", index=False
    )
    assert "no plain sample" in neural.error(*flags)
    assert neural.json(*flags, "--independent")["met"]


def test_a_recall_is_kept_by_the_rows_that_apply_accepts(neural, rows, read, tmp_path):
    rows.assign(unusual=(rows.id % 20 == 0) * 1).to_csv(tmp_path / "gated.csv", index=False)
    flags = ["--recall", 0.9, "--positive", "spam", "--save", "policy.json"]
    found = neural.json("threshold", "gated.csv", *flags)
    neural("apply", "policy.json", "gated.csv", "--out", "log.csv")
    recall = (read("log.csv").decision == "accept")[rows.label == "spam"].mean()
    assert found["recall"] == pytest.approx(recall) and recall > 0.9


def test_one_table_in_two_formats_is_refused(neural, rows, tmp_path):
    table = rows.drop(columns="id")
    table[:1000].to_csv(tmp_path / "first.csv", index=False)
    table[:1000].to_json(tmp_path / "first.json", orient="records")
    table[1000:].to_json(tmp_path / "rest.json", orient="records")
    flags = "threshold", "--precision", 0.9, "first.csv"
    assert "given twice" in neural.error(*flags, "first.json")
    assert neural.json(*flags, "rest.json")["rows"] == 2000


def test_groups_go_by_who_is_meant(neural, rows, tmp_path):
    names = [("C{}", "c{}")[row % 2].format(row // 2) for row in range(1000)] + ["Guest"] * 1000
    rows.assign(customer_id=names).to_csv(tmp_path / "named.csv", index=False)
    assert neural.json("threshold", "named.csv", "--precision", 0.9)["groups"] == 500 + 1000
