"""Score columns that name no class: a wrong guess at their order must never give a figure."""

import pickle

import dask.array as da
import neural
import numpy as np
import pytest


def good_model(classes, labels):
    """Scores that are right for each label that is a class."""
    scores = np.full((len(labels), len(classes)), 0.1 / (len(classes) - 1))
    for row, label in enumerate(labels):
        scores[row, classes.index(label) if label in classes else 0] = 0.9
    return np.array(labels), scores


def at_once(labels, scores, folder, **options):
    return neural.evaluate(labels, scores, **options)


def row_by_row(labels, scores, folder, **options):
    evaluator = neural.Evaluator(**options)
    for row in range(len(labels)):
        evaluator.update(labels[row : row + 1], scores[row : row + 1])
    return pickle.loads(pickle.dumps(evaluator)).compute()


def as_npz(labels, scores, folder, **options):
    np.savez(folder / "in.npz", labels=labels, scores=scores)
    return neural.evaluate(folder / "in.npz", **options)


def on_dask(labels, scores, folder, **options):
    parts = da.from_array(labels, chunks=70), da.from_array(scores, chunks=70)
    return neural.dask.evaluate(*parts, client="synchronous", **options)


each_way = pytest.mark.parametrize("way", [at_once, row_by_row, as_npz, on_dask])
DIGITS = sorted(map(str, range(12)))  # As scikit-learn orders them.


@each_way
@pytest.mark.parametrize(
    ("classes", "labels"),
    [(DIGITS, DIGITS * 20), ([1, 2, 3, 4], [1, 2, 3] * 80)],
    ids=["text", "1"],
)
def test_another_order_that_fits_better_is_asked_about(way, classes, labels, tmp_path):
    rows = good_model(classes, labels)
    with pytest.raises(neural.Error) as caught:
        way(*rows, tmp_path)
    assert caught.value.option == "classes"
    assert way(*rows, tmp_path, classes=classes).accuracy == 1


@each_way
def test_digits_in_the_order_of_their_values(way, tmp_path):
    classes = [str(number) for number in range(12)]
    assert way(*good_model(classes, classes * 20), tmp_path).accuracy == 1


@each_way
def test_a_label_of_minus_100_is_no_class(way, tmp_path):
    rows = good_model([0, 1, 2, 3], [-100] + [0, 1, 2] * 80)
    with pytest.raises(neural.Error, match="ignore_label="):
        way(*rows, tmp_path)
    result = way(*rows, tmp_path, ignore_label=-100)
    assert (result.rows, result.skipped_rows, result.accuracy) == (240, 1, 1)


@pytest.mark.parametrize(
    ("labels", "options"),
    [
        ([0, 1, 1], {}),
        ([1, 2, 2], {}),
        (["cat", "dog", "dog"], {}),
        (["cat", "dog", "dog"], {"classes": ["cat", "dog"]}),
    ],
)
def test_labels_of_the_labelling_page_count_as_in_files(labels, options):
    labels = np.array([*labels, "(other)", "(other)", "(skipped)"], object)
    scores = np.array([0.1, 0.8, 0.7, 0.9, 0.2, 0.6])
    options = options | {"skip_invalid": True}
    result = neural.evaluate(labels, np.c_[1 - scores, scores], **options)
    assert (result.rows, result.accuracy) == (5, 3 / 5)
    figures = neural.evaluate(labels, scores, positive=labels[1], **options).at(0.5)
    assert (figures.tp, figures.fp, figures.tn) == (2, 1, 2)
