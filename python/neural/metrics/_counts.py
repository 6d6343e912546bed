"""Accuracy and the confusion matrix."""

from typing import Any, Literal

import numpy as np

from .._arguments import one_of
from .._arrays import Array, as_array
from .._keywords import checks_keywords
from ._comparison import Comparison
from ._inputs import MULTILABEL, warn


@checks_keywords
def accuracy_score(
    y_true: Any, y_pred: Any, *, normalize: bool = True, sample_weight: Any = None
) -> float:
    """The share of rows that are right, or their number. A multilabel row needs all its labels."""
    comparison = Comparison(y_true, y_pred, sample_weight)
    if comparison.kind == MULTILABEL:
        truth, predicted = comparison.matrices()
        right = (truth != predicted).sum(axis=1) == 0
        rows = np.ones(len(right)) if comparison.weights is None else comparison.weights
    else:
        label, prediction, rows = comparison.cells()
        right = label == prediction
    return float(rows[right].sum()) / (float(rows.sum()) if normalize else 1)


@checks_keywords
def confusion_matrix(
    y_true: Any,
    y_pred: Any,
    *,
    labels: Any = None,
    sample_weight: Any = None,
    normalize: Literal["true", "pred", "all"] | None = None,
) -> Array:
    """Rows by true label (down) and predicted label (across), less those outside `labels`."""
    one_of("normalize", normalize, ("true", "pred", "all", None))
    comparison = Comparison(y_true, y_pred, sample_weight)
    if comparison.kind == MULTILABEL:
        raise ValueError(f"{MULTILABEL} is not supported by confusion_matrix.")
    shown = np.arange(len(comparison.classes))
    if labels is not None:
        shown = comparison.positions_of(labels)
        if not np.isin(shown, comparison.positions_of(comparison.truth.classes)).any():
            raise ValueError("At least one label specified must be in y_true.")

    # Classes that are not shown gather in one more row and column.
    places = np.full(len(comparison.classes) + 1, len(shown))
    places[shown] = np.arange(len(shown))
    whole = sample_weight is None or as_array("sample_weight", sample_weight).dtype.kind in "biu"
    padded = np.zeros((len(shown) + 1,) * 2, np.int64 if whole else np.float64)
    label, prediction, rows = comparison.cells()
    np.add.at(padded, (places[label], places[prediction]), rows.astype(padded.dtype))
    matrix: Array = padded[:-1, :-1].copy()

    if normalize is not None:
        axis = {"true": 1, "pred": 0, "all": None}[normalize]
        with np.errstate(all="ignore"):
            matrix = np.nan_to_num(matrix / matrix.sum(axis=axis, keepdims=True))
    if len(shown) == 1:
        warn("A single label was found, so the matrix has one cell. Give all labels in 'labels'.")
    return matrix
