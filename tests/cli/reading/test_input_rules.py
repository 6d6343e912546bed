"""The rules that keep a wrong figure from being printed in silence. Figures are worked by hand."""

import json
import zipfile

import numpy as np
import pytest


@pytest.fixture
def records(tmp_path):
    def run(rows):
        (tmp_path / "in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        return "in.jsonl"

    return run


TUNED = (
    "truth,answer_pred,p_no,p_yes yes,yes,0.7,0.3 yes,yes,0.2,0.8 no,no,0.9,0.1 yes,no,0.85,0.15"
)


def test_a_saved_prediction_is_the_answer_and_scores_give_the_areas(neural, write):
    write(a=TUNED)
    done = neural("eval", "a.csv", "--thresholds", "0.5", "--json")
    result = json.loads(done.stdout)
    assert result["accuracy"] == 3 / 4 and result["confusion_matrix"] == [[1, 0], [1, 2]]
    assert result["per_class"][1]["roc_auc"] == 1
    # The first row's answer has a confidence of 0.3, though another class has 0.7.
    assert [result["thresholds"][0][count] for count in ("tp", "fp", "fn")] == [2, 1, 1]
    assert "In 1 row the prediction" in " ".join(done.stderr.split())
    assert neural.json("eval", "a.csv", "--scores", "p_no,p_yes")["accuracy"] == 2 / 4


def test_a_prediction_that_only_ties_changes_nothing(neural, write):
    write(a="label,prediction,p_a,p_b a,b,0.5,0.5 b,b,0.1,0.9")
    assert "highest-scored" not in neural("eval", "a.csv").stderr


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("category,key,pred art,A,A art,B,C law,C,C law,A,B", '--label "key"'),
        ("sick,label,score 0,0,0.9 1,1,0.8 1,0,0.6 0,0,0.7 1,1,0.95 0,0,0.55", "--label"),
        ("label,pred,score 0,1,0.1 1,2,0.9 0,1,0.2 1,2,0.7 0,2,0.6 1,1,0.3", "--scores"),
        ("label,score 0,0.1 0.25,0.4 1,0.9", "0.25"),
    ],
)
def test_a_guess_that_does_not_fit_is_refused(neural, write, lines, words):
    write(a=lines)
    assert words in neural.error("eval", "a.csv")


def test_another_models_classes_are_no_confidence(neural, write):
    write(a="label,old_pred,new_pred 0,0,0 1,0,1 2,1,2 1,1,0")
    result = neural.json("eval", "a.csv", "--prediction", "new_pred")
    assert result["accuracy"] == 3 / 4 and result["roc_auc"] is None


def test_a_reversed_score_is_warned_of(neural, write):
    write(a="label,score " + " ".join(f"{int(i < 20)},{i / 40}" for i in range(40)))
    assert "reversed" in neural.json("eval", "a.csv")["warnings"][0]


def test_scores_in_the_order_of_strings_are_not_misread(neural, tmp_path):
    labels = (np.arange(600) % 12).astype(str)
    classes = sorted(set(labels))
    scores = np.where(labels[:, None] == classes, 0.89, 0.01)
    np.savez(tmp_path / "a.npz", label=labels, scores=scores)
    assert "--classes" in neural.error("eval", "a.npz")
    assert neural.json("eval", "a.npz", "--classes", ",".join(classes))["accuracy"] == 1


def test_an_ignored_label_shifts_no_class(neural, tmp_path):
    labels = np.array([0, 1, 3, -100] * 30)
    np.savez(tmp_path / "a.npz", label=labels, scores=np.eye(4)[np.maximum(labels, 0)])
    assert "--ignore-label" in neural.error("eval", "a.npz")
    result = neural.json("eval", "a.npz", "--ignore-label=-100")
    assert (result["rows"], result["skipped_rows"], result["accuracy"]) == (90, 30, 1)


