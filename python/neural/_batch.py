"""Arrays of labels and scores in the forms that the engine takes. It reads the scores in place."""

from typing import Any

import numpy as np

from . import _core
from ._arrays import Array, as_array, as_column, as_floats, as_weights, check_lengths
from ._categories import MISSING, Codes, categorize, categorize_text, name_of
from ._messages import Error

_INTEGERS = _core.LabelKind.INTEGERS
_NO_CLASSES = _core.OTHER_LABEL, _core.SKIPPED_LABEL


def rows_of_arrays(
    reader: _core.ArrayReader, labels: Any, scores: Any, weight: Any, by: Any
) -> _core.Rows:
    """`reader` remembers the classes from one batch to the next. `labels` may be None."""
    matrix = _scores(scores)
    if matrix.ndim > 2 or 0 in matrix.shape[1:]:
        raise Error(f"scores must have shape (rows,) or (rows, classes), not {matrix.shape}.")
    truth, names, kind = _labels(labels, matrix)
    weights = None if weight is None else as_weights("weight", weight)
    slices, slice_names = (None, []) if by is None else _slices(by)
    if weight is not None or by is not None or (truth is not None and len(truth) != len(matrix)):
        check_lengths(labels=truth, scores=matrix, weight=weights, by=slices)
    return _core.rows_of_arrays(reader, truth, names, kind, matrix, weights, slices, slice_names)


def _scores(scores: Any) -> Array:
    array = as_array("scores", scores)
    if array.dtype.kind in "OSU" and any(isinstance(cell, str) for cell in array.flat[:1]):
        raise Error(
            "scores must hold real numbers, not text.",
            "Give predicted classes as prediction=, or the output of predict_proba as scores.",
            "prediction",
        )
    return as_floats("scores", array)


def _labels(labels: Any, scores: Array) -> tuple[Array | None, list[str], _core.LabelKind]:
    """An int64 for each row, the names that these may stand for, and what they are."""
    if labels is None:
        return None, [], _INTEGERS
    if (truth := categorize_text(labels)) is None:
        array = as_array("labels", labels)
        if array.ndim == 2 and array.shape[1:] == scores.shape[1:] != (1,):
            return _hot_columns(array), [], _core.LabelKind.COLUMNS
        if array.dtype.kind == "i":
            return np.ascontiguousarray(as_column("labels", array), np.int64), [], _INTEGERS
        truth = categorize("labels", array)
    for value in truth.values:
        if isinstance(value, complex) or (isinstance(value, float) and not value.is_integer()):
            raise Error(f"{value} is no label. The labels come first, and then the scores.")
    is_text = any(isinstance(value, str) and value not in _NO_CLASSES for value in truth.values)
    kind = _core.LabelKind.TEXTS if is_text else _core.LabelKind.VALUES
    return truth.codes.astype(np.int64), [name_of(value) for value in truth.values], kind


def _hot_columns(rows: Array) -> Array:
    ones = rows == 1
    one_hot = (ones.sum(axis=1) == 1) & (ones | (rows == 0)).all(axis=1)
    if not one_hot.all():
        raise Error(
            f"Row {one_hot.argmin() + 1} of labels is not one-hot.",
            "For several labels a row, use neural.metrics.",
        )
    return np.asarray(ones.argmax(axis=1), np.int64)


def _slices(by: Any) -> tuple[Codes, list[str]]:
    groups = categorize("by", by)
    # The rows that lack a group form one, as empty cells in a file do.
    names = [*map(name_of, groups.values), *([""] if MISSING in groups.codes else [])]
    index = {name: code for code, name in enumerate(dict.fromkeys(names))}
    return np.array([index[name] for name in names], np.int32)[groups.codes], list(index)
