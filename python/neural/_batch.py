"""Arrays of labels and scores as one batch for the engine, which reads the scores in place."""

from typing import Any

import numpy as np

from . import _core
from ._arrays import Array, as_array, as_floats, as_weights, check_lengths
from ._categories import MISSING, Categories, categorize, categorize_text, name_of
from ._classes import infer_classes, match_labels, scored_class
from ._options import Settings


def add_arrays(
    evaluator: _core.Evaluator,
    settings: Settings,
    classes: list[str] | None,
    labels: Any,
    scores: Any,
    weight: Any,
    by: Any,
) -> list[str] | None:
    """Adds the rows. Returns `classes`, or where that is None, what the labels show them to be."""
    matrix = as_floats("scores", scores)
    if matrix.ndim > 2 or 0 in matrix.shape[1:]:
        raise ValueError(f"scores must have shape (rows,) or (rows, classes), not {matrix.shape}.")
    columns = 1 if matrix.ndim == 1 else matrix.shape[1]
    truth = _categorize_labels(labels, columns, classes)
    weights = None if weight is None else as_weights("weight", weight)
    groups = None if by is None else categorize("by", by)
    slices = None if groups is None else groups.codes
    check_lengths(labels=truth.codes, scores=matrix, weight=weights, by=slices)
    if len(matrix) == 0:
        return classes

    if not settings.skip_invalid and truth.codes.min() == MISSING:
        raise ValueError(
            f"The label of row {truth.codes.argmin() + 1} is missing.\n"
            "Mend the row, or leave such rows out with skip_invalid=True."
        )
    known = infer_classes(truth.values, columns, settings) if classes is None else classes
    schema = _schema_of_scores(known, columns, settings)
    matches, schema.classes = match_labels(truth.values, known, settings.open_set and columns > 1)
    codes = truth.recoded(matches)
    if groups is not None:
        # The rows that lack a group form one, as empty cells in a file do.
        names = [*map(name_of, groups.values), *([""] if MISSING in groups.codes else [])]
        index = {name: code for code, name in enumerate(dict.fromkeys(names))}
        schema.slice_names = list(index)
        slices = np.array([index[name] for name in names], np.int32)[groups.codes]

    # The engine numbers only the rows that reach it, so after any skipped row it must be told.
    rows, first = len(codes), evaluator.rows + evaluator.skipped_rows + 1
    lines = np.arange(first, first + rows) if evaluator.skipped_rows else None
    if settings.skip_invalid and len(kept := _valid_rows(codes, matrix, weights)) < rows:
        lines, codes, matrix = first + kept, codes[kept], matrix[kept]
        weights = None if weights is None else weights[kept]
        slices = None if slices is None else slices[kept]
    skipped = rows - len(codes)
    evaluator.add_arrays(schema, codes, matrix, weights, slices, lines, skipped, settings.threads)
    return known if truth.values else classes


def _schema_of_scores(
    classes: list[str], columns: int, settings: Settings
) -> _core.PredictionSchema:
    schema = _core.PredictionSchema()
    schema.score_kind = settings.score_kind
    if columns == 1:
        schema.layout = _core.Layout.ONE_SCORE
        schema.scored_class = scored_class(classes, settings.positive)
    elif columns != len(classes):
        raise ValueError(f"There are {len(classes)} classes but {columns} scores a row.")
    return schema


def _categorize_labels(labels: Any, columns: int, classes: list[str] | None) -> Categories:
    if (text := categorize_text(labels)) is not None:
        return text
    array = as_array("labels", labels)
    if array.ndim == 2 and array.shape[1] == columns > 1:
        ones = array == 1
        one_hot = (ones.sum(axis=1) == 1) & (ones | (array == 0)).all(axis=1)
        if not one_hot.all():
            raise ValueError(
                f"Row {one_hot.argmin() + 1} of labels is not one-hot.\n"
                "For several labels a row, use neural.metrics."
            )
        return Categories(ones.argmax(axis=1).astype(np.int32), list(classes or range(columns)))
    truth = categorize("labels", array)
    for value in truth.values:
        if isinstance(value, complex) or (isinstance(value, float) and not value.is_integer()):
            raise ValueError(f"{value} is no label. The labels come first, and then the scores.")
    return truth


def _valid_rows(codes: Array, scores: Array, weights: Array | None) -> Array:
    invalid = (codes == MISSING) | np.isnan(scores).reshape(len(codes), -1).any(axis=1)
    return np.flatnonzero(~invalid if weights is None else ~invalid & ~np.isnan(weights))
