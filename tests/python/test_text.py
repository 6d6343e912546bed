import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from neural import Error, TextClassifier, certify
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score


def reviews(rows, seed=0):
    random = np.random.default_rng(seed)
    fillers = ["the", "room", "was", "a", "bit", "and", "our", "stay", "café", "部屋", "really"]
    stars = random.integers(2, size=rows)
    words = [[*random.choice(fillers, 7), ("dirty", "lovely")[star]] for star in stars]
    return [" ".join(random.permutation(own)) for own in words], stars


TEXTS, STARS = reviews(300)
NEW, NEW_STARS = reviews(200, seed=1)


@pytest.fixture(scope="module")
def model():
    return TextClassifier(epochs=8).fit(TEXTS, STARS)


def test_it_is_an_estimator(model):
    assert model.score(NEW, NEW_STARS) == 1
    assert cross_val_score(clone(model), TEXTS, STARS, cv=2).min() > 0.95
    again = pickle.loads(pickle.dumps(model))
    assert (again.predict_proba(NEW) == model.predict_proba(NEW)).all()
    with pytest.raises(NotFittedError):
        TextClassifier().predict(NEW)


@pytest.mark.parametrize(
    "form",
    [tuple, iter, np.array, pd.Series, pl.Series, pa.array, lambda x: np.array(x)[:, None]],
)
def test_texts_come_in_any_container(model, form):
    fitted = clone(model).fit(form(TEXTS), STARS)
    assert (fitted.predict_proba(form(NEW)) == model.predict_proba(NEW)).all()


def test_it_has_the_bits_of_the_command(model, neural):
    frame = pd.DataFrame({"review": TEXTS, "label": STARS})
    frame.to_csv(neural.folder / "t.csv", index=False)
    neural("train", "t.csv", "--epochs", 8, "--holdout", 0)
    loaded = TextClassifier.load(neural.folder / "run/model.safetensors")
    of_frame = clone(model).fit(frame[["review"]], STARS)
    of_series = clone(model).fit(frame.review, STARS)
    for other in (loaded, of_frame, of_series):
        for rows in (NEW, pd.DataFrame({"review": NEW})):
            assert (other.predict_proba(rows) == model.predict_proba(NEW)).all()


def test_a_policy_accepts_no_unusual_text(model):
    fitted = pickle.loads(pickle.dumps(model))
    fitted.set_threshold(certify(NEW_STARS, fitted.predict_proba(NEW), precision=0.95))
    rows = [NEW[0], "", None, np.nan, "Ужасный номер"]
    assert fitted.unusual(rows).tolist() == [False, True, True, True, True]
    assert fitted.set_threshold(0.1).accepts(rows).tolist() == [True, False, False, False, False]


def test_a_frame_may_hold_other_columns():
    nights = np.arange(300) % 7
    frame = pd.DataFrame({"tag": np.array(["dirty", "lovely"])[STARS], "nights": nights})
    labels = 2 * STARS + (nights > 3)
    fitted = TextClassifier(text="tag", independent=True).fit(frame, labels)
    assert fitted.score(frame, labels) == 1
    with pytest.raises(TypeError, match="must be a table"):
        fitted.predict(["dirty"])


def test_what_is_no_list_of_texts_is_refused(model):
    with pytest.raises(TypeError, match="one text"):
        model.predict("a lovely room")
    with pytest.raises(TypeError, match=r"X\[0\] is of the type ndarray"):
        model.predict(np.zeros((2, 3)))
    with pytest.raises(TypeError, match="bytes"):
        model.predict([b"a lovely room"])
    with pytest.raises(Error, match="no word"):
        TextClassifier().fit(["", " ", "", None], [0, 1, 0, 1])
    with pytest.raises(Error, match="text="):
        TextClassifier().fit(pd.DataFrame({"x": [1, 2, 1, 2]}), [0, 1, 0, 1])
