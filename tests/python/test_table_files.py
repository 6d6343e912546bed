"""Folders and Parquet files as pyarrow, pandas and DuckDB write them: no row and no id is lost."""

import datetime as dt
import io
import uuid

import duckdb
import neural
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset
import pyarrow.feather
import pyarrow.parquet as pq
import pytest


def scored(rows, seed=0):
    random = np.random.default_rng(seed)
    scores = random.random(rows).round(6)
    return pd.DataFrame({"label": (random.random(rows) < scores).astype(int), "p_1": scores})


@pytest.fixture
def decide(command, pip_command, tmp_path):
    """Gives what `apply` writes, as text."""
    scored(300).to_csv(tmp_path / "held.csv", index=False)
    command("threshold", "held.csv", "--best-f1", "--save", "policy.json")

    def decide(*arguments):
        text = pip_command("apply", "policy.json", *arguments).stdout
        return pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)

    return decide


def test_a_folder_gives_the_rows_of_every_writer(tmp_path):
    rows, folder = scored(2000), tmp_path / "all"
    table = pa.Table.from_pandas(rows[:500], preserve_index=False)
    pyarrow.dataset.write_dataset(table, folder, format="parquet")
    rows[500:1000].assign(day=1).to_parquet(folder, partition_cols=["day"], index=False)
    (folder / "2024/march").mkdir(parents=True)
    duckdb.from_df(rows[1000:1500]).write_parquet(str(folder / "2024/march/data_0.parquet"))
    rows[1500:].to_parquet(folder / "000000_0", index=False)
    (folder / "2024/up").symlink_to(folder)
    for name in ("_SUCCESS", "notes.txt", "_old.parquet"):
        (folder / name).write_text("no table")
    result = neural.evaluate(folder)
    assert (result.rows, result.roc_auc) == (2000, neural.evaluate(rows).roc_auc)
    assert '"_old.parquet" and "notes.txt"' in " ".join(result.notes)


def test_no_id_is_made_up_for_an_index_that_was_not_stored(decide, pip_command, tmp_path):
    rows = scored(60).assign(day=np.arange(60) % 3).rename_axis("case")
    rows.to_parquet(tmp_path / "whole.parquet")
    assert list(decide("whole.parquet", "--id", "case").case) == [str(i) for i in range(60)]
    rows.to_parquet(tmp_path / "parts", partition_cols=["day"])
    assert '"case"' in pip_command.error("apply", "policy.json", "parts", "--id", "case")
    rows.to_parquet(tmp_path / "stored", partition_cols=["day"], index=True)
    answers = decide("stored", "--id", "case", "--keep", "p_1")
    assert list(answers.p_1.astype(float)) == list(rows.p_1[answers.case.astype(int)])


def test_uuids_and_zoned_times_come_back_as_they_are_shown(decide, tmp_path):
    ids = [uuid.UUID(int=i * 0x9E3779B97F4A7C15F39CC0605CEDC835 % 2**128) for i in range(3)]
    times = pd.to_datetime(["2024-01-01", "2024-07-01 09:30:00.25", None], format="ISO8601")
    rows = scored(3).assign(id=[str(one) for one in ids], utc=times.tz_localize("UTC"))
    rows["local"] = times.tz_localize("Europe/Berlin")
    with_uuids = duckdb.from_df(rows[["id", "p_1"]]).select("id::UUID AS id, p_1")
    with_uuids.write_parquet(str(tmp_path / "ids.parquet"))
    assert list(decide("ids.parquet", "--id", "id").id) == list(rows.id)
    rows.to_parquet(tmp_path / "times.parquet")
    answers = decide("times.parquet", "--keep", "utc,local")
    assert list(answers.utc) == ["2024-01-01 00:00:00+00:00", "2024-07-01 09:30:00.25+00:00", ""]
    assert list(answers.local) == ["2024-01-01 00:00:00+01:00", "2024-07-01 09:30:00.25+02:00", ""]


def test_runs_of_equal_values_are_read(tmp_path):
    random = np.random.default_rng(2)
    plain = pa.table(
        {name: random.choice(["a", "b", None], 300) for name in ("label", "prediction")}
    )
    runs = pa.table({name: pc.run_end_encode(plain[name]) for name in plain.column_names})
    pyarrow.feather.write_feather(runs, tmp_path / "runs.feather")
    for source, expected in ((tmp_path / "runs.feather", plain), (runs[7:], plain[7:])):
        known = expected.to_pandas().dropna()
        result = neural.evaluate(source, skip_invalid=True)
        assert result.accuracy == (known.label == known.prediction).mean()


