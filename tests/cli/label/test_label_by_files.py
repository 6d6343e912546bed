import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
TEAMS = ["billing", "returns", "sales"]
LABEL = "label", "pool.csv", "--precision", 0.95, "--id", "ticket", "--answers", "answers.csv"


@pytest.fixture
def label_rounds(neural, tickets, read, tmp_path):
    """Labels sheets of 100 rows truly, and gives the last status."""

    def run(rounds, *flags, command=LABEL):
        (tmp_path / "sheet.csv").unlink(missing_ok=True)
        for _ in range(rounds):
            neural(*command, *flags, "--next", 100, "--out", "sheet.csv")
            sheet = read("sheet.csv")
            sheet.assign(label=sheet["ticket"].map(tickets)).to_csv(
                tmp_path / "sheet.csv", index=False
            )
            status = neural.json(*command, *flags, "--add", "sheet.csv")
        return status

    return run


@pytest.fixture
def add(neural, tmp_path):
    def run(name, text):
        (tmp_path / name).write_text(text)
        return neural.json(*LABEL, "--add", name)

    return run


def next_ids(neural, read, count=5):
    neural(*LABEL, "--next", count, "--out", "next.csv")
    return list(read("next.csv")["ticket"])


def test_a_batch_job_may_be_the_labeller(neural, add, tickets, read, tmp_path):
    def line(ticket, text):
        body = {"choices": [{"message": {"content": text}}]}
        reply = {"id": "batch_req", "custom_id": ticket, "response": text and {"body": body}}
        return json.dumps(reply | {"error": None if text else {"code": "timeout"}})

    ids = next_ids(neural, read)
    texts = [f"**{tickets[ids[0]].title()}.**", tickets[ids[1]], "No idea", None]
    assert add("replies.jsonl", "\n".join(map(line, ids, texts)))["answered"] == 2
    assert add("more.csv", f"custom_id,label\n{ids[4]},{tickets[ids[4]]}\n")["answered"] == 3
    answered = read("answers.csv").set_index("ticket")["label"]
    assert answered.to_dict() == tickets[[*ids[:2], ids[4]]].to_dict()

    assert add("errors.jsonl", line(ids[3], None))["answered"] == 3
    retries = map(line, [ids[3], ids[3], ids[2], ids[2]], [None, "sales", "sales", "billing"])
    status = add("retries.jsonl", "\n".join(retries))
    assert (status["answered"], status["disputed"]) == (4, 1)
    (tmp_path / "json.jsonl").write_text(line(ids[2], '{"team": "sales"}'))
    assert neural.json(*LABEL, "--add", "json.jsonl", "--answer", "team")["answered"] == 5


def test_labels_give_a_policy_that_apply_and_audit_take(neural, label_rounds, tickets, read):
    assert neural.json(*LABEL, "--save", "policy.json", status=1)["met"] is False
    status = label_rounds(5, "--show", "text")
    assert list(read("sheet.csv").columns) == ["ticket", "text", "label"]
    assert status["answered"] == len(read("answers.csv")) <= 500
    assert status["met"] and status["coverage"] > 0.8
    neural(*LABEL, "--status", "--save", "policy.json")
    neural(
        "apply", "policy.json", "pool.csv", "--id", "ticket", "--audit", 0.05, "--out", "log.csv"
    )
    log = read("log.csv")
    accepted = log[log["decision"] == "accept"]
    assert len(accepted) / len(log) == status["coverage"]
    assert (accepted["prediction"] == accepted["ticket"].map(tickets)).mean() > 0.95

    marked = "label", "log.csv", "--marked", "--id", "ticket", "--answers", "checked.csv"
    checked = label_rounds(3, "--data", "pool.csv", "--show", "text", command=marked)
    assert checked["exhausted"] and checked["answered"] == log["audit"].sum()
    # A row that fits no class is wrong, and one that was skipped still awaits its label.
    answers = read("checked.csv")
    answers.loc[:1, "label"] = ["(other)", "(skipped)"]
    answers.to_csv(neural.folder / "checked.csv", index=False)
    audit = neural.json(
        "audit", "policy.json", "log.csv", "--labels", "checked.csv", "--id", "ticket"
    )
    assert audit["checked"] == log["audit"].sum() - 1 and audit["verdict"] == "no_alarm"
    # The skipped row gets its label later, and another is disputed.
    later = answers[1:3].assign(label=[tickets[answers.ticket[1]], "(other)"], labeller="second")
    pd.concat([answers, later]).to_csv(neural.folder / "checked.csv", index=False)
    again = neural.json(
        "audit", "policy.json", "log.csv", "--labels", "checked.csv", "--id", "ticket"
    )
    assert (again["checked"], again["awaited_labels"]) == (audit["checked"], 1)


