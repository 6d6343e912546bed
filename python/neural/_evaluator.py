"""Gathering predictions: all at once, or batch by batch."""

import threading
from typing import Any

from . import _core
from ._arguments import PathLike
from ._evaluation import Evaluation
from ._keywords import checks_keywords, gives_advice
from ._options import Settings, keywords_of, takes_options
from ._pickling import check_version, public, versioned
from ._sources import Source


@public
@checks_keywords
class Evaluator:
    """Gathers predictions batch by batch. It pickles, and threads may share it.

    Counts do not depend on the order of rows, on the batches, or on how parts were merged.
    Each option is the flag of `neural eval` of the same name.
    """

    _arrays: _core.ArrayReader
    _notes: list[str]

    @takes_options("eval")
    def __init__(self, **options: Any) -> None:
        self._settings = Settings("eval", options)
        self._lock = threading.Lock()
        self.reset()

    @property
    def rows(self) -> int:
        with self._lock:
            return self._evaluator.rows

    @gives_advice(dict.fromkeys(keywords_of("eval"), "Options go to the Evaluator."))
    def update(
        self,
        labels: Any,
        scores: Any = None,
        *,
        prediction: Any = None,
        weight: Any = None,
        by: Any = None,
        label: str | None = None,
        id: Any = None,
    ) -> None:
        """Adds rows, given as to `evaluate`. It keeps none of the arrays; on an error, no rows."""
        self._add(Source(labels, scores, prediction, weight, by, label, None, id))

    def merge(self, other: "Evaluator") -> None:
        """Adds the rows of another Evaluator, which must have the same options."""
        if not isinstance(other, Evaluator):
            raise TypeError(f"Only an Evaluator can be merged, not {type(other).__name__}.")
        # In one order, so that a.merge(b) beside b.merge(a) cannot deadlock.
        first, second = sorted((self, other), key=id)
        with first._lock, threading.Lock() if other is self else second._lock:
            self._evaluator.merge(other._evaluator)
            if not self._arrays.guess[0]:
                self._arrays = _core.ArrayReader(
                    self._settings.input_options(), other._arrays.guess
                )
            self._notes = self._notes or other._notes

    def compute(self) -> Evaluation:
        """The result so far. More rows may follow."""
        with self._lock:
            return self._compute(keep_rows=True)

    def reset(self) -> None:
        """Forgets all rows, and keeps the options."""
        with self._lock:
            self._evaluator = _core.Evaluator(self._settings.given())
            self._arrays = _core.ArrayReader(self._settings.input_options())
            self._notes = []

    def __repr__(self) -> str:
        return f"<Evaluator of {self.rows:,} rows>"

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            guessed, from_text, of_one_score = self._arrays.guess
            return versioned(
                options=self._settings.options,
                classes=guessed or None,
                from_text=from_text,
                of_one_score=of_one_score,
                notes=self._notes,
                evaluator=self._evaluator.to_bytes(),
                owners=self._evaluator.owners,
            )

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state)
        self._settings, self._lock = Settings("eval", state["options"]), threading.Lock()
        guessed = [] if "classes" in self._settings.options else state["classes"] or []
        of_one_score = state.get("of_one_score", len(guessed) == 2)
        guess = guessed, state.get("from_text", False), of_one_score
        self._arrays = _core.ArrayReader(self._settings.input_options(), guess)
        self._notes = state["notes"]
        self._evaluator = _core.Evaluator.from_bytes(state["evaluator"], state.get("owners", {}))

    def _empty_copy(self) -> "Evaluator":
        empty = Evaluator()
        empty._settings = self._settings
        empty.reset()
        return empty

    def _add(self, source: Source, name: str = "the table") -> None:
        if source.labels is None:
            raise TypeError("labels must be an array or a column, not None.")
        rows = source.rows(self._settings, name, self._arrays)
        with self._lock:
            self._notes = self._evaluator.add(rows, self._settings.threads) or self._notes

    def _compute(self, keep_rows: bool) -> Evaluation:
        evaluation = self._evaluator.compute(keep_rows, self._settings.threads)
        self._arrays.check_guess(evaluation)
        return Evaluation(evaluation, self._notes)


@takes_options("eval")
def evaluate(
    labels: Any,
    scores: Any = None,
    *,
    prediction: Any = None,
    weight: Any = None,
    by: Any = None,
    label: str | None = None,
    labels_file: PathLike | None = None,
    id: Any = None,
    **options: Any,
) -> Evaluation:
    """Measures a classifier's predictions, as `neural eval` does.

    Give arrays, tensors or columns: `evaluate(labels, scores)`, with a score for each class or the
    positive class's alone. `prediction` is each row's predicted class, `weight` its weight,
    `by` its group, and `id` its name.

    Or give one pandas, Polars or Arrow table, or one or more paths, Parquet and Excel included:
    `evaluate("predictions.csv")`. Columns are then found by the command's rules, or named by
    `label`, `scores`, `prediction`, `weight`, `by` and `id`; `labels_file` is the flag --labels.

    Bad input raises `Error`, which is a ValueError, or TypeError.
    """
    evaluator = Evaluator(**options)
    settings = evaluator._settings
    source = Source(labels, scores, prediction, weight, by, label, labels_file, id)
    if labels is not None and (source.holds_replies() or not source.holds_values()):
        rows = source.rows(settings)
        evaluation, held, notes = _core.evaluate_table(rows, settings.given(), settings.threads)
        return Evaluation(evaluation, notes, None if held is None else (held, settings))
    evaluator._evaluator = _core.Evaluator(settings.given(), by_class=True)
    evaluator._add(source)
    return evaluator._compute(keep_rows=False)
