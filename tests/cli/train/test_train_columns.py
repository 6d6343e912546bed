"""Columns as they really come: outliers, dates, weights, and signs of a leak."""

import json

import numpy as np
import pandas as pd
import pytest
from safetensors import safe_open

MODEL = "run/model.safetensors"
both_models = pytest.mark.parametrize("model", ["mlp", "ensemble"])


@pytest.fixture
def train(neural, tmp_path):
    """Trains on the columns, whose label is y. Returns the holdout's accuracy and the notes."""

    def run(columns, *flags):
        pd.DataFrame(columns).to_csv(tmp_path / "in.csv", index=False)
        done = neural("train", "in.csv", "--holdout", 0.25, "--hidden", 32, "--json", *flags)
        return json.loads(done.stdout)["holdout"]["accuracy"], " ".join(done.stderr.split())

    return run


@pytest.fixture
def stored(tmp_path):
    """The model's columns."""

    def read():
        with safe_open(tmp_path / MODEL, "np") as file:
            facts = file.metadata()
        return json.loads(facts["description"])["input"]["columns"]

    return read


@pytest.fixture
def random():
    return np.random.default_rng(7)


@both_models
def test_one_outlier_does_no_harm_and_is_named(train, random, model):
    size = random.normal(50, 10, 1000).round(2)
    columns = {"size": size, "y": size + random.normal(0, 1, 1000) > 50}
    accuracy, notes = train(columns, "--model", model)
    assert accuracy > 0.93 and "far from" not in notes
    size[40] = 9999999
    accuracy, notes = train(columns, "--model", model)
    assert accuracy > 0.93 and 'in.csv, line 42, column "size": 9999999 lies far' in notes


@both_models
def test_a_heavy_tail_is_drawn_in(train, random, model):
    normal = random.normal(size=1000)
    assert train({"price": np.exp(4 * normal), "y": normal > -0.3}, "--model", model)[0] > 0.95


@both_models
def test_dates_give_their_time_and_their_weekday(train, random, model):
    day = pd.Timestamp("2021-01-01") + pd.to_timedelta(random.integers(0, 700, 1200), "D")
    columns = {"day": day, "y": (day.day_of_week >= 5) | (day > "2022-06-15")}
    accuracy, notes = train(columns, "--model", model)
    assert accuracy > 0.96 and 'dates and times: "day"' in notes


def test_every_spelling_gives_the_same_model(neural, train, random, tmp_path):
    times = pd.Timestamp("2021-01-01") + pd.to_timedelta(random.integers(0, 10**6, 200), "min")
    times = pd.Series(times).mask(np.arange(200) == 5)
    answers = set()
    for spelling in ["%FT%TZ", "%d.%m.%Y %H:%M", "%m/%d/%y %I:%M %p", "%a, %d %b %Y %T +0000"]:
        train({"at": times.dt.strftime(spelling), "y": times.dt.hour > 11}, "--epochs", 2)
        answers.add(neural("predict", MODEL, "in.csv").stdout)
    assert len(answers) == 1


def test_day_and_month_are_never_guessed(neural, train, stored, tmp_path):
    days = pd.Series([pd.Timestamp(2024, 1 + i % 12, 1 + i % 7) for i in range(84)])
    columns = {"day": days.dt.strftime("%d/%m/%Y"), "y": days.dt.month > 6}
    assert train(columns, "--date-order", "dmy")[0] > 0.9
    message = neural.error("train", "in.csv")
    assert 'line 2, column "day": "01/01/2024"' in message and "--date-order mdy" in message

    # The model knows the order, however few dates a later file has.
    (tmp_path / "new.csv").write_text("day,note\n01/11/2024,a\n2024-11-01,b\n11/01/2024,c\n")
    first, second, third = neural("predict", MODEL, "new.csv").stdout.splitlines()[1:]
    assert first == second and first.startswith("True") and third.startswith("False")
    (tmp_path / "new.csv").write_text("day,note\n01/11/2024,a\n01/13/2024,b\n")
    assert 'line 3, column "day": "01/13/2024"' in neural.error("predict", MODEL, "new.csv")

    train({name: [*cells] * 3 for name, cells in columns.items()}, "--categorical", "day")
    assert "categories" in stored()[0]


