"""Average precision and ROC AUC, and their averages over classes."""

import math
from collections.abc import Callable
from functools import partial
from itertools import combinations
from typing import Any, Literal

import numpy as np

from .._arguments import number, one_of
from .._arrays import Array, Flags, Floats, as_array, as_column, check_lengths
from .._keywords import checks_keywords
from .._messages import listed
from ._curves import NO_POSITIVES, precision_recall_of, roc_of
from ._inputs import (
    BINARY,
    MULTICLASS,
    MULTILABEL,
    Target,
    check_pos_label,
    checked_scores,
    checked_weights,
    warn,
)
from ._ranking import ScoredRows, default_positive

Average = Literal["micro", "macro", "samples", "weighted"] | None
_AVERAGES = ("micro", "macro", "samples", "weighted", None)


@checks_keywords
def average_precision_score(
    y_true: Any,
    y_score: Any,
    *,
    average: Average = "macro",
    pos_label: Any = 1,
    sample_weight: Any = None,
) -> Any:
    """The mean of the precision at each positive row: a float, or an array for average=None."""
    one_of("average", average, _AVERAGES)
    check_pos_label(pos_label)
    target, scores = Target("y_true", y_true), checked_scores(y_score)
    weights = checked_weights(sample_weight, target.values)
    if target.kind == BINARY:
        if pos_label is None or (len(target.classes) == 2 and pos_label not in target.classes):
            raise ValueError(
                f"pos_label={pos_label} is not a valid label. Give one of {listed(target.classes)}."
            )
        return _average_precision(ScoredRows(target.rows_of(pos_label), scores, weights))
    if pos_label != 1:
        raise ValueError(f"Parameter pos_label is fixed to 1 for {target.kind} y_true.")
    positive = target.rows_of(1) if target.kind == MULTILABEL else _one_hot(target, target.classes)
    return _averaged(_average_precision, positive, scores, weights, average)


@checks_keywords
def roc_auc_score(
    y_true: Any,
    y_score: Any,
    *,
    average: Average = "macro",
    sample_weight: Any = None,
    max_fpr: float | None = None,
    multi_class: Literal["raise", "ovr", "ovo"] = "raise",
    labels: Any = None,
) -> Any:
    """The chance that a positive row outranks a negative one: a float, or an array for None.

    Of two labels, the greater is the positive one. `max_fpr` gives the standardised partial area.
    """
    one_of("average", average, _AVERAGES)
    one_of("multi_class", multi_class, ("raise", "ovr", "ovo"))
    max_fpr = 1 if max_fpr is None else number("max_fpr", max_fpr)
    if not 0 < max_fpr <= 1:
        raise ValueError(f"max_fpr must be above 0 and at most 1, not {max_fpr}.")
    target, scores = Target("y_true", y_true), checked_scores(y_score)
    weights = checked_weights(sample_weight, target.values)
    area = partial(_roc_auc, max_fpr=max_fpr)
    if target.kind == MULTILABEL:
        positive = target.rows_of(default_positive(target))
        return _averaged(area, positive, scores, weights, average)
    if target.kind == BINARY and not (scores.ndim == 2 and scores.shape[1] > 2):
        return area(ScoredRows(target.rows_of(target.classes[-1]), scores, weights))

    if max_fpr != 1:
        raise ValueError(f"Partial AUC is not available for {MULTICLASS} targets: omit max_fpr.")
    one_of("multi_class", multi_class, ("ovo", "ovr"))
    if scores.ndim != 2 or not np.allclose(1, scores.sum(axis=1)):
        raise ValueError("Multiclass ROC AUC needs a probability for each class, summing to 1.")
    one_of("average", average, ("macro", "weighted", None, *(["micro"] * (multi_class == "ovr"))))
    if multi_class == "ovo" and average is None:
        raise NotImplementedError("average=None is not implemented for multi_class='ovo'.")
    positive = _one_hot(target, _classes_of_columns(target, labels))
    if multi_class == "ovr":
        return _averaged(area, positive, scores, weights, average)
    if weights is not None:
        raise ValueError("sample_weight is not supported for one-vs-one ROC AUC.")
    return _one_versus_one(positive, scores, by_prevalence=average == "weighted")


