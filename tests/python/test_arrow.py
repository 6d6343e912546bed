"""Arrow's types, in frames and in Parquet and Feather files, against the same table as CSV."""

import datetime as dt
import gzip
from decimal import Decimal

import neural
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet as pq
import pytest

CLASSES = ["cat", "a dog with a long name", "élan"]
TEXTS = [pa.string(), pa.large_string(), pa.string_view(), pa.binary(), pa.binary_view()]
FLOATS = [pa.float16(), pa.float32(), pa.float64()]
DECIMALS = [pa.decimal128(9, 6), pa.decimal256(50, 40)]
INTEGERS = [pa.type_for_alias(f"{u}int{bits}") for u in ("", "u") for bits in (8, 16, 32, 64)]


def figures(result):
    return {key: value for key, value in result.to_dict().items() if key != "mistakes"}


def score_columns(scores, random):
    """The scores in one of the shapes that Arrow offers."""
    number = random.choice(FLOATS + DECIMALS)

    def numbers(values):
        if number in DECIMALS:
            return pa.array([Decimal(value) for value in values], number)
        return pa.array(values.astype(number.to_pandas_dtype()))

    flat, starts = numbers(scores.ravel()), np.arange(0, scores.size + 1, 3, dtype=np.int32)
    names, sizes = pa.array(CLASSES * len(scores)), [3] * len(scores)
    entries = pa.StructArray.from_arrays([names, flat], ["label", "score"])
    shapes = [
        pa.ListArray.from_arrays(starts, flat),
        pa.LargeListArray.from_arrays(starts, flat),
        pa.FixedSizeListArray.from_arrays(flat, 3),
        pa.ListViewArray.from_arrays(starts[:-1], sizes, flat),
        pa.ListArray.from_arrays(starts, entries),
        pa.MapArray.from_arrays(starts, names, flat),
        pa.StructArray.from_arrays([numbers(column) for column in scores.T], CLASSES),
    ]
    if (shape := random.integers(len(shapes) + 1)) < len(shapes):
        return {"scores": shapes[shape]}
    return {f"p_{name}": numbers(column) for name, column in zip(CLASSES, scores.T, strict=True)}


@pytest.mark.parametrize("seed", range(40))
def test_any_types_give_what_the_csv_gives(tmp_path, seed):
    random, rows = np.random.default_rng(seed), 60
    scores = random.multinomial(64, [1 / 3] * 3, rows) / 64  # Exact in every type.
    labels = [None if random.random() < 0.1 else str(random.choice(CLASSES)) for _ in range(rows)]
    weights = random.integers(1, 100, rows)
    plain = pd.DataFrame(scores, columns=[f"p_{name}" for name in CLASSES])
    skipped = random.integers(9)
    plain.assign(label=labels, weight=weights)[skipped:].to_csv(tmp_path / "in.csv", index=False)
    options = {"classes": CLASSES, "weight": "weight", "skip_invalid": True, "thresholds": [0.375]}
    expected = figures(neural.evaluate(tmp_path / "in.csv", **options))

    label = pa.array(labels, random.choice(TEXTS))
    if random.random() < 0.3:
        label = pa.array(labels).dictionary_encode().cast(pa.dictionary(pa.uint8(), pa.string()))
    columns = {
        "label": label,
        "weight": pa.array(weights, random.choice(INTEGERS)),
        "picture": pa.array([{"bytes": bytes(300), "path": 'a"\n'}] * rows),
        "nothing": pa.nulls(rows),
        **score_columns(scores, random),
    }
    table = pa.table(columns).slice(skipped)
    table = pa.Table.from_batches(table.to_batches(random.integers(1, rows)))
    assert figures(neural.evaluate(table, **options)) == expected
    pyarrow.feather.write_feather(table, tmp_path / "feather")
    assert figures(neural.evaluate(tmp_path / "feather", **options)) == expected
    pq.write_table(table, tmp_path / "parquet", row_group_size=17)
    assert figures(neural.evaluate(tmp_path / "parquet", **options)) == expected


MOMENT = dt.datetime(1969, 12, 31, 23, 59, 58, 250_000)


@pytest.mark.parametrize(
    ("value", "kind", "text"),
    [
        (True, pa.bool_(), "true"),
        (-3, pa.int8(), "-3"),
        (2**53 + 1, pa.int64(), "9007199254740993"),
        (2**64 - 1, pa.uint64(), "18446744073709551615"),
        (Decimal("-12.50"), pa.decimal128(6, 2), "-12.5"),
        (Decimal(-(2**96)), pa.decimal128(38, 0), str(-(2**96))),
        ("café".encode(), pa.binary(5), "café"),
        (b"\xca\xfe", pa.binary(2), "cafe"),
        (MOMENT.date(), pa.date32(), "1969-12-31"),
        (MOMENT.date(), pa.date64(), "1969-12-31"),
        (MOMENT, pa.timestamp("ns"), "1969-12-31 23:59:58.25"),
        (MOMENT, pa.timestamp("ms", "UTC"), "1969-12-31 23:59:58.25+00:00"),
        (MOMENT.time(), pa.time32("ms"), "23:59:58.25"),
        (MOMENT.time(), pa.time64("us"), "23:59:58.25"),
        (dt.timedelta(minutes=2), pa.duration("us"), "120"),
    ],
)
def test_a_value_as_text(value, kind, text):
    table = pa.table({"label": [0, 1], "score": [0.1, 0.9], "site": pa.array([value, None], kind)})
    assert {part["slice"] for part in neural.evaluate(table, by="site").slices} == {
        text,
        "(missing)",
    }


