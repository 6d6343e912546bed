"""Cells as people and programs really write them, in training and in use."""

import io
import json

import numpy as np
import onnxruntime
import pandas as pd
import pytest
from neural import MLPClassifier

MODEL = "run/model.safetensors"


@pytest.fixture
def random():
    return np.random.default_rng(3)


@pytest.fixture
def train(neural, tmp_path):
    """Returns the bytes of the model that these columns give, and the notes."""

    def run(columns, *flags):
        pd.DataFrame(columns).to_csv(tmp_path / "in.csv", index=False)
        done = neural("train", "in.csv", "--model", "mlp", "--hidden", 8, "--epochs", 2, *flags)
        return (tmp_path / MODEL).read_bytes(), " ".join(done.stderr.split())

    return run


@pytest.fixture
def chances(neural, tmp_path):
    def run(columns):
        pd.DataFrame(columns).to_csv(tmp_path / "new.csv", index=False)
        answers = pd.read_csv(io.StringIO(neural("predict", MODEL, "new.csv").stdout))
        return list(answers.filter(like="p_").iloc[:, 0])

    return run


# With 40 values the column is read to its end as texts, and with more it turns numeric on the way.
@pytest.mark.parametrize("values", [40, 4000])
@pytest.mark.parametrize(("word", "every"), [("unknown", 8), ("Refused", 30), ("TBD", 999)])
def test_a_word_among_numbers_is_a_gap(train, chances, random, values, word, every):
    size = random.integers(0, values, 400) / 4
    other = {"z": random.random(400), "label": size > values / 8}
    is_gap = np.arange(400) % every == 7
    train({"size": np.where(is_gap, "", size.astype(str)), **other})
    expected = chances({"size": [3, None], "z": 0.5})
    _, notes = train({"size": np.where(is_gap, word, size.astype(str)), **other})
    assert f'"{word.lower()}" counts as missing' in notes
    assert chances({"size": [3, word], "z": 0.5}) == expected


def test_unknown_among_dates_is_a_gap(train, chances):
    days = pd.date_range("2022-01-01", periods=200).astype(str).to_numpy(object)
    days[::4] = "unknown"
    _, notes = train({"day": days, "z": np.arange(200) % 7, "label": np.arange(200) % 2})
    assert 'dates and times: "day"' in notes
    assert len(set(chances({"day": ["unknown", ""], "z": 1}))) == 1


@pytest.mark.parametrize(
    ("column", "cell"),
    [("ratio", "inf"), ("ratio", "1.5x"), ("few", "1e99"), ("day", "2022-13-45")],
)
def test_training_stops_at_a_bad_cell_or_skips_its_row(
    neural, train, tmp_path, random, column, cell
):
    rows = pd.DataFrame(
        {
            "ratio": random.normal(size=200).round(3),
            "few": random.integers(0, 5, 200),
            "day": random.choice(pd.date_range("2022-01-01", periods=60).astype(str), 200),
            "label": random.integers(0, 2, 200),
        }
    ).astype(str)
    rows.loc[150, column] = cell
    expected, _ = train(rows.drop(150))
    model, notes = train(rows, "--skip-invalid")
    assert "rows left out: 1" in notes and model == expected
    assert f'line 152, column "{column}"' in neural.error("train", "in.csv")


def test_an_array_with_an_infinite_value_is_skipped_too(neural, tmp_path, random):
    x = random.normal(size=(50, 3))
    x[7, 1] = np.inf
    np.savez(tmp_path / "in.npz", x=x, y=np.arange(50) % 2)
    assert "column 2" in neural.error("train", "in.npz")
    flags = ["--skip-invalid", "--holdout", 0, "--epochs", 1]
    assert neural.json("train", "in.npz", *flags)["train_rows"] == 49


@pytest.mark.parametrize("trained", [(False, True), (0, 1), ("no", "yes")])
def test_a_boolean_means_the_same_in_any_spelling(train, chances, random, trained):
    member = random.integers(0, 2, 100)
    train({"member": np.array(trained)[member], "z": random.random(100), "label": member})
    expected = chances({"member": trained, "z": 0.5})
    assert expected[0] != expected[1]
    for spelt in [(0, 1), (0.0, 1.0), ("FALSE", "TRUE"), ("No", "Yes")]:
        assert chances({"member": spelt, "z": 0.5}) == expected


def test_spellings_of_a_category_are_one_also_in_onnx(neural, train, chances, tmp_path, random):
    region = random.choice(["South", "SOUTH", "south.", "North"], 200)
    region[0] = "South"
    gene = random.choice(["AA", "Aa"], 200)
    _, notes = train({"region": region, "gene": gene, "label": region == "North"})
    assert 'counts as "South"' in notes and "are two categories" in notes
    new = {"region": ["South", "SOUTH", "south.", "south", "North"], "gene": "AA"}
    ours = chances(new)
    assert len(set(ours[:4])) == 1 and ours[4] != ours[0]
    assert chances({"region": ["South"], "gene": "Aa"}) != ours[:1]

    neural("export", MODEL, "--onnx", "model.onnx")
    runtime = onnxruntime.InferenceSession(tmp_path / "model.onnx")
    names = json.loads(runtime.get_modelmeta().custom_metadata_map["texts"])
    [theirs] = runtime.run(["probabilities"], {"texts": pd.DataFrame(new)[names].to_numpy(object)})
    np.testing.assert_allclose(theirs[:, 0], ours, atol=1e-5)


def test_a_files_own_dates_show_their_order(neural, train, chances):
    days = pd.date_range("2022-03-01", periods=90)
    train({"day": days, "label": np.arange(90) % 2})
    expected = chances({"day": ["2022-04-05", "2022-03-23"]})
    assert chances({"day": ["05/04/2022", "23/03/2022"]}) == expected
    assert chances({"day": ["4/5/2022", "3/23/2022"]}) == expected
    for unclear in ["day\n05/04/2022\n", "day\n23/03/2022\n03/23/2022\n"]:
        assert "which is the day" in neural("predict", MODEL, "-", input=unclear, status=2).stderr


def test_hundreds_of_text_columns_are_read_as_a_frame_is(neural, train, chances, tmp_path, random):
    cells = random.choice(["red", "7", 'a "b", c', ""], (150, 250))
    rows = pd.DataFrame(cells).add_prefix("c")
    rows.insert(100, "size", random.integers(0, 9, 150))
    train(rows.assign(label=np.arange(150) % 2))
    assert chances(rows) == pytest.approx(
        MLPClassifier.load(tmp_path / MODEL).predict_proba(rows)[:, 0], abs=1e-12
    )
    with (tmp_path / "new.csv").open("a") as file:
        file.write("red,7\n")
    assert "line 152" in neural.error("predict", MODEL, "new.csv")
