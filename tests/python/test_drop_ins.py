"""neural.metrics beside scikit-learn: the same values, types, warnings and refusals."""

import inspect
import os
import warnings

import neural
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
import sklearn.metrics
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from sklearn.exceptions import UndefinedMetricWarning

seeded = settings(
    max_examples=int(os.environ.get("NEURAL_EXAMPLES", 100)),
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],  # The cases are small as they are, and shrinking takes minutes.
    suppress_health_check=list(HealthCheck),
)
LABEL_SETS = [[0, 1], [-1, 1], [False, True], [0.0, 1.0], [1, 2], ["a", "b"], [0, 1, 2]]
MANY_LABELS = [[0, 1, 2], [-5, 3, 10**6], ["10", "2", "B", "a"], [0.0, 1.0, 2.0]]
AVERAGES = [None, "micro", "macro", "weighted", "samples"]
RATES = ["precision_score", "recall_score", "f1_score"]
CURVES = ["precision_recall_curve", "roc_curve"]
AREAS = ["average_precision_score", "roc_auc_score"]


def outcome(module, name, arguments, options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = getattr(module, name)(*arguments, **options)
        except (ValueError, TypeError, NotImplementedError, ZeroDivisionError) as error:
            return error, set()
    # NumPy's own RuntimeWarnings are no part of the interface.
    return result, {w.category for w in caught} & {UserWarning, UndefinedMetricWarning}


def check(name, *arguments, **options):
    """Compares the two, and gives scikit-learn's result or error."""
    theirs, their_warnings = outcome(sklearn.metrics, name, arguments, options)
    ours, our_warnings = outcome(neural.metrics, name, arguments, options)
    if isinstance(theirs, Exception):
        assert isinstance(ours, Exception), f"scikit-learn raises {theirs!r}"
        assert isinstance(theirs, type(ours)), (ours, theirs)
        return theirs
    assert not isinstance(ours, Exception), f"scikit-learn gives {theirs!r}"
    assert our_warnings == their_warnings
    pairs = zip(ours, theirs, strict=True) if name in CURVES else [(ours, theirs)]
    for mine, expected in pairs:
        assert isinstance(mine, np.ndarray) == isinstance(expected, np.ndarray)
        if isinstance(expected, np.ndarray):  # Ours are always in the machine's byte order.
            expected = expected.astype(expected.dtype.newbyteorder("="))
        np.testing.assert_allclose(mine, expected, rtol=1e-9, atol=1e-12, strict=True)
    return theirs


def column(draw, values, rows):
    return np.array(draw(st.lists(st.sampled_from(values), min_size=rows, max_size=rows)))


def matrix(draw, values, rows, columns):
    return column(draw, values, rows * columns).reshape(rows, columns)


def weights(draw, rows, negative=True):
    kinds = [None, None, [0, 1, 3], [0.0, 0.25, 1.5, 7.0], *[[-1.0, 2.0, 3.5]] * negative]
    values = draw(st.sampled_from(kinds))
    return values and column(draw, values, rows)


def scores(draw, rows):
    kind = draw(st.sampled_from(["f2", "f4", "f8", "i8", "u1", "?"]))
    if kind[0] != "f":
        return column(draw, [0, 1, 2, 9], rows).astype(kind)
    tied = st.sampled_from([0.0, -0.0, 0.5, 1.0])
    values = st.floats(-1e4, 1e4, width=8 * int(kind[1])) | tied
    return np.array(draw(st.lists(values, min_size=rows, max_size=rows)), kind)


@pytest.mark.parametrize("name", neural.metrics.__all__)
def test_signatures_are_the_same(name):
    def parameters(module):
        signature = inspect.signature(getattr(module, name))
        return [(p.name, p.kind, p.default) for p in signature.parameters.values()]

    assert parameters(neural.metrics) == parameters(sklearn.metrics)


@pytest.mark.parametrize("name", CURVES + AREAS)
@seeded
@given(data=st.data())
def test_one_score_a_row(name, data):
    draw = data.draw
    rows, classes = draw(st.integers(1, 12)), draw(st.sampled_from(LABEL_SETS))
    options = {"sample_weight": weights(draw, rows)}
    if name == "roc_auc_score":
        options["max_fpr"] = draw(st.sampled_from([None, None, 0.1, 0.5, 1.0]))
        options["sample_weight"] = weights(draw, rows, negative=options["max_fpr"] is None)
    elif draw(st.booleans()):
        options["pos_label"] = draw(st.sampled_from([*classes, 7]))
    if name in CURVES:
        options["drop_intermediate"] = draw(st.booleans())
    labels = column(draw, classes, rows)
    if name == "roc_auc_score" and len(set(labels)) == 1:
        options["sample_weight"] = None  # scikit-learn then leaves the weights unchecked.
    check(name, labels, scores(draw, rows), **options)


@pytest.mark.parametrize("name", AREAS)
@seeded
@given(data=st.data())
def test_areas_of_many_classes(name, data):
    draw = data.draw
    rows, classes = draw(st.integers(3, 12)), draw(st.sampled_from(MANY_LABELS))
    odds = matrix(draw, [1.0, 2.0, 5.0], rows, len(classes))
    options = {"average": draw(st.sampled_from(AVERAGES))}
    if draw(st.booleans()):
        options["sample_weight"] = column(draw, [0.5, 1.0, 4.0], rows)
    if name == "roc_auc_score":
        options["multi_class"] = draw(st.sampled_from(["ovr", "ovr", "ovo", "raise"]))
        options["labels"] = draw(st.sampled_from([None, classes, classes, classes[::-1]]))
    check(name, column(draw, classes, rows), odds / odds.sum(axis=1, keepdims=True), **options)


@pytest.mark.parametrize("name", AREAS)
@seeded
@given(data=st.data())
def test_areas_of_multilabel_targets(name, data):
    draw = data.draw
    rows, columns = draw(st.integers(1, 6)), draw(st.integers(2, 3))
    labels = matrix(draw, draw(st.sampled_from([[0, 1], [False, True], [0.0, 1.0]])), rows, columns)
    sample_weight = weights(draw, rows, negative=False)
    if sample_weight is not None:
        sample_weight[0] = 1
    ranks = matrix(draw, [0.1, 0.5, 0.6, 3.0], rows, columns)
    check(name, labels, ranks, average=draw(st.sampled_from(AVERAGES)), sample_weight=sample_weight)


@pytest.mark.parametrize("name", [*RATES, "accuracy_score", "confusion_matrix"])
@seeded
@given(data=st.data())
def test_predicted_labels(name, data):
    draw = data.draw
    rows, classes = draw(st.integers(1, 10)), draw(st.sampled_from(LABEL_SETS + MANY_LABELS))
    if draw(st.integers(0, 2)) == 0:
        classes = [0, 1, 2]
        form = draw(st.sampled_from([np.asarray, scipy.sparse.csr_matrix, scipy.sparse.coo_array]))
        sides = [form(matrix(draw, [0, 1], rows, 3)), matrix(draw, [0, 1], rows, 3)]
    else:
        sides = [column(draw, classes, rows), column(draw, classes, rows)]
    options = {"sample_weight": weights(draw, rows)}
    if name == "accuracy_score":
        options["normalize"] = draw(st.booleans())
    elif draw(st.booleans()):
        options["labels"] = draw(st.lists(st.sampled_from(classes), min_size=1, unique=True))
    if name == "confusion_matrix":
        options["normalize"] = draw(st.sampled_from([None, None, "true", "pred", "all"]))
    if name in RATES:
        options["average"] = draw(st.sampled_from([*AVERAGES, "binary"]))
        options["zero_division"] = draw(st.sampled_from(["warn", 0, 1, np.nan]))
        options["pos_label"] = draw(st.sampled_from([1, *classes]))
    check(name, *sides, **options)


@pytest.mark.parametrize("name", CURVES + AREAS)
@pytest.mark.parametrize(("labels_type", "scores_type"), [("i8", "f4"), ("f4", "f8")])
def test_rows_enough_for_threads(name, labels_type, scores_type):
    random = np.random.default_rng(2)
    labels = (random.random(520_001) < 0.3).astype(labels_type)
    values = (random.normal(size=len(labels)) + labels).round(5).astype(scores_type)
    assert not isinstance(check(name, labels, values), Exception)
    values[-1] = np.inf
    assert isinstance(check(name, labels, values), ValueError)
    labels[-1], values[-1] = 2, 0
    assert isinstance(check(name, labels, values), ValueError)


@pytest.mark.parametrize("name", CURVES + AREAS)
@pytest.mark.parametrize(
    ("labels", "values"),
    [
        ([0, 1, 1], [2**62, 2**62 + 1, 2**62 - 1]),
        ([0.0, -0.0, 1.0], [0.3, 0.2, 0.25]),
        ([[0], [1], [1]], [[0.3], [0.2], [0.9]]),
        (np.array([0, 9, 1, 9, 1])[::-2], np.array([0.4, 0.9, 0.1], ">f4")[::-1]),
        (pd.Series([0, 1, 1], index=[7, 8, 9], dtype="category"), pd.Series([0.3, 0.2, 0.9])),
        (pl.Series([False, True, True]), pl.Series([0.3, 0.2, 0.9])),
    ],
)
def test_unusual_forms(name, labels, values):
    assert not isinstance(check(name, labels, values), Exception)


BAD_LABELS = [
    [],
    [0, 1],
    [0.5, 1, 0],
    [0, 1, np.nan],
    [0, 1, np.inf],
    [0, 1, None],
    [b"a", b"b", b"a"],
    [0j, 1j, 0j],
    np.array([0, 1, 1], object),
    np.zeros((3, 2, 2)),
    [[0, 1], [2, 0], [1, 1]],
    [[0], [1, 0], [1]],
    "011",
    None,
]


@pytest.mark.parametrize("name", neural.metrics.__all__)
def test_both_refuse_the_same_input(name):
    good = [0, 1, 1]
    calls = [((labels, good), {}) for labels in BAD_LABELS]
    bad_seconds = [[0, 1, np.nan], [0, 1, -np.inf], np.ones((3, 2)), ["a", "b", "c"], 1]
    calls += [((good, second), {}) for second in bad_seconds]
    bad_weights = [[0, 0, 0], [1, 1], [1, np.nan, 1], np.ones((3, 2))]
    calls += [((good, good), {"sample_weight": weight}) for weight in bad_weights]
    parameters = inspect.signature(getattr(sklearn.metrics, name)).parameters
    bad_options = {"average": "mean", "zero_division": 2, "max_fpr": 0, "pos_label": [1]}
    calls += [((good, good), {key: v}) for key, v in bad_options.items() if key in parameters]
    for arguments, options in calls:
        with warnings.catch_warnings(action="ignore"), pytest.raises((ValueError, TypeError)):
            getattr(sklearn.metrics, name)(*arguments, **options)
        with pytest.raises((ValueError, TypeError)):
            getattr(neural.metrics, name)(*arguments, **options)


def test_a_warning_points_at_the_caller():
    with pytest.warns(UndefinedMetricWarning) as caught:
        neural.metrics.precision_score([0, 1], [0, 0])
    assert caught[0].filename == __file__
