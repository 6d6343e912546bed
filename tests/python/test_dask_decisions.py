"""neural.dask.apply and neural.dask.predict give what one process gives."""

import os
import signal
import subprocess
import sys

import dask.dataframe as dd
import neural
import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def table(predictions):
    labels, scores = predictions
    table = pd.DataFrame(scores, columns=["p_cat", "p_dog", "p_eel"], index=np.arange(3000) * 2)
    ticket = 2**60 + np.arange(3000)
    return table.assign(label=np.array(["cat", "dog", "eel"])[labels], ticket=ticket)


@pytest.fixture
def policy(table):
    return neural.certify(table, precision=0.8).policy


def assert_same_columns(found, expected):
    assert list(found) == list(expected)
    for name in set(expected) - {"decided_at"}:
        assert found[name].tolist() == list(expected[name]), name


def test_apply_keeps_a_frames_rows_and_index(client, policy, table):
    frame = dd.from_pandas(table, npartitions=3)
    frame, table = frame[frame.ticket >= 2**60 + 1000], table[1000:]  # One partition is empty.
    options = {"id": "ticket", "keep": ["label"], "audit": 0.2, "shortlist": 2}
    lazy = neural.dask.apply(policy, frame, **options)
    found = lazy.compute(scheduler=client)
    assert_same_columns(found, policy.apply(table, **options))
    assert list(found.index) == list(table.index) and lazy.divisions == frame.divisions
    assert found.dtypes.to_dict() == lazy.dtypes.to_dict()
    assert found.decided_at.nunique() == 1


def test_apply_from_a_parquet_folder_to_another(client, policy, table, tmp_path):
    table.loc[10, "p_dog"] = np.nan
    table.assign(day=np.arange(3000) // 1000).to_parquet(tmp_path / "in", partition_cols=["day"])
    policy.save(tmp_path / "policy.json")
    options = {"id": "ticket", "skip_invalid": True}
    lazy = neural.dask.apply(tmp_path / "policy.json", tmp_path / "in", keep=["day"], **options)
    lazy.to_parquet(tmp_path / "out", write_index=False, compute_kwargs={"scheduler": client})
    found, expected = pd.read_parquet(tmp_path / "out"), policy.apply(table, **options)
    assert found.ticket.tolist() == table.ticket.tolist()
    assert found.decision.tolist() == list(expected.decision)
    assert found.prediction.isna().tolist() == list(table.index == 10)
    assert found.day.tolist() == list(np.arange(3000) // 1000)


def test_marks_differ_between_parts_and_calls_but_not_between_runs(policy, table):
    frame = dd.from_pandas(pd.concat([table, table], ignore_index=True), npartitions=2)
    lazy = neural.dask.apply(policy, frame, audit=0.3)
    marks = lazy.audit.compute().to_numpy()
    assert (marks[:3000] != marks[3000:]).any()
    assert (lazy.audit.compute() == marks).all()
    assert (neural.dask.apply(policy, frame, audit=0.3).audit.compute() != marks).any()


def test_a_worker_killed_midway(client, policy, table, tmp_path):
    marker, this_process = tmp_path / "killed", os.getpid()

    def die_once(part):
        if part.index[0] >= 4000 and os.getpid() != this_process:
            try:
                marker.touch(exist_ok=False)
            except FileExistsError:
                return part
            os.kill(os.getpid(), signal.SIGKILL)
        return part

    frame = dd.from_pandas(table, npartitions=6)
    deadly = frame.map_partitions(die_once, meta=frame._meta)
    found = neural.dask.apply(policy, deadly).compute(scheduler=client)
    assert marker.exists()
    assert_same_columns(found, policy.apply(table))


def test_a_changed_share_of_accepted_rows_warns(policy, table):
    unsure = dd.from_pandas(table.assign(p_cat=0.34, p_dog=0.33, p_eel=0.33), npartitions=1)
    with pytest.warns(UserWarning, match="partition 0"):
        neural.dask.apply(policy, unsure).compute()


@pytest.mark.parametrize("with_text", [False, True])
def test_predict_gives_what_the_command_writes(client, tmp_path, with_text):
    random = np.random.default_rng(1)
    rows = pd.DataFrame({"size": random.normal(size=300), "coat": random.choice(["a", "b"], 300)})
    labels = (rows["size"] > 0).astype(int)
    model = neural.MLPClassifier(hidden=8, epochs=5)
    if with_text:
        words = random.choice([f"word{i}" for i in range(50)], (300, 5))
        rows["note"] = [" ".join(row) for row in words]
        model = neural.TextClassifier()
    model.fit(rows, labels).set_threshold(0.6).save(tmp_path / "model.safetensors")
    rows.loc[7, "size"] = 1000
    rows.insert(0, "key", [f"row {i}" for i in range(300)])
    rows.to_parquet(tmp_path / "rows.parquet")
    command = ["predict", "model.safetensors", "rows.parquet", "--id", "key", "--out", "out.csv"]
    subprocess.run([sys.executable, "-m", "neural", *command], cwd=tmp_path, check=True)
    expected = pd.read_csv(tmp_path / "out.csv", engine="pyarrow")
    assert expected.unusual[7] == 1

    lazy = neural.dask.predict(model, dd.from_pandas(rows, npartitions=3), id="key")
    found = lazy.compute(scheduler=client)
    assert_same_columns(found, expected)
    assert found.dtypes.to_dict() == lazy.dtypes.to_dict()
    lazy = neural.dask.predict(tmp_path / "model.safetensors", tmp_path / "rows.parquet", id="key")
    assert_same_columns(lazy.compute(scheduler=client), expected)


def test_bad_input(policy, table):
    frame = dd.from_pandas(table, npartitions=3)
    with pytest.raises(ValueError, match="p_dog"):
        neural.dask.apply(policy, frame.drop(columns="p_dog")).compute()
    with pytest.raises(TypeError, match="no option 'sed'"):
        neural.dask.apply(policy, frame, sed=1)
    with pytest.raises(TypeError, match="Dask frame"):
        neural.dask.apply(policy, table)
    with pytest.raises(TypeError, match="fitted"):
        neural.dask.predict(neural.MLPClassifier(), frame)
    table.iloc[1500, 0] = np.nan
    with pytest.raises(ValueError, match="partition 1"):
        neural.dask.apply(policy, dd.from_pandas(table, npartitions=3)).compute()
