"""Rows of (score, positive), and what the engine's sort makes of them."""

from typing import Any

import numpy as np

from .. import _core
from .._arrays import Array, Flags, Floats, as_column, check_lengths
from .._messages import listed
from ._inputs import Target, signed_parts


class ScoredRows:
    def __init__(self, positive: Flags, scores: Array, weights: Floats | None) -> None:
        self.scores = as_column("y_score", scores)
        check_lengths(y_true=positive, y_score=self.scores)
        self.positive = np.ascontiguousarray(positive)
        self.weights = weights

    def areas(self) -> tuple[float, float] | None:
        """Average precision and ROC AUC, NaN where undefined. None with negative weights."""
        if self.weights is not None and self.weights.min() < 0:
            return None
        return _core.areas(self._rankable()[0], self.positive.view(np.uint8), self.weights)

    def curve(self) -> tuple[Array, Floats, Floats]:
        """Falling thresholds, true positives and false positives. Both counts end in a spare 0."""
        scores, scores_of_ranks = self._rankable()
        parts = [
            (sign, _core.curve(scores, self.positive.view(np.uint8), weights))
            for sign, weights in signed_parts(self.weights)
        ]
        thresholds, tp, fp = parts[0][1] if len(parts) == 1 and parts[0][0] > 0 else _summed(parts)
        if scores_of_ranks is not None:
            return scores_of_ranks[thresholds.astype(np.intp)], tp, fp
        return thresholds, tp, fp

    def _rankable(self) -> tuple[Array, Array | None]:
        """Floats in the scores' order. Where float64 would round: ranks, and each rank's score."""
        if self.scores.dtype in (np.float16, np.float32, np.float64):
            return self.scores, None
        floats = self.scores.astype(np.float64)
        if self.scores.dtype.kind != "f" and np.abs(floats).max() < 2**53:
            return floats, None
        distinct, ranks = np.unique(self.scores, return_inverse=True)
        return ranks.astype(np.float64), distinct


def default_positive(target: Target) -> Any:
    """The positive label of a curve that was given none."""
    classes = set(target.classes)
    if not (classes <= {0, 1} or classes <= {-1, 1}):
        raise ValueError(
            f"y_true takes value in {{{listed(target.classes)}}} and pos_label is not specified: "
            "give pos_label, or labels of 0 and 1, or of -1 and 1."
        )
    return 1


def _summed(
    parts: list[tuple[int, tuple[Floats, Floats, Floats]]],
) -> tuple[Floats, Floats, Floats]:
    thresholds = np.unique(np.concatenate([curve[0] for _, curve in parts]))[::-1]
    counts = np.zeros((2, len(thresholds) + 1))
    for sign, (own_thresholds, tp, fp) in parts:
        # Above a part's highest score, -1 picks the spare 0.
        points = np.searchsorted(-own_thresholds, -thresholds, side="right") - 1
        counts[:, :-1] += sign * np.array([tp[points], fp[points]])
    return thresholds, counts[0], counts[1]
