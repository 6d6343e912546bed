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


def test_texts_that_differ_only_in_punctuation_do_not_certify_coin_flips(neural, tmp_path):
    random = np.random.default_rng(0)
    vocabulary = ["".join(random.choice(list("abcdefghijklmnop"), 6)) for _ in range(3000)]
    texts = [" ".join(random.choice(vocabulary, 9)) for _ in range(400)]
    table = pd.DataFrame({"text": texts, "label": random.choice(["a", "b"], 400)})
    variants = [table.assign(text=table.text + end) for end in ("", "!", "?", "...")]
    pd.concat(variants).to_csv(tmp_path / "texts.csv", index=False)
    neural("train", "texts.csv")
    found = neural.json("threshold", "run/holdout.csv", "--precision", 0.9, status=1)
    assert found["rows"] == 4 * found["groups"]