def test_each_class_gets_a_threshold_and_a_sheet_does_not_show_which(
    neural, label_rounds, tickets, read, tmp_path
):
    label_rounds(1, "--per-class")
    teams = read("sheet.csv")["label"]
    assert 0.5 < (teams != teams.shift()).mean() < 0.85
    assert label_rounds(5, "--per-class")["met"]
    neural(*LABEL, "--per-class", "--status", "--save", "policy.json")
    policy = json.loads((tmp_path / "policy.json").read_text())
    assert policy["split"] == "class" and [rule["name"] for rule in policy["rules"]] == TEAMS


def test_a_log_starts_from_its_blind_labels(neural, label_rounds, tickets, read, tmp_path):
    label_rounds(4)
    neural(*LABEL, "--status", "--save", "old.json")
    flags = "--id", "ticket", "--audit", 0.2, "--seed", 1, "--out", "log.csv"
    neural("apply", "old.json", "pool.csv", *flags)
    log = read("log.csv")
    again = "label", "log.csv", "--precision", 0.9, "--id", "ticket", "--policy", "old.json"
    again += "--answers", "again.csv", "--labels", "known.csv", "--status"
    # Those who labelled rows that were not marked may have seen the model's answer.
    tickets[log.loc[log["audit"] == 0, "ticket"]].to_csv(tmp_path / "known.csv")
    assert not neural.json(*again)["met"]
    tickets[log.loc[log["audit"] == 1, "ticket"]].to_csv(tmp_path / "known.csv")
    status = neural.json(*again, "--save", "new.json")
    counts = neural.json("apply", "new.json", "pool.csv", "--out", "new.csv")
    assert status["met"] and counts["coverage"] == status["coverage"]


def test_skipped_rows_stay_out_and_empty_ones_come_again(neural, tickets, add, read):
    first, second, *_ = next_ids(neural, read)
    status = add("a.csv", f"Ticket;Label\n{first};(Skipped)\n\n{second};\n")
    assert (status["answered"], status["skipped"]) == (1, 1)
    later = next_ids(neural, read, 500)
    assert first not in later and second in later
    assert add("b.csv", f"ticket,team\n{first},SALES\n")["skipped"] == 0


def test_answers_that_disagree_leave_the_row_open_until_a_third(neural, tickets, add, read):
    row = next_ids(neural, read, 1)[0]
    add("a.csv", f"ticket,label\n{row},sales\n")
    for name, team in ("b.csv", "billing"), ("a.csv", "sales"):
        status = add(name, f"ticket,label\n{row},{team}\n")
        assert (status["answered"], status["disputed"]) == (0, 1)
    assert next_ids(neural, read, 1) == [row]
    assert add("c.csv", f"ticket,label\n{row},sales\n")["answered"] == 1


def test_a_review_shows_the_short_list_so_its_agreement_stays_open(
    neural, label_rounds, tickets, read
):
    label_rounds(2)
    neural(*LABEL, "--status", "--save", "policy.json")
    neural(
        "apply", "policy.json", "pool.csv", "--id", "ticket", "--shortlist", 2, "--out", "log.csv"
    )
    review = "label", "log.csv", "--review", "--id", "ticket", "--answers", "reviewed.csv"
    assert label_rounds(1, command=review)["answered"] == 100
    sheet = read("sheet.csv").merge(read("log.csv"), on="ticket")
    assert (sheet["shortlist"] == sheet["prediction"] + ", " + sheet["prediction_2"]).all()
    assert (sheet["decision"] == "review").all()
    fresh = *LABEL[:-1], "fresh.csv", "--add", "reviewed.csv"
    assert neural.json(*fresh)["answered"] == (sheet["label"] != sheet["prediction"]).sum() > 0