class TestTwoFiles:
    @pytest.fixture(autouse=True)
    def files(self, write):
        write(
            a="key,score u,0.9 v,0.2 w,0.4 x,0.8",
            y="name,label v,0 u,1 x,1 w,1",
            same="key,label v,0 u,1 x,1 w,1",
        )

    def test_any_column_of_unique_values_must_agree(self, neural):
        assert "--id" in neural.error("eval", "a.csv", "--labels", "y.csv")

    def test_ids_match_rows_and_name_mistakes(self, neural):
        result = neural.json("eval", "a.csv", "--labels", "same.csv", "--id", "key")
        assert result["accuracy"] == 3 / 4
        assert [mistake["id"] for mistake in result["mistakes"]] == ["w"]

    def test_an_id_without_a_partner(self, neural, write):
        write(same="key,label v,0 u,1 x,1 z,0")
        flags = "eval", "a.csv", "--labels", "same.csv", "--id", "key"
        assert 'line 4: the id "w"' in neural.error(*flags)
        result = neural.json(*flags, "--skip-invalid")
        assert (result["rows"], result["skipped_rows"]) == (3, 2)

    def test_compare_matches_by_id(self, neural, write):
        write(
            a="key,label,score u,1,0.9 v,0,0.2 w,1,0.4 x,0,0.1",
            b="key,label,score w,1,0.7 x,0,0.3 u,1,0.8 v,0,0.1",
        )
        assert "--id" in neural.error("compare", "a.csv", "b.csv")
        result = neural.json("compare", "a.csv", "b.csv", "--id", "key")
        assert (result["only_a_right"], result["only_b_right"]) == (0, 1)


def test_the_decimal_mark_is_asked_for_only_where_it_is_open(neural, write):
    write(a="label;score;w;note 1;1;1.500;0,5 0;1;1;0,5")
    assert "--decimal" in neural.error("eval", "a.csv", "--weight", "w")
    for mark, weight in ((".", 1.5), (",", 1500)):
        result = neural.json("eval", "a.csv", "--weight", "w", "--decimal", mark)
        assert result["accuracy"] == pytest.approx(weight / (weight + 1))
    assert neural.json("eval", "a.csv")["accuracy"] == 1 / 2


@pytest.mark.parametrize(
    ("lines", "classes"),
    [
        ("label,pred 1,1.0 2.0,2", ["1", "2"]),
        ("label,pred 1.1,1.1 1.10,1.10 x,x x,x y,y", ["1.1", "1.10", "x", "y"]),
        ("label,pred caf\u00e9,cafe\u0301 tea,tea", ["caf\u00e9", "tea"]),
    ],
)
def test_labels_are_merged_only_when_that_is_safe(neural, write, lines, classes):
    write(a=lines)
    result = neural.json("eval", "a.csv")
    assert sorted(result["classes"]) == classes and result["accuracy"] == 1


def test_with_an_open_set_no_answer_is_a_wrong_one(neural, write):
    write(a="label,pred a,a b, b,b a,a")
    assert "--open-set" in neural.error("eval", "a.csv")
    assert neural.json("eval", "a.csv", "--open-set")["accuracy"] == 3 / 4


def test_paths_and_positions_name_columns(neural, records, write):
    name = records(
        {"meta": {"gold": gold}, "votes": [{"pick": pick}], "answers": [[a, "x"], [1 - a, "y"]]}
        for gold, pick, a in ((0, 0, 0.8), (1, 0, 0.3), (1, 1, 0.4))
    )
    truth = "eval", name, "--label", "meta.gold"
    assert neural.json(*truth, "--prediction", "votes.0.pick")["accuracy"] == 2 / 3
    assert neural.json(*truth, "--scores", "answers.*.0")["accuracy"] == 1
    write(a="first,second 0.9,1 0.6,0")
    assert neural.json("eval", "a.csv", "--label", 2, "--scores", 1)["accuracy"] == 1 / 2


def test_any_encoding_can_be_named(neural, tmp_path):
    (tmp_path / "a.csv").write_bytes("label,pred\n猫,猫\n犬,猫\n".encode("shift_jis"))
    assert neural.json("eval", "a.csv", "--encoding", "shift_jis")["classes"] == ["犬", "猫"]
    assert "klingon" in neural.error("eval", "a.csv", "--encoding", "klingon")