def test_a_slip_among_dates_is_refused(neural, tmp_path):
    days = [*pd.date_range("2024-01-01", periods=40).strftime("%F"), "2024-02-30"]
    pd.DataFrame({"day": days, "y": np.arange(41) % 2}).to_csv(tmp_path / "in.csv", index=False)
    assert 'line 42, column "day": "2024-02-30" is not a date' in neural.error("train", "in.csv")


@both_models
@pytest.mark.parametrize("unit", [1.0, 1000])
def test_unix_times_that_span_a_minute(neural, train, random, read, model, unit):
    seconds = np.sort(random.choice(60_000, 600, replace=False)) / 1000
    times = ((1.7e9 + seconds) * unit).round(3)
    assert train({"at": times, "y": seconds > 25}, "--model", model)[0] > 0.95
    neural("predict", MODEL, "in.csv", "--out", "answers.csv")
    assert (read("answers.csv").prediction == (seconds > 25)).mean() > 0.95


@both_models
def test_predict_counts_numbers_far_outside(neural, train_pets, pets, tmp_path, model):
    train_pets("--model", model, "--patience", 1)
    assert "far outside" not in neural("predict", MODEL, "pets.csv").stderr
    pets.loc[[1, 2, 3], "grams"] = 4.2e6, -9999, pets.grams.max() + 500
    pets.to_csv(tmp_path / "new.csv", index=False)
    notes = neural("predict", MODEL, "new.csv").stderr
    assert 'column "grams": 2 of its values were far outside' in notes and "ears" not in notes


def test_giveaways_and_lone_rows_are_warned_of(train, pets):
    rows = pets.rename(columns={"kind": "y"})
    notes = train(rows.assign(code=rows.y.str[0]), "--epochs", 1)[1]
    assert 'column "code" gives the label away' in notes and notes.count("gives the label") == 1
    rows.loc[9, "y"] = "dgo"
    assert 'only one row has the label "dgo" (in.csv, line 11)' in train(rows, "--epochs", 1)[1]


def test_the_screen_says_when_accuracy_flatters(neural, random, tmp_path):
    rows = pd.DataFrame({"x": random.normal(size=600), "y": random.random(600) < 0.1})
    rows.to_csv(tmp_path / "in.csv", index=False)
    screen = neural("train", "in.csv", "--epochs", 5).stdout
    assert "Accuracy flatters" in screen


@both_models
def test_weights_shift_the_odds(neural, train, stored, random, tmp_path, read, model):
    y = np.arange(2400) % 2
    columns = {"x": random.integers(0, 2, 2400), "w": 1 + 3 * y, "y": y}
    train(columns, "--weight", "w", "--model", model, "--no-calibrate")
    assert [column["name"] for column in stored()] == ["x"]
    neural("predict", MODEL, "in.csv", "--out", "answers.csv")
    assert read("answers.csv").p_1.mean() == pytest.approx(0.8, abs=0.05)


@pytest.mark.parametrize(
    ("weights", "words"),
    [
        ("1 -2 1", "line 3: the weight is -2"),
        ("1 1 NA", "line 4: the weight is missing"),
        ("0 0 0", "Every weight is zero"),
        ("a b c", "holds text"),
    ],
)
def test_bad_weights_are_refused(neural, tmp_path, weights, words):
    rows = "".join(f"{i},{weight},{i % 2}\n" for i, weight in enumerate(weights.split()))
    (tmp_path / "in.csv").write_text("x,w,y\n" + rows)
    assert words in neural.error("train", "in.csv", "--weight", "w")
    assert "--weight" in neural.error("train", "in.csv", "--weight", "mass")