@pytest.mark.parametrize("unit", ["D", "s", "ns"])
def test_numpy_times(unit):
    days = np.array(["2024-02-29", "NaT"], f"M8[{unit}]")
    result = neural.evaluate({"label": [0, 1], "score": [0.1, 0.9], "day": days}, by="day")
    assert {part["slice"] for part in result.slices} == {"2024-02-29", "(missing)"}


@pytest.mark.parametrize("scores", [None, "probability", "probability.values"])
def test_a_folder_as_spark_leaves_it(tmp_path, scores):
    def dense(*values):
        return {"type": 1, "size": None, "indices": None, "values": list(values)}

    def sparse(size, index):
        return {"type": 0, "size": size, "indices": [index], "values": [1.0]}

    columns = {
        "features": [sparse(2**18, 7)] * 4,
        "label": [0.0, 1.0, 2.0, 1.0],
        "rawPrediction": [dense(7, 2, 1), dense(0, 9, 0), dense(1, 3, 6), dense(0, 0, 9)],
        "probability": [dense(0.7, 0.2, 0.1), sparse(3, 1), dense(0.1, 0.3, 0.6), sparse(3, 2)],
        "prediction": [0.0, 1.0, 2.0, 2.0],
    }
    for part in range(2):
        pq.write_table(
            pa.table(columns).slice(2 * part, 2), tmp_path / f"part-{part}.snappy.parquet"
        )
    (tmp_path / "_SUCCESS").touch()
    (tmp_path / ".part-0.snappy.parquet.crc").write_bytes(b"crc\0")
    result = neural.evaluate(tmp_path, scores)
    assert (result.accuracy, result.at(0.65).tp, result.at(0.65).fp) == (0.75, 2, 1)


@pytest.mark.parametrize("make", [pa.table, pl.DataFrame, pd.DataFrame, dict])
def test_paths_into_nested_values(make):
    table = make(
        {
            "meta": [{"label": "cat", "site": "n"}, {"label": "dog", "site": "s"}],
            "judgments": [[{"decision": "cat"}], [{"decision": "cat"}, {"decision": "dog"}]],
        }
    )
    for path, accuracy in ("judgments.0.decision", 0.5), ("meta.label", 1):
        assert neural.evaluate(table, label="meta.label", prediction=path).accuracy == accuracy


@pytest.mark.parametrize("index", [[5, 3, 9], pd.RangeIndex(5, 11, 2)])
def test_the_index_of_pandas(tmp_path, index):
    table = pd.DataFrame({"label": [0, 1, 1], "score": [0.9, 0.8, 0.7]}, index)
    table.to_parquet(tmp_path / "unnamed")
    assert neural.evaluate(tmp_path / "unnamed").accuracy == 2 / 3
    table.rename_axis("key").to_parquet(tmp_path / "named")
    for rows in tmp_path / "named", table.rename_axis("key"):
        assert [mistake["id"] for mistake in neural.evaluate(rows, id="key").mistakes] == ["5"]


def test_packed_files_streams_and_readers(tmp_path):
    table = pa.table({"label": [0, 1], "score": pa.array([0.2, 0.7], pa.float32())})
    pq.write_table(table, tmp_path / "plain")
    (tmp_path / "packed").write_bytes(gzip.compress((tmp_path / "plain").read_bytes()))
    with pa.ipc.new_stream(tmp_path / "stream", table.schema) as writer:
        writer.write_table(table)
    for rows in tmp_path / "packed", tmp_path / "stream", table.to_reader(), table.to_batches()[0]:
        assert neural.evaluate(rows).at(0.7).tp == 1  # As 0.7 is rounded to float32.


def test_files_that_are_refused(tmp_path):
    def refusal(name):
        with pytest.raises(neural.Error, match=name) as caught:
            neural.evaluate(tmp_path / name)
        return caught.value.cause

    table = pa.table({"label": ["first", "other"], "score": [0.2, 0.7]})
    pq.write_table(table[:0], tmp_path / "none")
    assert "no rows" in refusal("none")
    pq.write_table(pa.table({"label": pa.nulls(40_000_000, pa.int8())}), tmp_path / "huge")
    assert "which is the limit" in refusal("huge")
    pyarrow.feather.write_feather(table, tmp_path / "sound", compression="uncompressed")
    offsets, wild = np.int32([0, 5, 10]).tobytes(), np.int32([0, 2**30, 10]).tobytes()
    (tmp_path / "wild").write_bytes((tmp_path / "sound").read_bytes().replace(offsets, wild))
    assert "damaged" in refusal("wild")
