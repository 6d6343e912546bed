import json
import subprocess

import numpy as np
import pandas as pd
import pytest

FILLERS = [
    "please",
    "my",
    "our",
    "the",
    "today",
    "again",
    "order",
    "note",
    "account",
    "about",
    "with",
    "this",
    "still",
    "very",
]
KEYWORDS = {"billing": ["refund", "invoice"], "login": ["password", "locked"], "post": ["parcel"]}


def tickets(rows, seed=0, keywords=KEYWORDS, fillers=FILLERS, space=" "):
    """One word of each message tells its team."""
    random = np.random.default_rng(seed)
    teams = random.choice(list(keywords), rows)
    words = [[*random.choice(fillers, 6), random.choice(keywords[team])] for team in teams]
    return pd.DataFrame(
        {"said": [space.join(random.permutation(w)) for w in words], "label": teams}
    )


@pytest.fixture
def predict(neural, write, read):
    def answers(frame, *flags):
        write("new.csv", pd.DataFrame(frame))
        neural("predict", "run/model.safetensors", "new.csv", "--out", "out.csv", *flags)
        return read("out.csv")

    return answers


@pytest.fixture
def trained(neural, write):
    write("t.csv", tickets(900).assign(id=range(900)))
    return neural.json("train", "t.csv", "--epochs", 6)


def test_the_acceptance_cases_pass(neural, shared):
    subprocess.run([shared / "check", neural.path, shared / "acceptance/text.json"], check=True)


def test_free_text_is_found_learnt_and_certified(neural, trained, predict):
    assert trained["options"]["model"] == "text"
    assert trained["holdout"]["accuracy"] == 1
    neural(
        "threshold", "run/holdout.csv", "--precision", 0.95, "--save-to", "run/model.safetensors"
    )
    new = tickets(100, seed=1)
    answers = predict(new.assign(said=new.said.str.upper()))
    assert answers.prediction.tolist() == new.label.tolist()
    assert (answers.decision == "accept").mean() > 0.9


def test_texts_unlike_those_of_training_go_to_review(trained, predict):
    odd = ["", " ... ", "N/A", "Где моя посылка?", "xqzt vvkj", "please note my order today"]
    answers = predict({"said": [*odd, "Refund my order, Ms Smith"], "n": range(7)})
    assert answers.unusual.tolist() == [1] * 6 + [0]
    assert answers.decision.tolist() == ["review"] * 6 + ["accept"]


def test_bits_depend_on_neither_threads_nor_batches(neural, write, contents, predict):
    write("t.csv", tickets(600))
    for threads, out in ((1, "one"), (3, "run")):
        neural("train", "t.csv", "--epochs", 2, "--threads", threads, "--out", out)
    assert contents("one")["model.safetensors"] == contents("run")["model.safetensors"]
    new = tickets(150, seed=1)
    together = predict(new, "--threads", 2).confidence.tolist()
    assert predict(new[140:141], "--threads", 1).confidence.tolist() == together[140:141]


@pytest.mark.parametrize(
    ("words", "space"),
    [
        ("返金|配達|今日|注文|私の|です|まだ|お願い|確認", ""),
        ("возврат|посылка|мой|заказ|снова|очень|для|это|где", " "),
        ('😡|👍🏽|<b>ok|a,b|"so"|x\ny|=1+1|مرحبا|é', " "),
    ],
)
def test_any_script_is_learnt(neural, write, words, space):
    first, second, *fillers = words.split("|")
    write("t.csv", tickets(400, 0, {"a": [first], "b": [second]}, fillers, space))
    assert neural.json("train", "t.csv", "--epochs", 10)["holdout"]["accuracy"] > 0.98


def test_texts_numbers_categories_and_dates_share_one_model(neural, write, predict):
    """The class takes both texts, the amount and the plan. A text may be empty here."""
    rows = tickets(2500)
    random = np.random.default_rng(5)
    other = tickets(2500, 1, {"x": ["refund"], "y": ["parcel"]})
    rows["reply"] = other.said.where((other.label == "x") | (random.random(2500) < 0.5))
    rows["amount"] = random.normal(100, 5, 2500) + 50 * (large := random.integers(2, size=2500))
    rows["plan"] = random.choice(["free", "gold"], 2500)
    rows["day"] = np.datetime64("2024-01-01") + random.integers(300, size=2500)
    rows["label"] += other.label + large.astype(str) + rows.plan
    write("t.csv", rows)
    assert neural.json("train", "t.csv")["holdout"]["accuracy"] > 0.9
    assert predict(rows[rows.reply.isna()]).unusual.mean() < 0.1


