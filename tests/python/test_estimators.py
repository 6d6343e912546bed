"""What both estimators take beside arrays: frames with text and dates, sparse rows and weights."""

import pickle

import neural
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.estimator_checks import check_estimator

both = pytest.mark.parametrize("estimator", [neural.MLPClassifier, neural.EnsembleClassifier])


@pytest.fixture
def orders():
    random = np.random.default_rng(5)
    rows = pd.DataFrame(
        {
            "day": pd.Timestamp("2023-01-01") + pd.to_timedelta(random.integers(0, 300, 600), "D"),
            "shop": random.choice(["north", "south", "web"], 600),
            "price": random.gamma(2, 20, 600).round(2),
        }
    )
    labels = np.where((rows.day.dt.day_of_week >= 5) | (rows.shop == "web"), "late", "prompt")
    rows.loc[::60, ["day", "shop", "price"]] = None
    return rows, labels


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_the_ensemble_passes_check_estimator():
    results = check_estimator(neural.EnsembleClassifier(members=2, hidden=32))
    assert sum(result["status"] == "passed" for result in results) > 40


@both
def test_a_frame_trains_as_its_file_does(estimator, orders, command, tmp_path):
    rows, labels = orders
    weights = 1 + np.arange(600) % 3
    rows.assign(label=labels, w=weights).to_csv(tmp_path / "orders.csv", index=False)
    model = "mlp" if estimator is neural.MLPClassifier else "ensemble"
    flags = "--model", model, "--hidden", 16, "--epochs", 3, "--weight", "w", "--holdout", 0
    command("train", "orders.csv", *flags)
    command("predict", "run/model.safetensors", "orders.csv", "--out", "answers.csv")
    expected = pd.read_csv(tmp_path / "answers.csv")[["p_late", "p_prompt"]]
    for frame in rows, pl.from_pandas(rows), pa.table(rows), rows.astype({"shop": "category"}):
        fitted = estimator(hidden=16, epochs=3).fit(frame, labels, sample_weight=weights)
        copy = pickle.loads(pickle.dumps(fitted))
        np.testing.assert_array_equal(copy.predict_proba(rows[rows.columns[::-1]]), expected)
    assert list(copy.feature_names_in_) == list(rows)
    with pytest.raises(TypeError, match="must be a table"):
        copy.predict(np.zeros((1, 3)))


@both
def test_frames_go_through_cross_validation(estimator, orders):
    assert cross_val_score(estimator(hidden=32), *orders, cv=2).mean() > 0.95


def test_codes_and_open_dates_are_settled_by_parameters():
    code = np.arange(300) % 30 * 37
    rows = pd.DataFrame({"zip": code, "day": [f"0{1 + i % 7}/02/2024" for i in range(300)]})
    with pytest.raises(neural.Error, match="date_order=") as refusal:
        neural.MLPClassifier().fit(rows, code % 2)
    assert refusal.value.option == "date_order"
    model = neural.MLPClassifier(16, categorical="zip", date_order="dmy").fit(rows, code % 2)
    assert model.score(rows, code % 2) == 1
    with pytest.raises(ValueError, match="300 rows and 299 labels"):
        model.fit(rows, code[1:] % 2)


@both
def test_sparse_rows_give_what_dense_ones_do(estimator, orders):
    rows, labels = orders[0][["shop"]].fillna("none"), orders[1]
    pipeline = make_pipeline(OneHotEncoder(), estimator(hidden=8, epochs=3)).fit(rows, labels)
    dense = pipeline[0].transform(rows).toarray()
    expected = estimator(hidden=8, epochs=3).fit(dense, labels).predict_proba(dense)
    np.testing.assert_array_equal(pipeline.predict_proba(rows), expected)
    np.testing.assert_array_equal(pipeline[1].predict_proba(sparse.coo_array(dense)), expected)