@pytest.mark.parametrize(
    "text",
    [
        "label,score\n# checked by the night shift\n1,0.9\n0,0.6\n",
        " label | score \n-------+-------\n     1 |   0.9\n     0 |   0.6\n(2 rows)\n\n",
        "label,score,ratio\n1,0.9,#NUM!\n0,0.6,#REF!\n",
        '{"label": 1, "score": 0.9, "text": "\\ud83d"}\n{"label": 0, "score": 0.6, "text": ""}\n',
        'text,label,score\n"a \\"b\\", c",1,0.9\nd,0,0.6\n',
    ],
)
def test_ordinary_clutter_is_passed_over(neural, tmp_path, text):
    (tmp_path / "a.txt").write_text(text)
    result = neural.json("eval", "a.txt")
    assert (result["rows"], result["accuracy"]) == (2, 1 / 2)


def test_unused_arrays_of_objects_and_dates_are_passed_over(neural, tmp_path):
    others = {"notes": np.array([{}, None]), "day": np.array(["2024-01-01"] * 2, "datetime64[D]")}
    np.savez(tmp_path / "a.npz", label=[1, 0], score=[0.9, 0.6], **others)
    assert neural.json("eval", "a.npz")["accuracy"] == 1 / 2


def test_a_folder_of_parts_and_an_archive_are_one_table(neural, tmp_path):
    for day, row in (("mon", "1,0.9"), ("tue", "0,0.6")):
        (tmp_path / "out" / f"day={day}").mkdir(parents=True)
        (tmp_path / "out" / f"day={day}" / "part-0.csv").write_text(f"label,score\n{row}\n")
    (tmp_path / "out/_SUCCESS").touch()
    slices = neural.json("eval", "out", "--by", "day")["slices"]
    assert [(one["slice"], one["accuracy"]) for one in slices] == [("mon", 1), ("tue", 0)]
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", "label,score\n1,0.9\n0,0.6\n")
    assert neural.json("eval", "a.zip")["accuracy"] == 1 / 2


@pytest.mark.parametrize("flag", ["--report", "--plot", "--curve"])
def test_no_output_replaces_a_file_of_another_kind(neural, write, tmp_path, flag):
    write(a="label,score 1,0.9 0,0.2", b="label,score 1,0.8 0,0.3")
    before = (tmp_path / "a.csv").read_text()
    assert "a.csv" in neural.error("eval", flag, "a.csv", "b.csv")
    assert (tmp_path / "a.csv").read_text() == before
    for _ in range(2):
        neural("eval", "b.csv", flag, "own")


def test_a_float32_threshold_keeps_its_ties_in_float64(neural, tmp_path):
    scores = np.repeat(np.float32([0.9, 0.7, 0.1]), [300, 200, 10])
    np.savez(tmp_path / "a.npz", label=np.ones(510, int), score=scores)
    choice = neural.json("threshold", "a.npz", "--recall", 0.85)
    assert (scores.astype(float) >= choice["threshold"]).sum() == choice["tp"] == 500


def test_train_and_predict_read_what_eval_reads(neural, records, write, read):
    rows = [
        {"key": i, "cost": f"${i * 37 % 100 * 50:,}", "y": i * 37 % 100 > 49} for i in range(200)
    ]
    name = records([*rows, {"key": 200, "cost": "$5", "y": None}])
    flags = "--id", "key", "--hidden", 8, "--holdout", 0
    assert "line 201" in neural.error("train", name, *flags)
    assert neural.json("train", name, *flags, "--skip-invalid")["train_rows"] == 200
    write(a="key,cost a,100", b="cost,key 4900,b much,c")
    files = "run/model.safetensors", "a.csv", "b.csv"
    neural("predict", *files, "--id", "key", "--skip-invalid", "--out", "out.csv")
    decided = read("out.csv")
    assert decided[["key", "prediction"]].values.tolist()[:2] == [["a", False], ["b", True]]
    assert decided[["key", "decision"]].values.tolist()[2:] == [["c", "review"]]
