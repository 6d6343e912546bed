import csv
import subprocess

import numpy as np
import pytest

WORKED_EXAMPLE = """label,p_a,p_b,p_c,site
a,0.80,0.10,0.10,north
b,0.20,0.55,0.25,south
c,0.45,0.15,0.40,north
a,0.30,0.32,0.38,north
"""


@pytest.fixture
def example(tmp_path):
    (tmp_path / "in.csv").write_text(WORKED_EXAMPLE)
    return "in.csv"


def test_two_classes_open_on_the_rarer_one(neural):
    rows = "label,p_no,p_yes\nno,0.9,0.1\nno,0.8,0.2\nno,0.6,0.4\nyes,0.7,0.3\nyes,0.1,0.9\n"
    opening = neural("eval", "-", input=rows).stdout.split("\n\n")[0]
    assert 'It finds 50.00% of the rows of "yes".' in opening
    assert "ROC AUC 0.8333" in opening


def test_the_acceptance_cases_pass(neural, shared):
    cases = sorted((shared / "cases").rglob("*.json"))
    done = subprocess.run([shared / "check", neural.path, *cases], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_the_screen_names_the_view_the_baseline_and_the_mistakes(neural, example):
    lines = neural("eval", example, "--thresholds", "0.7").stdout.splitlines()
    assert "Accuracy 50.00% (baseline, the commonest class: 50.00%)" in lines[0]
    assert any(line.startswith("View top1") for line in lines)
    row = ["0.7", "1", "0", "2", "1", "100.00%", "2.50-100.00", "50.00%", "25.00%"]
    assert row in [line.split() for line in lines]
    assert "  line 4: c taken for a, confidence 0.45" in lines


def test_json_has_whole_counts_and_null_for_the_undefined(neural, example):
    result = neural.json("eval", example, "--thresholds", "0.95,0.7")
    assert [type(result["thresholds"][1][key]) for key in ("tp", "fp", "tn", "fn")] == [int] * 4
    assert result["thresholds"][0]["precision"] is None
    assert result["thresholds"][0]["precision_interval"] is None
    assert result["confusion_matrix"] == [[1, 0, 1], [0, 1, 0], [1, 0, 0]]
    assert result["slices"] is None


def test_slices_are_measured_apart(neural, example):
    north, south = neural.json("eval", example, "--by", "site", "--thresholds", "0.4")["slices"]
    assert (north["slice"], north["rows"], north["accuracy"]) == ("north", 3, 1 / 3)
    assert north["thresholds"][0]["precision"] == 0.5
    assert (south["accuracy"], south["roc_auc"]) == (1, None)


def test_the_curve_has_a_row_for_each_score(neural, example, tmp_path):
    neural("eval", example, "--curve", "curve.csv")
    rows = list(csv.DictReader((tmp_path / "curve.csv").read_text().splitlines()))
    assert [(row["threshold"], row["tp"], row["fp"], row["risk"][:4]) for row in rows] == [
        ("0.8", "1", "0", "0"),
        ("0.55", "2", "0", "0"),
        ("0.45", "2", "1", "0.33"),
        ("0.38", "2", "2", "0.5"),
    ]


@pytest.mark.parametrize("mode", [[], ["--bounded"]])
def test_gates_set_the_exit_status(neural, example, mode):
    holds = ["--require", "precision@0.52>=1"]
    neural("eval", example, *holds, *mode)
    failed = neural("eval", *holds, "--require", "accuracy>=0.9", example, *mode, status=1)
    assert "accuracy>=0.9 FAILS: it is 0.5" in failed.stderr


def test_colour_codes_on_every_row_are_not_binary_data(neural, tmp_path):
    red = "\x1b[31ma\x1b[0m"
    (tmp_path / "in.csv").write_text("label,prediction\n" + f"{red},{red}\n" * 9 + f"b,{red}\n")
    assert neural.json("eval", "in.csv")["accuracy"] == 0.9


def test_class_names_cannot_drive_the_terminal(neural, tmp_path):
    (tmp_path / "in.csv").write_text("label,prediction\n\x1b[2Ja,b\nb,b\n")
    done = neural("eval", "in.csv")
    assert "\x1b" not in done.stdout + done.stderr
    assert "\\x1b[2Ja" in done.stdout
    assert "\x1b[2Ja" in neural.json("eval", "in.csv")["classes"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--bins", "0"], "--bins"),
        (["--thresholds", "high"], "--thresholds"),
        (["--thresholds", "nan"], "finite"),
        (["--thresholds", "90"], "0 to 1"),
        (["--require", "fp@90<=0"], "0 to 1"),
        (["--logits", "--require", "fp@-3<=0"], "0 to 1"),
        (["--positive", "z"], '"a", "b" and "c"'),
        (["--view", "class"], "--positive"),
        (["--logits", "--raw"], "not both"),
        (["--threads", "0"], "--threads"),
        (["--report", "./in.csv"], "would replace it"),
        (["--curve", "absent/curve.csv"], "absent/curve.csv"),
    ],
)
def test_bad_usage_is_named(neural, example, flags, words):
    assert words in neural.error("eval", example, *flags)