@pytest.mark.parametrize(
    "odd",
    [
        pa.array([pa.MonthDayNano([1, i, 0]) for i in range(4)]),
        pa.UnionArray.from_sparse(pa.array([0, 0, 0, 0], "int8"), [pa.array([1, 2, 1, 2])]),
        pa.array([b"\x89PNG\0" * 100] * 4),
        pa.array(pd.period_range(dt.date(2024, 1, 1), periods=4, freq="M").array),
    ],
    ids=["interval", "union", "bytes", "period"],
)
def test_a_type_that_cannot_be_read_is_an_error_only_in_use(odd):
    table = pa.Table.from_pandas(scored(4)).append_column("odd", odd)
    assert neural.evaluate(table).rows == 4
    for use in ({"by": "odd"}, {"id": "odd"}, {"label": "odd", "prediction": "label"}):
        with pytest.raises(neural.Error, match=r"row 1, column odd: .* cannot be read"):
            neural.evaluate(table, **use)


def test_unused_columns_of_parquet_are_not_decoded(tmp_path):
    rows = scored(120_000)
    rows.insert(1, "weight_of_evidence", np.arange(len(rows)) * 7.0)
    path = tmp_path / "rows.parquet"
    pq.write_table(
        pa.Table.from_pandas(rows), path, row_group_size=50_000, write_page_checksum=True
    )
    last = pq.ParquetFile(path).metadata.row_group(2).column(1)
    with path.open("r+b") as file:
        file.seek(last.data_page_offset + 200)
        file.write(b"damage")
    assert neural.evaluate(path).roc_auc == neural.evaluate(rows).roc_auc
    with pytest.raises(neural.Error, match="damaged"):
        neural.evaluate(path, weight="weight_of_evidence")


@pytest.mark.parametrize("threads", [1, 2])
def test_parquet_that_is_decoded_ahead_keeps_its_order(decide, pip_command, tmp_path, threads):
    rows = scored(130_000).assign(**{f"x{i}": 0 for i in range(20)}).rename_axis("id").reset_index()
    rows.to_parquet(tmp_path / "rows.parquet", row_group_size=50_000)
    decided = decide("rows.parquet", "--id=id", f"--threads={threads}")
    assert decided.id.astype(int).equals(rows.id)
    rows.loc[70_000, "p_1"] = None
    rows.to_parquet(tmp_path / "rows.parquet", row_group_size=50_000)
    assert "row 70001" in pip_command.error("eval", "rows.parquet", f"--threads={threads}")


def in_parts(rows, path):
    for i, part in enumerate(np.array_split(np.arange(len(rows)), 11)):
        (folder := path / f"week{i // 4}").mkdir(parents=True, exist_ok=True)
        rows.iloc[part].to_parquet(folder / f"{i}.parquet", index=False)


WRITERS = {
    "csv": lambda rows, path: rows.to_csv(path, index=False),
    "tsv.gz": lambda rows, path: rows.to_csv(path, sep="\t", index=False),
    "jsonl": lambda rows, path: rows.to_json(path, orient="records", lines=True),
    "json": lambda rows, path: rows.to_json(path, orient="split", index=False),
    "parquet": lambda rows, path: rows.to_parquet(path, row_group_size=17),
    "feather": lambda rows, path: rows.to_feather(path, chunksize=13),
    "xlsx": lambda rows, path: rows.to_excel(path, index=False),
    "parts": in_parts,
}


def test_each_row_read_is_written_in_order_with_its_id(decide, command, pip_command, tmp_path):
    command("train", "held.csv", "--epochs", 1, "--holdout", 0)
    random, ids = np.random.default_rng(3), []
    shapes = ["{}", "00{}", "{}.50", "a,{}", 'say "{}"', "é{}", "#{}", "{}e3", "9007199254740{}993"]
    for ending, write in WRITERS.items():
        rows = scored(random.integers(20, 60), seed=len(ids)).drop(columns="label")
        rows["id"] = [
            random.choice(shapes).format(len(ids) + i) for i in random.permutation(len(rows))
        ]
        write(rows[["id", "p_1"]], tmp_path / f"rows.{ending}")
        ids += list(rows.id)
    files = [f"rows.{ending}" for ending in WRITERS]
    assert list(decide(*files, "--id", "id").id) == ids
    answers = pip_command("predict", "run/model.safetensors", *files, "--id", "id").stdout
    assert list(pd.read_csv(io.StringIO(answers), dtype=str).id) == ids
