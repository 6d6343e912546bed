"""The options for reading, and what an error tells a program."""

import pickle

import neural
import numpy as np
import pandas as pd
import pytest


def test_an_error_has_its_parts_and_pickles():
    with pytest.raises(ValueError) as caught:
        neural.evaluate({"label": [0, 1], "score": [0.1, None]})
    for error in caught.value, pickle.loads(pickle.dumps(caught.value)):
        assert (type(error), error.option) == (neural.Error, "skip_invalid")
        assert "row 2" in error.cause and "skip_invalid=True" in error.remedy
        assert str(error) == f"{error.cause}\n{error.remedy}"


def test_a_saved_prediction_is_the_answer():
    labels, scores = [0, 1, 1], np.array([[0.9, 0.1], [0.7, 0.3], [0.2, 0.8]])
    assert neural.evaluate(labels, scores).accuracy == 2 / 3
    assert neural.evaluate(labels, scores, prediction=labels).accuracy == 1
    table = pd.DataFrame(scores, columns=["p_0", "p_1"]).assign(label=labels, prediction=labels)
    assert neural.evaluate(table).accuracy == 1
    assert neural.evaluate(table, ["p_0", "p_1"]).accuracy == 2 / 3


def test_ids_match_a_frame_to_its_labels_and_name_mistakes(tmp_path):
    pd.DataFrame({"key": list("cba"), "label": [1, 0, 0]}).to_parquet(tmp_path / "truth")
    table = pd.DataFrame({"key": list("abc"), "score": [0.1, 0.8, 0.9]})
    for result in (
        neural.evaluate(table, labels_file=tmp_path / "truth", id="key"),
        neural.evaluate([0, 0, 1], table.score, id=table.key),
    ):
        assert [mistake["id"] for mistake in result.mistakes] == ["b"]


def test_encoding_and_decimal(tmp_path):
    text = "label;score;weight\n{};1;1.500\n{};0;2.500\n".format("жук", "шмель")
    (tmp_path / "in.csv").write_text(text, "cp1251")
    options = {"encoding": "cp1251", "positive": "жук", "weight": "weight"}
    for decimal, weight in (",", 1500), (".", 1.5):
        result = neural.evaluate(tmp_path / "in.csv", decimal=decimal, **options)
        assert (result.classes, result.at(0.5).tp) == (["жук", "шмель"], weight)


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
def test_several_labels_may_be_ignored(dtype):
    scores = np.array([[0.9, 0.1], [np.nan, 0], [0.5, 0.5], [0.7, 0.3]], dtype, order="F")
    result = neural.evaluate(["a", "?", "-", "b"], scores, ignore_label=["?", "-"])
    assert (result.classes, result.accuracy, result.skipped_rows) == (["a", "b"], 0.5, 2)
    assert [mistake["line"] for mistake in result.mistakes] == [4]