@pytest.mark.parametrize("command", ["train", "eval", "threshold", "compare", "predict", "export"])
def test_help_ends_with_an_example(neural, command):
    assert f"neural {command} " in neural(command, "--help").stdout.split("Example")[1]


@pytest.mark.parametrize(
    ("path", "number"), [("/dev/stdout", 1), ("/dev/stderr", 2), ("/dev/fd/3", 3)]
)
def test_a_redirected_stream_is_appended_to(neural, example, tmp_path, path, number):
    (tmp_path / "all.txt").write_text("earlier\n")
    script = f'"$0" eval {example} --curve {path} {number}>> all.txt'
    subprocess.run(["sh", "-c", script, neural.path], cwd=tmp_path, check=True)
    text = (tmp_path / "all.txt").read_text()
    assert text.startswith("earlier\n") and "\n0.55,2,0,2,0,1,1,1,0.5,0,0\n" in text


def test_a_gate_on_an_absent_class_or_slice_is_refused(neural, tmp_path):
    (tmp_path / "in.csv").write_text("label,prediction,site\n1,1,1\n2,1,2\n")
    for key in ("per_class.{}.recall", "slices.{}.accuracy"):
        gate = ["eval", "in.csv", "--by", "site", "--require"]
        neural(*gate, f"{key.format(1)}>=1")
        assert "no figure" in neural.error(*gate, f"{key.format(0)}>=1")


def test_raw_scores_take_any_threshold(neural):
    rows = "label,score\n1,95\n0,91\n0,12\n"
    done = neural("eval", "-", "--raw", "--require", "fp@90<=0", input=rows, status=1)
    assert "FAILS: it is 1" in done.stderr


@pytest.mark.parametrize(
    ("thresholds", "shown"),
    [("0.99,0.5", "0.5"), ("0.99,0.5,0.8,0.6", "0.8"), ("0.99,0.95", "0.99")],
)
def test_slices_show_the_highest_threshold_up_to_ninety(neural, example, thresholds, shown):
    screen = neural("eval", example, "--by", "site", "--thresholds", thresholds).stdout
    assert f"precision@{shown} " in screen


def test_arrays_have_rows_and_text_has_lines(neural, tmp_path):
    (tmp_path / "run.npy.csv").write_text(WORKED_EXAMPLE)
    assert "  line 4: c taken for a" in neural("eval", "run.npy.csv").stdout
    np.savez(tmp_path / "a.npz", label=[0, 1], score=[0.1, 0.2])
    np.savez(tmp_path / "b.npz", label=[1, 0], score=[0.1, 0.2])
    assert "  row 2: 1 taken for 0" in neural("eval", "a.npz").stdout
    assert "a.npz, row 1 has" in neural.error("compare", "a.npz", "b.npz")


def test_the_note_on_an_array_with_labels_apart(neural, tmp_path):
    np.save(tmp_path / "p.npy", [0.2, 0.9])
    np.save(tmp_path / "y.npy", [0, 1])
    note = 'p.npy: the truth is in y.npy; each row is the score of class "1".'
    assert note in neural("eval", "p.npy", "--labels", "y.npy").stderr


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("evaluate", "eval"), ("evla", "eval"), ("treshold", "threshold"), ("Train", "train")],
)
def test_an_unknown_command_is_called_so_with_the_nearest(neural, typed, meant):
    assert f'Unknown command "{typed}". Did you mean "{meant}"?' in neural.error(typed, "x.csv")
    assert "Did you mean" not in neural.error("x.csv")
