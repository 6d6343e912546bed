"""neural.evaluate on data frames, their columns, and files."""

import datetime

import neural
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

CLASSES = ["cat", "dog", "eel"]
TABLES = {"pandas": pd.DataFrame, "polars": pl.DataFrame, "arrow": pa.table, "dict": dict}
each_table = pytest.mark.parametrize("make", TABLES.values(), ids=TABLES)


def figures(result):
    return result.classes, result.confusion_matrix, result.thresholds, result.average_precision


@pytest.fixture
def columns(predictions):
    labels, scores = predictions
    named = {f"p_{name}": scores[:, i].copy() for i, name in enumerate(CLASSES)}
    return {"id": np.arange(len(labels)) + 2**60, "label": [CLASSES[i] for i in labels], **named}


@pytest.fixture
def expected(predictions):
    return figures(neural.evaluate(*predictions, classes=CLASSES))


@each_table
def test_a_table_needs_no_options(make, columns, expected):
    days = [datetime.date(2020, 1, 1 + row % 2) for row in range(3000)]
    result = neural.evaluate(make(columns | {"day": days}), by="day")
    assert figures(result) == expected
    assert [one["rows"] for one in result.slices] == [1500, 1500]
    assert "p_cat" in " ".join(result.notes)


@each_table
def test_score_columns_go_by_name(make, columns, expected):
    scores = make({name: columns[name] for name in ("p_eel", "p_cat", "p_dog")})
    result = neural.evaluate(make(columns)["label"], scores)
    assert (result.classes, result.thresholds) == (["eel", "cat", "dog"], expected[2])


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_column_of_lists(make, predictions):
    labels, scores = predictions
    table = make({"label": labels, "scores": list(scores), "tags": [["a"], [], ["b", "c"]] * 1000})
    assert figures(neural.evaluate(table)) == figures(neural.evaluate(labels, scores))
    assert figures(neural.evaluate(table["label"], table["scores"])) == figures(
        neural.evaluate(labels, scores)
    )


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_column_of_records(make):
    scores = [{"cat": 0.7, "dog": 0.3}, {"cat": 0.6, "dog": 0.4}]
    assert neural.evaluate(make({"label": ["cat", "dog"], "scores": scores})).accuracy == 0.5


@pytest.mark.parametrize(
    "make",
    [
        pd.Series,
        lambda values: pd.Series(values).convert_dtypes(),
        lambda values: pd.Series(values).convert_dtypes(dtype_backend="pyarrow"),
        lambda values: pd.Series(values, dtype="category"),
        pl.Series,
        pa.array,
        lambda values: pa.chunked_array([values[:1], values[1:]]),
        lambda values: pa.array(values).dictionary_encode(),
    ],
)
@pytest.mark.parametrize("pair", [("no", "yes"), (0, 1), (False, True)])
def test_columns_with_missing_values(make, pair):
    labels, scores = make([pair[1], None, pair[0], pair[1]]), make([0.9, 0.5, 0.2, None])
    result = neural.evaluate(labels, scores, skip_invalid=True)
    assert (result.rows, result.skipped_rows, result.accuracy) == (2, 2, 1)
    with pytest.raises(ValueError, match="row 2 is missing"):
        neural.evaluate(labels, scores)


@each_table
def test_a_missing_score_names_its_row_and_the_keyword(make):
    table = make({"label": [0, 1, 1], "score": [0.1, 0.8, None]})
    with pytest.raises(ValueError, match=r"(?s)row 3.*skip_invalid=True"):
        neural.evaluate(table)
    assert neural.evaluate(table, skip_invalid=True).skipped_rows == 1


def test_more_rows_than_one_chunk(predictions):
    labels, scores = (np.tile(array.T, 50).T for array in predictions)
    table = pd.DataFrame(scores).add_prefix("p").assign(truth=labels)
    assert figures(neural.evaluate(table)) == figures(neural.evaluate(labels, scores))


def test_parquet_files_and_folders(columns, expected, tmp_path):
    table = pa.table(columns)
    pq.write_table(table, tmp_path / "one", row_group_size=700)
    pq.write_to_dataset(table, tmp_path / "folder", partition_cols=["label"])
    assert figures(neural.evaluate(tmp_path / "one")) == expected
    assert figures(neural.evaluate(tmp_path / "folder")) == expected
    assert neural.evaluate([tmp_path / "one"] * 2).rows == 6000
    (tmp_path / "cut").write_bytes((tmp_path / "one").read_bytes()[:500])
    with pytest.raises(ValueError, match="cut"):
        neural.evaluate(tmp_path / "cut")


def test_files_give_what_the_command_gives(columns, command, tmp_path):
    path = tmp_path / "p.csv"
    pd.DataFrame(columns).rename(columns={"label": "animal"}).to_csv(path)
    result = neural.evaluate(path, label="animal", positive="dog", thresholds=[0.3])
    flags = "--label", "animal", "--positive", "dog", "--thresholds", 0.3
    assert result.to_dict() == command.json("eval", path, *flags)


@pytest.mark.parametrize(
    ("table", "options", "error", "words"),
    [
        ({"label": [0, 1], "score": [0.5]}, {}, ValueError, "label has 2, score has 1"),
        (pd.DataFrame({"label": [], "score": []}), {}, ValueError, "no rows"),
        ({"label": [0], "score": [0.5]}, {"label": "truth"}, ValueError, "truth"),
        ({"label": [0], "score": [0.5]}, {"weight": [1]}, TypeError, "must name a column"),
        (pl.LazyFrame({"label": [0]}), {}, TypeError, "collect"),
    ],
)
def test_bad_tables(table, options, error, words):
    with pytest.raises(error, match=words):
        neural.evaluate(table, **options)
