"""neural.dask on a cluster of worker processes."""

import os
import signal

import dask.array as da
import dask.dataframe as dd
import neural
import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def table(predictions):
    labels, scores = predictions
    table = pd.DataFrame(scores, columns=["p_cat", "p_dog", "p_eel"])
    return table.assign(label=np.array(["cat", "dog", "eel"])[labels], site=np.arange(3000) % 2)


def assert_same(result, exact):
    assert result.rows == exact.rows
    assert result.thresholds == exact.thresholds
    assert result.confusion_matrix == exact.confusion_matrix
    assert result.log_loss == pytest.approx(exact.log_loss)
    for area in "average_precision", "roc_auc":
        lower, upper = getattr(result, f"{area}_bounds")
        assert lower - 1e-12 <= getattr(exact, area) <= upper + 1e-12
        assert upper - lower < 1e-4


def test_arrays_cut_in_different_places(client, predictions):
    labels, scores = predictions
    parts = da.from_array(labels, chunks=1100), da.from_array(scores, chunks=(500, 2))
    result = neural.dask.evaluate(*parts, thresholds=[0.6, 0.95], client=client)
    assert_same(result, neural.evaluate(labels, scores, thresholds=[0.6, 0.95]))


def test_a_frame_with_an_empty_partition(client, table):
    frame = dd.from_pandas(table.assign(row=table.index), npartitions=3)
    frame, table = frame[frame.row >= 1000], table[1000:]
    result = neural.dask.evaluate(frame, by="site", client=client)
    assert_same(result, neural.evaluate(table))
    assert [one["rows"] for one in result.slices] == [1000, 1000]
    result = neural.dask.evaluate(frame.label == "dog", frame.p_dog, client=client)
    assert_same(result, neural.evaluate(table.label == "dog", table.p_dog))


def test_a_folder_of_parquet_files_of_one_class_each(client, table, tmp_path):
    table.to_parquet(tmp_path / "rows", partition_cols=["label"])
    assert_same(neural.dask.evaluate(tmp_path / "rows", client=client), neural.evaluate(table))


def test_a_worker_killed_midway(client, predictions, tmp_path):
    labels, scores = predictions
    marker, this_process = tmp_path / "killed", os.getpid()

    def die_once(block):
        # On the third block that a worker sees, so that it takes finished summaries with it.
        seen = tmp_path / str(os.getpid())
        with seen.open("a") as file:
            file.write("x")
        if seen.stat().st_size == 3 and os.getpid() != this_process:
            try:
                marker.touch(exist_ok=False)
            except FileExistsError:
                return block
            os.kill(os.getpid(), signal.SIGKILL)
        return block

    deadly = da.from_array(scores, chunks=(300, 3)).map_blocks(die_once, meta=scores[:0])
    result = neural.dask.evaluate(da.from_array(labels, chunks=300), deadly, client=client)
    assert marker.exists()
    assert_same(result, neural.evaluate(labels, scores))


def test_bad_input(client):
    labels, scores = da.zeros(4, chunks=2), da.from_array([0.1, 0.2, 0.3, np.nan], chunks=2)
    with pytest.raises(ValueError, match=r"(?s)partition 1.*NaN"):
        neural.dask.evaluate(labels, scores, client=client)
    with pytest.raises(ValueError, match="number of rows"):
        neural.dask.evaluate(labels[:3], scores)
    with pytest.raises(ValueError, match="always bounded"):
        neural.dask.evaluate(labels, scores, bounded=False)
    with pytest.raises(TypeError, match="Dask array or series"):
        neural.dask.evaluate(np.zeros(4), scores)
    with pytest.raises(TypeError, match=r"neural\.dask\.evaluate"):
        neural.evaluate(labels, scores)
