"""No output replaces a file of another kind, an input, or what someone has added."""

import re
import shutil

import neural
import numpy as np
import pandas as pd
import pytest

RUN = "run/model.safetensors"
# Each command's outputs, by the kind of file that they write.
FLAGS = [
    ("curve", "eval held.csv --curve"),
    ("plot", "eval held.csv --plot"),
    ("evaluation", "eval held.csv --report"),
    ("comparison", "compare held.csv other.csv --report"),
    ("decision", "threshold held.csv --precision 0.8 --report"),
    ("policy", "threshold held.csv --precision 0.8 --save"),
    ("audit", "audit p.json held.csv --report"),
    ("decisions", "apply p.json held.csv --out"),
    ("decisions", f"predict {RUN} new.csv --out"),
    ("sheet", "label new.csv --precision 0.8 --answers answers.csv --next 5 --out"),
    ("onnx", f"export {RUN} --onnx"),
]
OTHERS = {
    "config": b'{"database": "prod"}\n',
    "page": b"<!DOCTYPE html>\n<html><body>Mine</body></html>\n",
    "drawing": b'<svg xmlns="http://www.w3.org/2000/svg"></svg>\n',
    "answers": b"id,prediction,confidence\n1,a,0.9\n",
    "note": b"mine",
}


@pytest.fixture
def work(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    scores = random.random(400).round(4)
    rows = pd.DataFrame({"label": (scores + random.normal(0, 0.1, 400) > 0.5) * 1, "p_1": scores})
    rows.to_csv("held.csv", index=False)
    rows.assign(p_1=scores**2).to_csv("other.csv", index=False)
    rows[["p_1"]].to_csv("new.csv", index=False)
    command("threshold", "held.csv", "--precision", 0.8, "--save", "p.json")
    return tmp_path


@pytest.fixture
def files(command, work):
    """The bytes of a file of each kind."""
    command("train", "held.csv", "--model", "mlp", "--epochs", 20, "--holdout", 0.5)
    files = dict(OTHERS)
    for name in ("model.safetensors", "holdout.csv", "history.json", "report.html"):
        files[name.removesuffix(".safetensors")] = (work / "run" / name).read_bytes()
    command("threshold", "run/holdout.csv", "--best-f1", "--save-to", RUN)
    files["certified"] = (work / RUN).read_bytes()
    for kind, line in FLAGS:
        command(*line.split(), f"{kind}.out")
        files[kind] = (work / f"{kind}.out").read_bytes()
    return files


def test_each_flag_replaces_only_its_own_kind(command, work, files):
    for kind, line in FLAGS:
        for other, content in files.items():
            (work / "target").write_bytes(content)
            if other == kind:
                command(*line.split(), "target")
                continue
            assert "--overwrite" in command.error(*line.split(), "target"), (line, other)
            assert (work / "target").read_bytes() == content, (line, other)
        (work / "target").write_bytes(b"mine")
        command(*line.split(), "target", "--overwrite")
        assert (work / "target").read_bytes()[:10] != b"mine"


def test_no_flag_replaces_an_input_or_writes_another_format(command, work, files):
    for _, line in FLAGS:
        for source in [word for word in line.split() if (work / word).is_file()]:
            (work / "alias").unlink(missing_ok=True)
            (work / "alias").symlink_to(source)
            assert "is an input" in command.error(*line.split(), "alias", "--overwrite"), line
        assert ".xlsx" in command.error(*line.split(), "out.xlsx", "--overwrite")
    assert not (work / "out.xlsx").exists()
    assert "two outputs" in command.error("eval", "held.csv", "--plot", "x", "--report", "./x")


def test_train_and_save_to_touch_no_file_of_another_kind(command, work, files):
    names = [
        "model.safetensors",
        "holdout.csv",
        "history.json",
        "report.html",
        "checkpoint.safetensors",
    ]
    for other, content in files.items():
        for name in (name for name in names if not name.startswith(other)):
            shutil.rmtree(work / "mine", ignore_errors=True)
            (work / "mine").mkdir()
            (work / "mine" / name).write_bytes(content)
            command.error("train", "held.csv", "--epochs", 1, "--holdout", 0.5, "--out", "mine")
            assert (work / "mine" / name).read_bytes() == content, (name, other)
        if other not in ("model", "certified"):
            (work / "target").write_bytes(content)
            command.error("threshold", "run/holdout.csv", "--best-f1", "--save-to", "target")
            assert (work / "target").read_bytes() == content


def test_label_keeps_its_answers_and_its_policy_off_other_files(command, work, files):
    for other, content in files.items():
        (work / "target").write_bytes(content)
        label = "label", "new.csv", "--precision", 0.8, "--status", "--answers"
        command.error(*label, "target")
        if other != "policy":
            command.error(*label, "answers.csv", "--save", "target")
        assert (work / "target").read_bytes() == content, other


def test_each_method_of_python_replaces_only_its_own_kind(work, files):
    (work / "plain").write_bytes(files["model"])
    evaluation, policy = neural.evaluate("held.csv"), neural.Policy.load("p.json")
    plain, certified = neural.MLPClassifier.load("plain"), neural.MLPClassifier.load(RUN)
    for kinds, write in (
        (["evaluation"], evaluation.report),
        (["plot"], evaluation.plot),
        (["comparison"], neural.compare("held.csv", "other.csv").report),
        (["audit"], policy.audit("held.csv").report),
        (["decision"], neural.certify("held.csv", precision=0.8).report),
        (["policy"], policy.save),
        (["model"], plain.save),
        (["model", "certified"], certified.save),
        (["onnx"], plain.export_onnx),
    ):
        for other, content in files.items():
            (work / "target").write_bytes(content)
            if other not in kinds:
                with pytest.raises(neural.Error, match="overwrite=True"):
                    write("target")
                assert (work / "target").read_bytes() == content, (write, other)
            write("target", overwrite=other not in kinds)
        with pytest.raises(neural.Error, match=r"\.pkl"):
            write("out.pkl")


def test_a_file_that_someone_has_added_to_stays(command, work, files):
    lines = dict(reversed(FLAGS))
    log = command(*lines["decisions"].split()[:-1]).stdout.encode()
    header, _, rows = log.partition(b"\n")
    for kind, content in (
        ("decisions", header + b",label\n" + rows.replace(b"\n", b",1\n")),
        ("decisions", b"checked," + re.sub(rb"\n(?=.)", b"\nyes,", log)),
        ("decisions", header + b"\n" + rows.replace(b"\n", b",1\n", 1)),
        ("decisions", log + log),
        ("policy", files["policy"].replace(b"{", b'{"approved_by": "QA",', 1)),
        ("curve", files["curve"] + b"chosen,0.5\n"),
        ("evaluation", files["evaluation"].replace(b"<main>", b"<main><p>Signed off</p>", 1)),
    ):
        (work / "target").write_bytes(content)
        assert "--overwrite" in command.error(*lines[kind].split(), "target")
        assert (work / "target").read_bytes() == content


def test_a_column_that_was_filled_in_is_not_emptied_again(command, work):
    pd.read_csv("new.csv").assign(verdict="").to_csv("new.csv", index=False)
    line = ["apply", "p.json", "new.csv", "--keep", "verdict", "--out", "log.csv"]
    command(*line)
    command(*line, "--shortlist", 2)
    pd.read_csv("log.csv").assign(verdict="right").to_csv("log.csv", index=False)
    assert '"verdict"' in command.error(*line)


@pytest.mark.parametrize("letters", [400, 2000])
def test_a_long_log_is_judged_by_as_many_rows_and_searched_to_its_end(command, work, letters):
    pd.read_csv("new.csv").assign(note="x" * letters).to_csv("new.csv", index=False)
    line = ["apply", "p.json", "new.csv", "--out", "log.csv"]
    for _ in range(2):
        command(*line, "--keep", "note")
    assert "would lose" in command.error(*line)
    lines = (work / "log.csv").read_text().splitlines(keepends=True)
    for cause, changed in (
        ("edited", [*lines[:190], re.sub("accept|review", "mine", lines[190]), *lines[191:]]),
        ("several runs", lines + lines[:2]),
    ):
        (work / "log.csv").write_text("".join(changed))
        assert cause in command.error(*line, "--keep", "note")


def test_no_table_is_written_into_an_input_folder(command, work):
    (work / "parts").mkdir()
    shutil.copy("held.csv", "parts/a.csv")
    for name in ("parts/a.csv", "parts/new.csv"):
        assert "input" in command.error("apply", "p.json", "parts", "--out", name, "--overwrite")
    for _ in range(2):
        assert command.json("eval", "parts", "--report", "parts/report.html")["rows"] == 400