def test_idle_remarks_do_a_table_no_harm(neural, write):
    x, y = np.random.default_rng(3).normal(size=(2, 1500))
    write("t.csv", tickets(1500).assign(x=x, y=y, label=x * y > 0))
    run = neural.json("train", "t.csv", "--epochs", 6)
    assert run["options"]["model"] == "text" and run["holdout"]["accuracy"] > 0.95


@pytest.mark.parametrize(
    ("name", "pattern", "model"),
    [
        ("x", "Smith{}, Mr. John Henry", "ensemble"),
        ("x", "{} Long Acre Road", "ensemble"),
        ("x", "https://example.com/a/b?c={}", "ensemble"),
        ("x", "ab12-cd34-ef56-{}", "ensemble"),
        ("x", "red shoes{}", "ensemble"),
        ("search_query", "red shoes{}", "text"),
        ("x", "cannot log in{}", "text"),
        ("x", "WHERE IS MY CARD{}", "text"),
        ("x", "Why The Markets Fell Again On Day{}", "text"),
    ],
)
def test_names_links_and_codes_are_no_free_text(neural, write, name, pattern, model):
    rows = pd.DataFrame({name: map(pattern.format, range(60)), "size": [1, 2, 4] * 20})
    write("t.csv", rows.assign(label=["a", "b"] * 30))
    assert neural.json("train", "t.csv", "--epochs", 1)["options"]["model"] == model


def test_flags_settle_what_is_text(neural, write):
    rows = tickets(200).assign(code=[f"c{i % 9}" for i in range(200)])
    write("t.csv", rows)
    model = lambda *flags: neural.json("train", "t.csv", "--epochs", 1, *flags)["options"]["model"]  # noqa: E731
    assert model("--categorical", "said") == "ensemble"
    assert model("--ignore", "said", "--text", "code") == "text"
    assert "only the text model reads" in neural("train", "t.csv", "--model", "mlp").stderr
    for flags, message in [
        (["--text", "nope"], '"nope"'),
        (["--text", "said", "--categorical", "said"], "both"),
        (["--text", "said", "--model", "mlp"], "cannot read free text"),
        (["--ignore", "said", "--model", "text"], "--text"),
        (["--hidden", 8], "takes no --hidden"),
        (["--dropout", 1], "--dropout"),
    ]:
        assert message in neural.error("train", "t.csv", *flags)


def test_weights_decide_between_labels_that_disagree(neural, write, predict):
    rows = tickets(400, 0, {"a": ["refund"], "b": ["refund"]})
    write("t.csv", rows.assign(w=np.where(rows.label == "b", 9, 1)))
    neural("train", "t.csv", "--weight", "w", "--epochs", 4)
    assert (predict(tickets(50, 1, {"b": ["refund"]})).prediction == "b").mean() > 0.9


def test_rows_of_no_class_count_as_wrong_and_are_mostly_gated(neural, write, read):
    write("t.csv", tickets(1500, 0, KEYWORDS | {"none": ["the"]}))
    neural("train", "t.csv", "--other", "none", "--epochs", 6)
    holdout = read("run/holdout.csv")
    assert holdout.unusual[holdout.label == "none"].mean() > 0.8
    assert holdout.unusual[holdout.label != "none"].mean() < 0.05


def test_a_long_text_is_cut_with_a_note(neural, write, predict):
    rows = tickets(300)
    rows.loc[0, "said"] *= 1000
    write("t.csv", rows)
    assert "1 text is cut" in neural("train", "t.csv", "--epochs", 3).stderr
    start = "refund " + "é" * 9000
    answers = predict({"said": [start, start + " password" * 1000]})
    assert answers.confidence[0] == answers.confidence[1]


def test_onnx_export_says_that_it_cannot_hold_the_model(neural, trained):
    message = neural.error("export", "run/model.safetensors", "--onnx", "m.onnx")
    assert "ONNX cannot hold" in message
    assert not (neural.folder / "m.onnx").exists()


def test_a_model_file_holds_no_word_and_is_checked(neural, trained, write):
    stored = (neural.folder / "run/model.safetensors").read_bytes()
    assert b"refund" not in stored
    length = int.from_bytes(stored[:8], "little")
    header = json.loads(stored[8 : 8 + length])
    write("new.csv", tickets(3))
    keys = next(name for name in header if name.endswith("ngrams"))
    start = 8 + length + header[keys]["data_offsets"][0]
    twice = stored[: start + 16] + stored[start : start + 16] + stored[start + 32 :]
    (neural.folder / "bad.safetensors").write_bytes(twice)
    assert "n-gram twice" in neural.error("predict", "bad.safetensors", "new.csv")


def test_banking77_meets_its_target(neural, shared):
    train, test = (shared / f"data/text/banking77-{part}.csv.gz" for part in ("train", "test"))
    run = neural.json("train", train, "--test", test, "--holdout", 0)
    assert run["test"]["aurc"] <= 0.0108