def test_label_studio(neural, tickets, add, tmp_path):
    neural(*LABEL, "--show", "text", "--next", 5, "--out", "tasks.json")
    tasks = json.loads((tmp_path / "tasks.json").read_text())
    assert [list(task) for task in tasks] == [["data"]] * 5
    assert list(tasks[0]["data"]) == ["neural_id", "text"]
    teams = [tickets[task["data"]["neural_id"]] for task in tasks]

    def annotation(team, by=1, origin="manual"):
        mood = {"from_name": "mood", "type": "choices", "value": {"choices": ["calm"]}}
        answer = mood | {"from_name": "label", "origin": origin, "value": {"choices": [team]}}
        return {"completed_by": by, "was_cancelled": False, "result": [mood, answer]}

    annotations = [
        [annotation(teams[0])],
        [{"completed_by": 1, "was_cancelled": True, "result": []}],
        [annotation("sales"), annotation("billing", by=2)],
        [annotation(teams[3], origin="prediction")],
        [],
    ]
    export = [
        {"id": 7, "annotations": each} | task for task, each in zip(tasks, annotations, strict=True)
    ]
    for _ in range(2):
        status = add("export.json", json.dumps(export))
        assert (status["answered"], status["skipped"], status["disputed"]) == (2, 1, 1)
    flat = [tasks[4]["data"] | {"id": 9, "label": teams[4], "annotator": 1, "annotation_id": 3}]
    flat.append(tasks[1]["data"] | {"id": 10, "annotator": 1, "annotation_id": 4})
    assert add("min.json", json.dumps(flat))["answered"] == 3

    # One annotator has one vote, in another format too, and after a change of mind.
    disputed, agreed = (tasks[i]["data"]["neural_id"] for i in (2, 0))
    assert add("export.csv", f"neural_id,label,annotator\n{disputed},sales,1\n")["disputed"] == 1
    other = next(team for team in TEAMS if team != teams[0])
    mended = f"neural_id,label,annotator\n{agreed},{other},1\n{agreed},{teams[0]},2\n"
    assert add("mended.csv", mended)["disputed"] == 2


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--seed", 1], 'seed "0", not "1"'),
        (["--level", 0.9], 'level "0.95", not "0.9"'),
        (["--per-class"], "per-class"),
        (["--positive", "sales"], "positive"),
        (["--show", "text,sales"], "tells what the model answered"),
        (["--add", "unknown-id.csv"], 'line 3: no row of the pool has the id "T-1"'),
        (["--add", "unknown-class.csv"], 'line 2: "refunds" is none of the classes'),
        (["--next", 5, "--out", "pool.csv"], "pool.csv"),
        (["--next", 5, "--out", "filled.csv"], "not taken with --add"),
        (["--marked"], "exactly one of"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(neural, tickets, add, tmp_path, flags, words):
    add("first.csv", "ticket,label\nT1,sales\n")
    (tmp_path / "unknown-id.csv").write_text("ticket,label\nT2,sales\nT-1,sales\n")
    (tmp_path / "unknown-class.csv").write_text("ticket,label\nT2,refunds\n")
    (tmp_path / "filled.csv").write_text("ticket,label\nT2,sales\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert words in neural.error(*LABEL, "--status", *flags)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_the_pool_may_be_sorted_but_not_changed(neural, tickets, read, tmp_path):
    first = next_ids(neural, read)
    pool = read("pool.csv")
    pool.sort_values("sales").to_csv(tmp_path / "pool.csv", index=False)
    assert next_ids(neural, read) == first
    pool[1:].to_csv(tmp_path / "pool.csv", index=False)
    assert "another pool" in neural.error(*LABEL, "--status")
    pd.concat([pool, pool[:1]]).to_csv(tmp_path / "pool.csv", index=False)
    assert 'both have the id "T0"' in neural.error(*LABEL, "--status")
    pool[:99].to_csv(tmp_path / "pool.csv", index=False)
    assert "at least 100" in neural.error(*LABEL, "--status")


def test_another_file_is_not_taken_for_the_answers(neural, tickets, tmp_path):
    tickets.to_csv(tmp_path / "answers.csv")
    assert "is not an answers file" in neural.error(*LABEL, "--next", 1, "--out", "sheet.csv")


def test_chosen_rows_are_not_taken_for_a_plain_sample(neural, label_rounds):
    label_rounds(1)
    labels = "pool.csv", "--labels", "answers.csv", "--id", "ticket", "--skip-invalid"
    assert "no plain sample" in neural.error("eval", *labels)
    assert "no plain sample" in neural.error("threshold", *labels, "--precision", 0.9)


def test_rows_of_one_customer_count_once(neural, tickets, read, tmp_path):
    pool = read("pool.csv").assign(customer_id=lambda rows: rows.index // 4)
    pool.to_csv(tmp_path / "pool.csv", index=False)
    assert "--independent" in neural.error(*LABEL, "--status")
    neural(*LABEL, "--group", "customer_id", "--next", 4000, "--out", "sheet.csv")
    customers = read("sheet.csv").merge(pool)["customer_id"]
    assert customers.is_unique and len(customers) > 150


def test_the_stored_answers_of_version_1_open(neural, tmp_path):
    rows = "".join(f"r{i},{'ab'[i % 2]},{0.5 + i / 1000}\n" for i in range(400))
    (tmp_path / "pool.csv").write_text("id,prediction,confidence\n" + rows)
    shutil.copy(FIXTURES / "answers-v1.csv", tmp_path)
    flags = "--precision", 0.8, "--id", "id", "--answers", "answers-v1.csv"
    status = neural.json("label", "pool.csv", *flags)
    assert (status["answered"], status["skipped"], status["met"]) == (59, 1, True)


def test_names_and_ids_match_as_in_other_commands(neural, tickets, read, add, tmp_path):
    pool = read("pool.csv").assign(ticket=[f"{number}.0" for number in range(len(tickets))])
    pool.rename(columns={"text": "Re\u0301sume\u0301"}).to_csv(tmp_path / "pool.csv", index=False)
    neural(*LABEL, "--show", "r\u00e9sum\u00e9", "--next", 1, "--out", "sheet.csv")
    assert read("sheet.csv").iloc[0, 1].startswith("Please help")
    assert add("some.csv", "Ticket,LABEL\n7,sales\n8.00,billing\n")["answered"] == 2


def test_two_columns_of_labels_are_refused(neural, tickets, tmp_path):
    (tmp_path / "two.csv").write_text("ticket,label,label\nT1,sales,billing\n")
    assert '2 columns are named "label"' in neural.error(*LABEL, "--add", "two.csv")


def test_the_data_of_a_log_is_shown_without_the_models_scores(neural, tickets, read, write):
    pool = read("pool.csv")
    write("held.csv", pool.assign(label=tickets.to_numpy()))
    neural("threshold", "held.csv", "--precision", 0.9, "--save", "p.json")
    neural("apply", "p.json", "pool.csv", "--id", "ticket", "--audit", 0.01, "--out", "log.csv")
    more = {"label": tickets.to_numpy(), "output": "Thank you", "amount": 0.5, "x": pool["sales"]}
    write("data.csv", pool.assign(**more, logit_sales=1.5))
    marked = "label", "log.csv", "--marked", "--id", "ticket", "--answers", "checked.csv"
    flags = "--data", "data.csv", "--next", 500, "--out", "sheet.csv"
    notes = neural(*marked, *flags).stderr
    assert list(read("sheet.csv").columns) == ["ticket", "text", "output", "amount", "label"]
    assert '"billing"' in notes and "No more" not in notes
    assert "tells what the model answered" in neural.error(*marked, *flags, "--show", "billing")


def test_ids_that_lost_their_zeros_are_explained(neural, tickets, read, write):
    write("pool.csv", read("pool.csv").assign(ticket=[f"{n:05}" for n in range(len(tickets))]))
    write("filled.csv", pd.DataFrame({"ticket": [190], "label": ["sales"]}))
    assert 'The pool has "00190"' in neural.error(*LABEL, "--add", "filled.csv")
