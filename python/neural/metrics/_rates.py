"""Precision, recall and F1 of predicted labels."""

import math
from collections.abc import Callable
from numbers import Real
from typing import Any, Literal, NamedTuple

import numpy as np

from .._arguments import one_of
from .._arrays import Floats
from .._keywords import checks_keywords
from .._messages import listed
from ._comparison import Comparison
from ._inputs import BINARY, MULTILABEL, check_pos_label, warn

Average = Literal["binary", "micro", "macro", "samples", "weighted"] | None
ZeroDivision = Literal["warn"] | float


class _Tally(NamedTuple):
    """For each class; or with average="samples", for each row."""

    right: Floats
    predicted: Floats
    true: Floats


class _Rate(NamedTuple):
    name: str
    denominator: Callable[[_Tally], Floats]  # The numerator is always `right`.
    lacking: str


_PRECISION = _Rate("Precision", lambda tally: tally.predicted, "predicted")
_RECALL = _Rate("Recall", lambda tally: tally.true, "true")
_F1 = _Rate("F-score", lambda tally: (tally.predicted + tally.true) / 2, "true nor predicted")


@checks_keywords
def precision_score(
    y_true: Any,
    y_pred: Any,
    *,
    labels: Any = None,
    pos_label: Any = 1,
    average: Average = "binary",
    sample_weight: Any = None,
    zero_division: ZeroDivision = "warn",
) -> Any:
    """TP / (TP + FP): a float, or an array for average=None."""
    comparison = Comparison(y_true, y_pred, sample_weight)
    return _score(_PRECISION, comparison, labels, pos_label, average, zero_division)


@checks_keywords
def recall_score(
    y_true: Any,
    y_pred: Any,
    *,
    labels: Any = None,
    pos_label: Any = 1,
    average: Average = "binary",
    sample_weight: Any = None,
    zero_division: ZeroDivision = "warn",
) -> Any:
    """TP / (TP + FN): a float, or an array for average=None."""
    comparison = Comparison(y_true, y_pred, sample_weight)
    return _score(_RECALL, comparison, labels, pos_label, average, zero_division)


@checks_keywords
def f1_score(
    y_true: Any,
    y_pred: Any,
    *,
    labels: Any = None,
    pos_label: Any = 1,
    average: Average = "binary",
    sample_weight: Any = None,
    zero_division: ZeroDivision = "warn",
) -> Any:
    """2 TP / (2 TP + FP + FN): a float, or an array for average=None."""
    comparison = Comparison(y_true, y_pred, sample_weight)
    return _score(_F1, comparison, labels, pos_label, average, zero_division)


def _score(
    rate: _Rate,
    comparison: Comparison,
    labels: Any,
    pos_label: Any,
    average: Average,
    zero_division: ZeroDivision,
) -> Any:
    one_of("average", average, ("binary", "micro", "macro", "samples", "weighted", None))
    fallback = _value_of_undefined(zero_division)
    labels = _labels_to_score(comparison, labels, pos_label, average)
    if comparison.kind == MULTILABEL:
        tally = _tally_multilabel(comparison, labels, by_row=average == "samples")
    elif average == "samples":
        raise ValueError("Samplewise metrics are not available outside of multilabel targets.")
    else:
        tally = _tally_classes(comparison, labels)
    if average == "micro":
        tally = _Tally(*(counts.sum(keepdims=True) for counts in tally))

    whole = rate.denominator(tally)
    values = np.divide(tally.right, whole, out=np.full(len(whole), fallback), where=whole != 0)
    if zero_division == "warn" and not whole.all():
        lacking = "labels" if average == "samples" else "samples"
        warn(
            f"{rate.name} is ill-defined and being set to 0.0 where there are no {rate.lacking} "
            f"{lacking}. Choose another value with zero_division.",
            undefined=True,
        )
    if average is None:
        return values
    shares = {"weighted": tally.true, "samples": comparison.weights}.get(average)
    defined = ~np.isnan(values)
    if not defined.any():
        return math.nan
    if shares is None or shares[defined].sum() == 0:
        return float(values[defined].mean())
    return float(np.average(values[defined], weights=shares[defined]))


def _value_of_undefined(zero_division: object) -> float:
    if isinstance(zero_division, str) and zero_division == "warn":
        return 0.0
    if isinstance(zero_division, Real) and (zero_division in (0, 1) or math.isnan(zero_division)):
        return float(zero_division)
    raise ValueError(f"zero_division must be 'warn', 0, 1 or NaN, not {zero_division!r}.")


def _labels_to_score(comparison: Comparison, labels: Any, pos_label: Any, average: Average) -> Any:
    check_pos_label(pos_label)
    if average != "binary":
        if pos_label not in (None, 1):
            warn(f"pos_label is ignored unless average='binary'. Use labels=[{pos_label!r}].")
        return labels
    if comparison.kind != BINARY:
        raise ValueError(
            f"Target is {comparison.kind} but average='binary'. Choose another average."
        )
    if len(comparison.classes) == 2 and pos_label not in comparison.classes:
        raise ValueError(
            f"pos_label={pos_label} is not a valid label. Give one of {listed(comparison.classes)}."
        )
    return [pos_label]


def _tally_classes(comparison: Comparison, labels: Any) -> _Tally:
    label, prediction, rows = comparison.cells()
    classes = len(comparison.classes)
    wanted = np.arange(classes) if labels is None else comparison.positions_of(labels)
    right = np.where(label == prediction, rows, 0)
    sides = (label, right), (prediction, rows), (label, rows)
    sums = (np.bincount(codes, counts, minlength=classes + 1) for codes, counts in sides)
    return _Tally(*(by_class[wanted].astype(np.float64) for by_class in sums))


def _tally_multilabel(comparison: Comparison, labels: Any, by_row: bool) -> _Tally:
    truth, predicted = (side != 0 for side in comparison.matrices())
    if labels is not None:
        columns = comparison.positions_of(labels)
        if (columns == truth.shape[1]).any():
            raise ValueError(f"All labels must be in [0, {truth.shape[1]}) for multilabel targets.")
        truth, predicted = truth[:, columns], predicted[:, columns]
    weights = np.ones(truth.shape[0]) if comparison.weights is None else comparison.weights
    sides = truth * predicted, predicted, truth
    return _Tally(*(weights * side.sum(axis=1) if by_row else weights @ side for side in sides))
