"""Encodings, separators and headers."""

import json

import pytest

ROWS = [("café", "café"), ("thé", "café"), ("thé", "thé")]
CSV = "label,prediction\n" + "".join(f"{a},{b}\n" for a, b in ROWS)
JSONL = "".join(f'{{"label": "{a}", "prediction": "{b}"}}\n' for a, b in ROWS)
TINY = "--holdout", 0, "--epochs", 1, "--threads", 1


@pytest.fixture
def write(tmp_path):
    return lambda text, code="utf-8", name="in": (tmp_path / name).write_bytes(text.encode(code))


@pytest.mark.parametrize("text", [CSV, JSONL])
@pytest.mark.parametrize("code", ["cp1252", "utf-16-le", "utf-16-be"])
def test_nothing_is_guessed_about_an_encoding(neural, write, text, code):
    write(text, code)
    assert "--encoding" in neural.error("eval", "in")
    assert neural.json("eval", "in", "--encoding", code)["classes"] == ["café", "thé"]


@pytest.mark.parametrize("code", ["utf-8-sig", "cp932"])
def test_pythons_names_of_encodings(neural, write, code):
    write("label,prediction\n表①,表①\n髙,表①\n", code)
    assert set(neural.json("eval", "in", "--encoding", code)["classes"]) == {"表①", "髙"}


@pytest.mark.parametrize(
    "text",
    [
        "label,p_b,note\na,0.1,ok\nb,0.8,déjà\n",
        '{"label":"a","p_b":0.1,"note":"ok"}\n\n{"label":"b","p_b":0.8,"note":"déjà"}\n',
    ],
)
def test_only_a_column_in_use_must_be_utf8(neural, write, text):
    write(text, "cp1252")
    assert neural.json("eval", "in")["accuracy"] == 1
    for command, *flags in (("eval", "--by", "note"), ("eval", "--id", "note"), ("train", *TINY)):
        message = neural.error(command, "in", *flags)
        assert "line 3, column note" in message and "--encoding" in message


def test_a_model_reads_no_text_that_is_not_utf8(neural, write):
    rows = "city,label\n" + "".join(["Москва", ",a\n", "Казань", ",b\n"]) * 20
    write(rows)
    neural("train", "in", *TINY)
    write(rows, "cp1251")
    assert "--encoding" in neural.error("predict", "run/model.safetensors", "in", "--skip-invalid")


@pytest.mark.parametrize(
    ("sign", "name"), [("^", "^"), ("\t", "tab"), ("\t", "\\t"), (" ", "space")]
)
def test_a_separator_can_be_named(neural, write, sign, name):
    write("label|prediction\na;b,c|a;b,c\nd;e,f|a;b,c\n".replace("|", sign))
    assert neural.json("eval", "in", "--separator", name)["classes"] == ["a;b,c", "d;e,f"]
    assert "--separator" in neural.error("eval", "in", "--separator", "::")


def test_a_first_row_of_words_is_the_header_unless_told_otherwise(neural, write):
    write("cat,dog\ndog,cat\ncat,dog\ncat,cat\n")
    flags = "--label", 1, "--prediction", 2, "--json"
    done = neural("eval", "in", *flags)
    assert json.loads(done.stdout)["rows"] == 3 and "--no-header" in done.stderr
    assert json.loads(neural("eval", "in", *flags, "--no-header").stdout)["rows"] == 4


def test_a_header_of_numbers_can_be_declared(neural, write):
    write("0,0.5\n1,0.9\n0,0.2\n")
    assert neural.json("eval", "in")["rows"] == 3
    assert neural.json("eval", "in", "--header", "--label", 1, "--scores", 2)["rows"] == 2


@pytest.mark.parametrize("first", ["1 322,99;2 473", "$5;(3)", "unknown;4", ";"])
def test_an_odd_first_row_is_no_header(neural, write, first):
    rows = "".join(f"{'xy'[i % 2]};{i % 7},5;{i % 5};{'ab'[i % 2]}\n" for i in range(40))
    write(f"shop;price;units;status\nz;{first};c\n{rows}")
    assert neural.json("train", "in", "--label", "status", *TINY)["train_rows"] == 41


def test_what_stands_above_a_table_is_skipped_with_a_note(neural, write):
    write("Results of March\n\n" + CSV)
    assert "the table begins in line 3" in neural("eval", "in").stderr


def test_no_empty_row_is_dropped_in_silence(neural, write):
    write("label,p_b\na,0.1\n,\n\nb,0.8\n,\n,\n")
    assert "all their cells are empty: 1." in neural("eval", "in").stderr
    neural("threshold", "in", "--best-f1", "--save", "policy.json")
    write('p_b\n0.9\n""\n0.1\n')
    assert "line 3" in neural.error("apply", "policy.json", "in")
    assert len(neural("apply", "policy.json", "in", "--skip-invalid").stdout.splitlines()) == 4


def test_a_file_that_is_mapped_gives_the_rows_that_a_pipe_does(neural, write):
    note = '"' + "two\r\nlines, " * 40 + '"'
    rows = [f"{'ab'[i % 3 == 0]},{i % 997 / 997},{note}\r\n" for i in range(22_000)]
    text = "\ufefflabel,p_b,note\r\n" + "".join(rows)
    write(text)
    mapped, piped = (
        neural.json("eval", "in"),
        json.loads(neural("eval", "-", "--json", input=text).stdout),
    )
    assert mapped["rows"] == 22_000 and mapped["roc_auc"] == piped["roc_auc"]
    assert [one["line"] for one in mapped["mistakes"]] == [one["line"] for one in piped["mistakes"]]


def test_lists_that_cannot_be_read_are_not_all_one_value(neural, write):
    rows = [{"label": "ab"[i], "p_b": 0.1 + 0.7 * i, "turns": [{"by": "xy"[i]}]} for i in (0, 1)]
    write(json.dumps(rows))
    assert neural.json("eval", "in")["accuracy"] == 1
    assert "column turns" in neural.error("train", "in", *TINY)


def test_an_empty_row_keeps_its_place_among_the_answers(neural, write):
    write("label,p_a,p_b\n" + "a,0.9,0.1\nb,0.2,0.8\n" * 20)
    neural("threshold", "in", "--best-f1", "--save", "policy.json")
    neural("train", "in", *TINY)
    write('p_a,p_b\n0.9,0.1\n,\n\n0.2,0.8\n"",""\n')
    assert "line 3" in neural.error("apply", "policy.json", "in")
    for command in (
        ("apply", "policy.json", "--skip-invalid"),
        ("predict", "run/model.safetensors"),
    ):
        assert len(neural(*command, "in").stdout.splitlines()) == 5