@both
def test_rows_of_weight_zero_are_as_good_as_absent(estimator):
    rows = np.random.default_rng(1).normal(size=(200, 2))
    labels, kept = rows[:, 0] > 0, np.arange(200) % 4 > 0
    weighted = estimator(hidden=8, epochs=3).fit(rows, labels == kept, sample_weight=2.5 * kept)
    plain = estimator(hidden=8, epochs=3).fit(rows[kept], labels[kept])
    np.testing.assert_array_equal(weighted.predict_proba(rows), plain.predict_proba(rows))
    with pytest.raises(ValueError, match="row 2: the weight is -1"):
        plain.fit(rows, labels, sample_weight=[1, -1] * 100)


@both
def test_an_array_keeps_the_digits_of_unix_times(estimator):
    seconds = np.random.default_rng(2).uniform(0, 60, 400)
    rows, labels = 1.7e9 + seconds[:, None], seconds > 25
    assert estimator(hidden=32).fit(rows[:300], labels[:300]).score(rows[300:], labels[300:]) > 0.9


def test_a_cnn_trains_on_arrays_as_the_command_does(command, tmp_path):
    random = np.random.default_rng(6)
    labels = np.arange(120) % 2
    pictures = random.integers(0, 200, (120, 8, 8, 3)).astype(np.uint8)
    pictures[labels == 1, :, :, 0] += 50
    np.savez(tmp_path / "in.npz", x=pictures, y=labels)
    command("train", "in.npz", "--model", "cnn", "--blocks", "8p", "--epochs", 4, "--holdout", 0)
    model = neural.CNNClassifier("8p", epochs=4).fit(pictures, labels)
    loaded = neural.CNNClassifier.load(tmp_path / "run/model.safetensors")
    copy = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(copy.predict_proba(pictures), loaded.predict_proba(pictures))
    for wrong in pictures / 255, pictures.transpose(0, 3, 1, 2):
        with pytest.raises(neural.Error, match=r"training|the model takes"):
            model.predict(wrong)


class RowsAsPictures(neural.CNNClassifier):
    """scikit-learn's checks have only flat rows of various widths. Each is one line of pixels."""

    def _fit_arrays(self, X, y, job):
        shape = X.shape if hasattr(X, "shape") else np.asarray(X).shape
        size = {"size": [f"1x{shape[1]}"]} if len(shape) > 1 else {}
        return super()._fit_arrays(X, y, job._replace(given=job.given | size))

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = True
        return tags


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_the_cnn_passes_check_estimator():
    check_estimator(neural.CNNClassifier())
    results = check_estimator(RowsAsPictures("8", epochs=20))
    assert sum(result["status"] == "passed" for result in results) > 40


@both
def test_related_rows_do_not_validate_each_other(estimator):
    """The labels are coin flips. Validated on its own customers, a model would be sure of them."""
    random = np.random.default_rng(7)
    customers = np.repeat(np.arange(80), 8)
    rows = random.normal(size=(80, 8))[customers] + random.normal(0, 0.02, (640, 8))
    labels, new = (random.random(80) < 0.5)[customers], random.normal(size=(200, 8))
    frame = pd.DataFrame(rows).add_prefix("x")
    new_frame = pd.DataFrame(new).add_prefix("x")

    def confidence(X, new, groups=None, **options):
        model = estimator(hidden=32, epochs=40, patience=5, calibrate=True, **options)
        return model.fit(X, labels, groups=groups).predict_proba(new).max(axis=1).mean()

    assert confidence(rows, new) > 0.8
    assert confidence(rows, new, [f"c{i}" for i in customers]) < 0.7
    assert confidence(frame.assign(user=customers), new_frame.assign(user=99)) < 0.7
    assert confidence(frame.assign(shop=customers.astype(str)), new_frame, group="shop") < 0.7
    with pytest.raises(ValueError, match="640 rows and 639 groups"):
        confidence(rows, new, customers[1:])


def test_a_column_known_after_the_fact_is_refused(orders):
    rows, labels = orders
    rows["delay"] = np.where(labels == "late", 1 + np.arange(600) % 9, np.nan)
    with pytest.raises(neural.Error, match=r"ignore=.*use="):
        neural.EnsembleClassifier().fit(rows, labels)
    neural.EnsembleClassifier(epochs=1, use="delay").fit(rows, labels)
    neural.EnsembleClassifier(epochs=1, ignore="delay").fit(rows, labels).predict(rows.iloc[:, :3])
