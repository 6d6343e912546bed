"""`neural.compare`, slices by several columns, and small aids."""

import neural
import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def tables(predictions, tmp_path):
    labels, scores = predictions
    noisy = scores * np.random.default_rng(2).lognormal(size=scores.shape)
    beside = {
        "label": labels,
        "id": np.arange(3000),
        "site": np.arange(3000) % 2,
        "term": np.arange(3000) % 3,
    }
    made = [
        pd.DataFrame(values.astype(float)).add_prefix("p_").assign(**beside)
        for values in (scores, noisy / noisy.sum(axis=1, keepdims=True))
    ]
    for name, table in zip("ab", made, strict=True):
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    return made


def test_arrays_tables_and_files_compare_as_the_command_does(command, tables, tmp_path):
    a, b = (table[:300] for table in tables)
    for name, table in ("a.csv", a), ("b.csv", b):
        table.to_csv(tmp_path / name, index=False)
    expected = command.json("compare", "a.csv", "b.csv", "--thresholds", 0.8)["differences"]
    for rows in (
        (a.label, a.to_numpy()[:, :3], b.to_numpy()[:, :3]),
        (a, b),
        (tmp_path / "a.csv", b),
    ):
        assert neural.compare(*rows, thresholds=[0.8]).differences == expected
    with pytest.raises(neural.Error, match="id="):
        neural.compare(a, b[::-1])
    assert neural.compare(a, b[::-1], id="id", thresholds=[0.8]).differences == expected


def test_gates_give_the_verdict(tables, tmp_path):
    a, b = tables
    assert neural.compare(a, b, require="accuracy.lower>=0").passed
    worse = neural.compare(b, a, by="site", require=["slices.*.accuracy.lower>=-0.01"])
    assert not worse.passed and worse.gates[0] in str(worse)
    worse.report(tmp_path / "page.html")
    with pytest.raises(neural.Error, match=r"a\.csv"):
        worse.report(tmp_path / "a.csv")


def test_each_of_several_columns_slices_by_itself(command, tables):
    result = command.json("eval", "a.csv", "--by", "site", "--by", "term")
    assert neural.evaluate(tables[0], by=["site", "term"]).slices == result["slices"]
    alone = [
        one | {"slice": f"{column}={one['slice']}"}
        for column in ("site", "term")
        for one in command.json("eval", "a.csv", "--by", column)["slices"]
    ]
    assert result["slices"] == alone and len(result["gaps"]) == 2
    assert (
        len(command.json("compare", "a.csv", "b.csv", "--by", "site", "--by", "term")["slices"])
        == 5
    )
    command(
        "eval",
        "a.csv",
        "--by",
        "site",
        "--by",
        "term",
        "--require",
        "slices.*.accuracy>=0.99",
        status=1,
    )


def test_scikit_learns_name_for_weights_points_to_ours():
    for call in neural.evaluate, neural.Evaluator().update:
        with pytest.raises(TypeError, match="as weight="):
            call([0, 1], [0.2, 0.7], sample_weight=[1, 2])


def test_a_curve_becomes_a_frame():
    frame = neural.evaluate([0, 1, 1], [0.5, 0.2, 0.7]).curve().to_frame()
    assert frame[["threshold", "precision", "recall"]].values.tolist() == [
        [0.7, 1, 0.5],
        [0.5, 0.5, 0.5],
        [0.2, 2 / 3, 1],
    ]
