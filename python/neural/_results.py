"""The small results that an Evaluation gives."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

import numpy as np

from ._arrays import Floats
from ._pickling import check_version, public, versioned

if TYPE_CHECKING:
    from ._policy import Policy

T = TypeVar("T")


class Document:
    """A result whose attributes are the keys of the command's JSON."""

    def __init__(self, to_json: Callable[[], str]) -> None:
        self._to_json = to_json

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with --json. An undefined figure is None."""
        document: dict[str, Any] = json.loads(self._to_json())
        return document

    @cached_property
    def _document(self) -> dict[str, Any]:
        return self.to_dict()


class Key(Generic[T]):
    """The attribute of a Document that reads the key of the same name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, result: Document | None, owner: type) -> T:
        return self if result is None else result._document.get(self._name)  # type: ignore[return-value]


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
class ThresholdChoice(Document):
    """The answer of `neural threshold`. Unless `met`, figures are None and `reason` says why.

    From `certify`, one that is met has a `policy`, and `notes` says what was read and used.
    """

    met = Key[bool]()
    guaranteed = Key[bool]()
    threshold = Key[float | None]()
    goal = Key[str]()
    target = Key[float | None]()
    level = Key[float | None]()
    view = Key[str]()
    positive = Key[str | None]()
    tp = Key[float | None]()
    fp = Key[float | None]()
    tn = Key[float | None]()
    fn = Key[float | None]()
    precision = Key[float | None]()
    recall = Key[float | None]()
    f1 = Key[float | None]()
    coverage = Key[float | None]()
    decision_accuracy = Key[float | None]()
    cost = Key[float | None]()
    by_predicted_class = Key[list[dict[str, Any]] | None]()
    shortfall = Key[dict[str, Any] | None]()
    explanation = Key[str | None]()
    reason = Key[str | None]()
    reject_goal = Key[str | None]()
    reject_target = Key[float | None]()
    reject_shortfall = Key[dict[str, Any] | None]()
    wrongly_rejected = Key[float | None]()
    rows = Key[int | None]()
    reject_threshold = Key[float | None]()
    rejected = Key[float | None]()
    npv = Key[float | None]()
    slices = Key[list[dict[str, Any]] | None]()
    groups = Key[int | None]()
    rows_used = Key[int | None]()
    calibration = Key[dict[str, Any] | None]()
    single_coverage = Key[float | None]()

    def __init__(
        self,
        document: str,
        text: str,
        rows: int,
        policy: "Policy | None" = None,
        notes: Sequence[str] = (),
    ) -> None:
        super().__init__(document.__str__)
        self._text = text
        self._rows = rows
        self.policy = policy
        self._notes = list(notes)

    @property
    def notes(self) -> list[str]:
        return [*self._notes, *self._document.get("notes", [])]

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        if not self.met:
            return f"<ThresholdChoice: not met. {self.reason}>"
        return f"<ThresholdChoice: {self.threshold}. {self.explanation}>"

    def __getstate__(self) -> dict[str, Any]:
        state = versioned(json=self._to_json(), text=self._text, rows=self._rows, notes=self._notes)
        return state if self.policy is None else state | {"policy": self.policy}

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state)
        ThresholdChoice.__init__(
            self,
            state["json"],
            state["text"],
            state["rows"],
            state.get("policy"),
            state.get("notes", ()),
        )


def _rate(part: Floats, whole: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        return part / whole
