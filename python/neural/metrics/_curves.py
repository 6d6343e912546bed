"""The precision-recall and ROC curves."""

from typing import Any

import numpy as np

from .. import _core
from .._arrays import Array, Floats
from .._keywords import checks_keywords
from ._inputs import (
    BINARY,
    MULTILABEL,
    Target,
    check_pos_label,
    checked_scores,
    checked_weights,
    warn,
)
from ._ranking import ScoredRows, default_positive

NO_POSITIVES = "No positive class found in y_true, so recall is taken as 1 at all thresholds."


@checks_keywords
def precision_recall_curve(
    y_true: Any,
    y_score: Any,
    *,
    pos_label: Any = None,
    sample_weight: Any = None,
    drop_intermediate: bool = False,
) -> tuple[Floats, Floats, Array]:
    """Precision, recall and rising thresholds. The rates end in (1, 0), which has no threshold."""
    rows = _scored_rows(y_true, y_score, pos_label, sample_weight)
    return precision_recall_of(rows, drop_intermediate)


@checks_keywords
def roc_curve(
    y_true: Any,
    y_score: Any,
    *,
    pos_label: Any = None,
    sample_weight: Any = None,
    drop_intermediate: bool = True,
) -> tuple[Floats, Floats, Floats]:
    """False positive rate, true positive rate and falling thresholds, from (0, 0) at infinity."""
    return roc_of(_scored_rows(y_true, y_score, pos_label, sample_weight), drop_intermediate)


def precision_recall_of(rows: ScoredRows, drop_intermediate: bool) -> tuple[Floats, Floats, Array]:
    thresholds, tp, fp = rows.curve()
    if drop_intermediate and len(thresholds) > 2:
        steps = np.diff(tp[:-1]) != 0
        kept = np.concatenate([[True], steps[:-1] | steps[1:], [True, True]])
        thresholds, tp, fp = thresholds[kept[:-1]], tp[kept], fp[kept]
    if tp[-2] == 0:
        warn(NO_POSITIVES)
    _core.to_recall_and_precision(tp, fp)
    return fp, tp, thresholds.astype(rows.scores.dtype, copy=False)[::-1]


def roc_of(rows: ScoredRows, drop_intermediate: bool) -> tuple[Floats, Floats, Floats]:
    thresholds, tp, fp = rows.curve()
    tp, fp = tp[:-1], fp[:-1]
    if drop_intermediate and len(thresholds) > 2:
        bends = (np.diff(tp, 2) != 0) | (np.diff(fp, 2) != 0)
        kept = np.flatnonzero(np.concatenate([[True], bends, [True]]))
        thresholds, tp, fp = thresholds[kept], tp[kept], fp[kept]
    thresholds = np.concatenate([[np.inf], thresholds], dtype=np.float64)
    return _rate_from_zero(fp, "negative"), _rate_from_zero(tp, "positive"), thresholds


def _rate_from_zero(counts: Floats, side: str) -> Floats:
    if counts[-1] <= 0:
        warn(f"No {side} samples in y_true, so their rate is undefined.", undefined=True)
        return np.full(len(counts) + 1, np.nan)
    rate = np.zeros(len(counts) + 1)
    np.divide(counts, counts[-1], out=rate[1:])
    return rate


def _scored_rows(y_true: Any, y_score: Any, pos_label: Any, sample_weight: Any) -> ScoredRows:
    check_pos_label(pos_label)
    target = Target("y_true", y_true)
    if target.kind == MULTILABEL or (target.kind != BINARY and pos_label is None):
        raise ValueError(f"{target.kind} format is not supported by a curve of one class.")
    positive = target.rows_of(default_positive(target) if pos_label is None else pos_label)
    return ScoredRows(positive, checked_scores(y_score), checked_weights(sample_weight, positive))