def _average_precision(rows: ScoredRows) -> float:
    if (areas := rows.areas()) is None:
        precision, recall, _ = precision_recall_of(rows, drop_intermediate=False)
        return max(0.0, float(-np.diff(recall) @ precision[:-1]))
    if math.isnan(areas[0]):
        warn(NO_POSITIVES)
        return 0.0
    return areas[0]


def _roc_auc(rows: ScoredRows, max_fpr: float = 1) -> float:
    if rows.positive.all() or not rows.positive.any():
        warn("Only one class is present in y_true, so ROC AUC is undefined.", undefined=True)
        return math.nan
    if max_fpr == 1 and (areas := rows.areas()) is not None and not math.isnan(areas[1]):
        return areas[1]
    fpr, tpr, _ = roc_of(rows, drop_intermediate=True)
    if max_fpr < 1:
        if math.isnan(fpr[-1]):
            raise ValueError("No negative row has any weight, so there is no partial area.")
        stop = int(np.searchsorted(fpr, max_fpr, side="right"))
        last = np.interp(max_fpr, fpr[stop - 1 : stop + 1], tpr[stop - 1 : stop + 1])
        fpr, tpr = np.append(fpr[:stop], max_fpr), np.append(tpr[:stop], last)
    if (np.diff(fpr) < 0).any():
        raise ValueError("Negative weights turn the ROC curve back, so it has no area.")
    area = float(np.diff(fpr) @ (tpr[:-1] + tpr[1:])) / 2
    # McClish's correction, which puts chance at 0.5 and leaves the whole area as it is.
    chance = max_fpr**2 / 2
    return (1 + (area - chance) / (max_fpr - chance)) / 2


def _averaged(
    area: Callable[[ScoredRows], float],
    positive: Flags,
    scores: Array,
    weights: Floats | None,
    average: Average,
) -> Any:
    _check_shape(positive, scores)
    if average == "micro":
        repeated = None if weights is None else np.repeat(weights, scores.shape[1])
        return area(ScoredRows(positive.ravel(), scores.ravel(), repeated))
    shares = None
    if average == "samples":
        positive, scores, weights, shares = positive.T, scores.T, None, weights
    elif average == "weighted":
        shares = positive.sum(axis=0) if weights is None else weights @ positive
        if np.isclose(shares.sum(), 0):
            return 0
    columns = zip(positive.T, scores.T, strict=True)
    areas = np.array([area(ScoredRows(flags, column, weights)) for flags, column in columns])
    if average is None:
        return areas
    return float(
        np.average(areas if shares is None else np.where(shares, areas, 0), weights=shares)
    )


def _one_versus_one(positive: Flags, scores: Array, by_prevalence: bool) -> float:
    """Hand and Till's mean over the pairs of classes that occur."""
    _check_shape(positive, scores)
    areas, sizes = [], []
    for pair in combinations(np.flatnonzero(positive.any(axis=0)), 2):
        rows = np.flatnonzero(positive[:, pair].any(axis=1))
        both = [_roc_auc(ScoredRows(positive[rows, c], scores[rows, c], None)) for c in pair]
        areas.append(sum(both) / 2)
        sizes.append(len(rows))
    return float(np.average(areas, weights=sizes if by_prevalence else None))


def _classes_of_columns(target: Target, labels: Any) -> list[Any]:
    if labels is None:
        return target.classes
    classes: list[Any] = as_column("labels", as_array("labels", labels)).tolist()
    if classes != sorted(set(classes)):
        raise ValueError("Parameter 'labels' must be unique and ordered.")
    if not set(target.classes) <= set(classes):
        raise ValueError("'y_true' contains labels not in parameter 'labels'.")
    return classes


def _one_hot(target: Target, classes: list[Any]) -> Flags:
    return np.array([target.rows_of(label) for label in classes]).T


def _check_shape(positive: Flags, scores: Array) -> None:
    check_lengths(y_true=positive, y_score=scores)
    if scores.shape != positive.shape:
        raise ValueError(
            f"y_score needs a column for each of {positive.shape[1]} classes, "
            f"but its shape is {scores.shape}."
        )
