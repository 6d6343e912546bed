"""The small results that an Evaluation gives."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ._arrays import Floats
from ._pickling import public


@public
@dataclass(frozen=True)
class ThresholdFigures:
    """How the rows fall at one threshold. Counts are integers unless rows have weights."""

    threshold: float
    tp: float
    fp: float
    tn: float
    fn: float
    precision: float | None
    recall: float | None
    f1: float | None
    coverage: float | None
    decision_accuracy: float | None
    precision_interval: list[float] | None
    recall_interval: list[float] | None


@public
class Curve(NamedTuple):
    """One point for each distinct score, from the highest down. A rate of 0/0 is NaN."""

    thresholds: Floats
    tp: Floats
    fp: Floats

    @property
    def precision(self) -> Floats:
        return _rate(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> Floats:
        return _rate(self.tp, self.tp[-1:])

    @property
    def false_positive_rate(self) -> Floats:
        return _rate(self.fp, self.fp[-1:])

    @property
    def coverage(self) -> Floats:
        return _rate(self.tp + self.fp, self.tp[-1:] + self.fp[-1:])

    def to_dict(self) -> dict[str, Floats]:
        """Named columns, as any library's data frame takes them."""
        counts = {"threshold": self.thresholds, "tp": self.tp, "fp": self.fp}
        rates = "precision", "recall", "false_positive_rate", "coverage"
        return counts | {name: getattr(self, name) for name in rates}

    def to_frame(self) -> Any:
        """The same as a pandas DataFrame."""
        import pandas as pd

        return pd.DataFrame(self.to_dict())


@public
class Plot(str):
    """A drawing as SVG text. A notebook shows it."""

    def _repr_svg_(self) -> str:
        return str(self)


def _rate(part: Floats, whole: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        return part / whole
